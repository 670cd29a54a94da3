// Questions about the queue, answered from graphile-worker's public `jobs` view.
import { db, type Transaction } from "@/lib/platform/database";
import { ANY_RUNNER, type JobName, type JobPayload, jobKey, parseTaskName, repositoryFlag } from "./jobs";

export interface QueueDepth {
  job: string;
  runner: string | null;
  running: number;
  waiting: number;
  scheduled: number;
  failed: number;
  waitingSince: Date | null;
  lastError: string | null;
}

/** Whether the job is running, or is waiting for its first attempt. */
export async function isUnderWay<Name extends JobName>(job: Name, payload: JobPayload<Name>): Promise<boolean> {
  const rows = await db().$queryRaw<unknown[]>`
    select 1 from graphile_worker.jobs
    where key = ${jobKey(job, payload)} and (locked_at is not null or attempts = 0)`;
  return rows.length > 0;
}

/** The earliest time at which the job is due, or null if it is not in the queue. */
export async function dueTimeOf<Name extends JobName>(job: Name, payload: JobPayload<Name>): Promise<Date | null> {
  const [{ at }] = await db().$queryRaw<[{ at: Date | null }]>`
    select min(run_at) as at from graphile_worker.jobs where queue_name = ${jobKey(job, payload)}`;
  return at;
}

/** Counts the repository's jobs that are running or due. With `labels`, a due job counts only if it fits them. */
export async function countDueJobs(tx: Transaction, repositoryId: string, labels?: string[]): Promise<number> {
  const fitting = ["", ANY_RUNNER, ...(labels ?? [])];
  const [{ count }] = await tx.$queryRaw<[{ count: number }]>`
    select count(*)::int from graphile_worker.jobs
    where jsonb_exists(flags, ${repositoryFlag(repositoryId)})
      and (locked_at is not null or (run_at <= now() and attempts < max_attempts
        and (${!labels} or regexp_replace(task_identifier, '^[^:]*:?', '') = any(${fitting}))))`;
  return count;
}

export interface PendingJob {
  runner: string | null;
  /** Null while it is running. */
  dueAt: Date | null;
}

/** Finds the jobs of this kind that are running or will run, by their key. Of two copies, the earlier one counts. */
export async function readPendingJobs(job: JobName): Promise<Map<string, PendingJob>> {
  const rows = await db().$queryRaw<{ key: string; task: string; dueAt: Date | null }[]>`
    select distinct on (queue_name) queue_name as key, task_identifier as task,
      case when locked_at is null then run_at end as "dueAt"
    from graphile_worker.jobs
    where split_part(task_identifier, ':', 1) = ${job} and (locked_at is not null or attempts < max_attempts)
    order by queue_name, "dueAt" nulls first`;
  return new Map(rows.map(({ key, task, dueAt }) => [key, { runner: parseTaskName(task).runner, dueAt }]));
}

export async function poolsOfRunningJobs(): Promise<string[]> {
  const rows = await db().$queryRaw<{ poolId: string }[]>`
    select distinct locked_by as "poolId" from graphile_worker.jobs where locked_by is not null`;
  return rows.map(({ poolId }) => poolId);
}

/** Lists one pool id for each running job that takes a slot. */
export async function poolsOfRunningBuilds(): Promise<string[]> {
  const rows = await db().$queryRaw<{ poolId: string }[]>`
    select locked_by as "poolId" from graphile_worker.jobs where locked_by is not null and task_identifier like '%:%'`;
  return rows.map(({ poolId }) => poolId);
}

/** Counts the repository's jobs by state, with one entry for each kind of job and runner label. */
export async function readQueueDepths(repositoryId: string): Promise<QueueDepth[]> {
  const rows = await db().$queryRaw<(Omit<QueueDepth, "job" | "runner"> & { task: string })[]>`
    with jobs as (
      select task_identifier as task, run_at, last_error, updated_at, case
        when locked_at is not null then 'running' when attempts >= max_attempts then 'failed'
        when run_at > now() then 'scheduled' else 'waiting' end as state
      from graphile_worker.jobs where jsonb_exists(flags, ${repositoryFlag(repositoryId)}))
    select task,
      count(*) filter (where state = 'running')::int as running,
      count(*) filter (where state = 'waiting')::int as waiting,
      count(*) filter (where state = 'scheduled')::int as scheduled,
      count(*) filter (where state = 'failed')::int as failed,
      min(run_at) filter (where state = 'waiting') as "waitingSince",
      (array_agg(left(last_error, 500) order by updated_at desc) filter (where last_error is not null))[1] as "lastError"
    from jobs group by task order by task`;
  return rows.map(({ task, ...depth }) => ({ ...depth, ...parseTaskName(task) }));
}

/** The keys of the jobs that these pools are doing. */
export async function keysOfRunningJobs(poolIds: string[]): Promise<string[]> {
  const rows = await db().$queryRaw<{ key: string }[]>`
    select queue_name as key from graphile_worker.jobs where locked_by = any(${poolIds}) and queue_name is not null`;
  return rows.map(({ key }) => key);
}
