import { randomUUID } from "node:crypto";
import { hostname } from "node:os";
import { db, type Worker } from "@/lib/platform/database";
import { CONNECTION_NAME } from "@/lib/platform/fenced-pool";
import { isRunning, machineMark } from "@/lib/platform/owner";
import { SECOND_MS } from "@/lib/platform/time";
import { unlockJobsOf } from "@/lib/queue/maintenance";
import { countDeath } from "./job-deaths";

export const HEARTBEAT_MS = 2 * SECOND_MS;
export const SILENT_FOR_DEAD_MS = 12 * SECOND_MS;
/** A silent worker stops writing before others take its jobs. The margin is for writes that are on their way. */
export const LEASE_MS = SILENT_FOR_DEAD_MS - 2 * SECOND_MS;

/** The id starts with the machine's mark, so that other workers on that machine know they can check its process id. */
export function newWorkerId(): string {
  return `${machineMark()}-${randomUUID()}`;
}

/** Registers the worker. Heartbeats use the database's clock, so that the machines' clocks need not agree. */
export async function recordHeartbeat({
  id,
  labels,
  slots,
  poolIds,
  noSandbox,
}: Pick<Worker, "id" | "labels" | "slots" | "poolIds"> & { noSandbox?: string }): Promise<void> {
  await db().$executeRaw`
    insert into "Worker" (id, host, pid, labels, slots, "poolIds", "noSandbox", "connectionName")
    values (${id}, ${hostname()}, ${process.pid}, ${labels}, ${slots}, ${poolIds}, ${noSandbox ?? null}, ${CONNECTION_NAME})
    on conflict (id) do update set "seenAt" = now(), "poolIds" = excluded."poolIds"`;
}

/** For each kind of agent that a worker cannot run: why, and the fix. */
export type AgentProblems = Partial<Record<string, string>>;

/** Stores them for the worker of this process. */
export async function recordAgentProblems(agentProblems: AgentProblems): Promise<void> {
  await db().worker.updateMany({ where: { connectionName: CONNECTION_NAME }, data: { agentProblems } });
}

/** The workers that are alive and have the label. With no label, any worker will do. */
export function liveWorkers(runner: string | null): Promise<Pick<Worker, "agentProblems">[]> {
  return db().$queryRaw`
    select "agentProblems" from "Worker"
    where extract(epoch from now() - "seenAt") * 1000 <= ${SILENT_FOR_DEAD_MS}
      and (${runner === null} or ${runner ?? ""} = any(labels))
    order by host, pid`;
}

/** Returns false if the worker was taken for dead meanwhile. */
export async function renewHeartbeat(id: string): Promise<boolean> {
  return (await db().$executeRaw`update "Worker" set "seenAt" = now() where id = ${id}`) > 0;
}

/**
 * Frees the jobs of dead workers, which would otherwise stay locked for four hours. A worker is dead if its process on
 * this machine has ended, or if its heartbeats have stopped. After a database outage every worker's have stopped, so
 * that counts only once the caller itself has been connected for a while.
 */
export async function releaseDeadWorkers(connectedForMs: number): Promise<void> {
  const workers = await db().$queryRaw<(Worker & { silentMs: number })[]>`
    select *, (extract(epoch from now() - "seenAt") * 1000)::float as "silentMs" from "Worker"`;
  const silent = workers.filter(({ silentMs }) => silentMs > SILENT_FOR_DEAD_MS && connectedForMs > 3 * HEARTBEAT_MS);
  for (const worker of silent) await endConnections(worker);
  for (const { id, poolIds } of silent) {
    // It may have woken up just now.
    const deleted = await db().$executeRaw`
      delete from "Worker" where id = ${id} and extract(epoch from now() - "seenAt") * 1000 > ${SILENT_FOR_DEAD_MS}`;
    if (deleted > 0) await takeJobsOfDead(poolIds);
  }
  for (const { id, pid, poolIds } of workers) {
    const hasEnded = id.startsWith(machineMark()) && !isRunning(pid);
    if (hasEnded && (await db().worker.deleteMany({ where: { id } })).count > 0) await takeJobsOfDead(poolIds);
  }
}

/** Only the worker that has deleted the dead one's row calls this, so that a death counts once. */
async function takeJobsOfDead(poolIds: string[]): Promise<void> {
  await countDeath(poolIds);
  await unlockJobsOf(db(), poolIds);
}

/** A frozen worker's open transaction would keep its locks, and would commit when the worker woke up. */
async function endConnections({ connectionName }: Worker): Promise<void> {
  if (connectionName === CONNECTION_NAME) return;
  await db().$executeRaw`
    select pg_terminate_backend(pid) from pg_stat_activity
    where application_name = ${connectionName} and usename = current_user and pid <> pg_backend_pid()`;
}

export async function releaseWorker({ id, poolIds }: Pick<Worker, "id" | "poolIds">): Promise<void> {
  await unlockJobsOf(db(), poolIds);
  await db().worker.deleteMany({ where: { id } });
}
