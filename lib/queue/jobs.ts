import { z } from "zod";
import type { Transaction } from "@/lib/platform/database";
import { isServed } from "@/lib/platform/served-repositories";

const ofRepository = z.object({ repositoryId: z.string() });

/**
 * Every job and its payload. A payload holds only identifiers, and the job loads the current facts, so it can run twice.
 * A job that `builds` runs a repository's commands or an agent. It needs a slot on a worker with the right label.
 * Queued jobs outlive an upgrade, so a released name or payload must stay readable.
 */
export const JOBS = {
  backfill: { builds: false, payload: ofRepository },
  sweep: { builds: false, payload: ofRepository },
  "follow-merged": { builds: false, payload: ofRepository },
  reconcile: { builds: false, payload: z.object({ pullRequestId: z.string() }) },
  "delete-branch": { builds: false, payload: z.object({ pullRequestId: z.string(), head: z.string() }) },
  "handle-delivery": { builds: false, payload: z.object({ deliveryId: z.string() }) },
  "answer-trigger": { builds: false, payload: ofRepository.extend({ number: z.number() }) },
  "record-reports": { builds: false, payload: ofRepository },
  "remap-report": { builds: false, payload: ofRepository },
  "record-results": { builds: false, payload: ofRepository },
  "poll-reports": { builds: false, payload: ofRepository },
  reclassify: { builds: false, payload: ofRepository },
  "post-to-slack": { builds: false, payload: ofRepository },
  "list-campaigns": { builds: false, payload: ofRepository },
  "send-lessons": { builds: false, payload: ofRepository },
  "announce-bug": { builds: false, payload: z.object({ bugId: z.number() }) },
  "fix-flakes": { builds: false, payload: ofRepository },
  "reproduce-flake": { builds: true, payload: ofRepository.extend({ flakeId: z.number() }) },
  "commit-scripted-bug": { builds: false, payload: ofRepository },
  "draft-lessons": { builds: true, payload: ofRepository },
  "search-candidates": { builds: true, payload: ofRepository.extend({ campaign: z.string() }) },
  "backfill-campaign": { builds: true, payload: ofRepository.extend({ campaign: z.string() }) },
  "start-batch": { builds: true, payload: ofRepository.extend({ campaign: z.string() }) },
  "measure-coverage": { builds: true, payload: ofRepository },
  "run-merged-tests": { builds: true, payload: ofRepository },
  "perform-run": { builds: true, payload: z.object({ runId: z.string() }) },
  "run-local-checks": { builds: true, payload: ofRepository.extend({ number: z.number() }) },
} as const;

export type JobName = keyof typeof JOBS;
export type JobPayload<Name extends JobName> = z.infer<(typeof JOBS)[Name]["payload"]>;

/** Does one job. `shutdown` fires when the worker wants it to stop early. */
export type JobHandler<Name extends JobName> = (payload: JobPayload<Name>, shutdown: AbortSignal) => Promise<void>;
export type JobHandlers = { [Name in JobName]: JobHandler<Name> };

/** The repository that a job belongs to, and the runner label that its builds need. */
export interface JobOwner {
  id: string;
  runner: string | null;
}

export const ANY_RUNNER = "any";

/** A worker takes only the tasks that it knows by name, so a build's name includes its runner label. */
export function taskName(job: JobName, runner: string | null): string {
  return JOBS[job].builds ? `${job}:${runner ?? ANY_RUNNER}` : job;
}

export function parseTaskName(task: string): { job: string; runner: string | null } {
  const [job = task, label = ANY_RUNNER] = task.split(/:(.*)/);
  return { job, runner: label === ANY_RUNNER ? null : label };
}

export function repositoryFlag(repositoryId: string): string {
  return `repository:${repositoryId}`;
}

/** Identifies a job with its payload. It also names the job's own queue, which runs one job at a time. */
export function jobKey<Name extends JobName>(job: Name, payload: JobPayload<Name>): string {
  return [job, ...Object.values(JOBS[job].payload.parse(payload))].join(":");
}

/**
 * Adds a job within the caller's transaction. If the same job is already waiting, this one replaces it. If it is
 * running, this one starts after it. A lower priority goes first. A repository that no worker serves gets no jobs.
 */
export async function enqueue<Name extends JobName>(
  tx: Transaction,
  repository: JobOwner,
  job: Name,
  payload: JobPayload<Name>,
  { runAt, priority = 0 }: { runAt?: Date; priority?: number } = {},
): Promise<void> {
  const key = jobKey(job, payload);
  if (!(await isServed(tx, repository.id))) return;
  // A job for later has a key of its own, so that it never replaces one that is due now.
  await tx.$executeRaw`select graphile_worker.add_job(
    ${taskName(job, repository.runner)}, ${JSON.stringify(payload)}::json,
    queue_name := ${key}, job_key := ${runAt ? `${key}:later` : key}, run_at := ${runAt ?? null}::timestamptz,
    priority := ${priority}::int, flags := array[${repositoryFlag(repository.id)}]::text[])`;
}
