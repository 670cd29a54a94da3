import { db, type Repository } from "@/lib/platform/database";
import { CoverloopError, isLasting, messageOf } from "@/lib/platform/errors";
import { secretMasker } from "@/lib/platform/mask";
import { DAY_MS, fromNow } from "@/lib/platform/time";
import { enqueue, type JobHandler, type JobHandlers, type JobName, type JobPayload, jobKey } from "@/lib/queue/jobs";
import { deathsOn, forgetDeathsOn, MAX_DEATHS, putOffUntil } from "@/lib/records/operations/job-deaths";
import { clearJobProblem, recordJobProblem, retryDelayMs } from "@/lib/records/operations/job-problems";

const GIVE_UP_AFTER_MS = 7 * DAY_MS;

/** While one of these fails, the dashboard falls behind. So it shows their outages at once, and not after an hour. */
const SHOWS_OUTAGES: JobName[] = ["backfill", "sweep", "list-campaigns", "measure-coverage", "post-to-slack"];

/**
 * Makes each job show its errors on its repository, until that same job succeeds. After a lasting error, the job looks
 * now and then whether the cause is mended. The queue retries any other error.
 */
export function showingProblems(handlers: JobHandlers): JobHandlers {
  const jobs = Object.keys(handlers) as JobName[];
  return Object.fromEntries(jobs.map((job) => [job, wrap(job, handlers[job] as JobHandler<JobName>)])) as JobHandlers;
}

function wrap(job: JobName, handle: JobHandler<JobName>): JobHandler<JobName> {
  return async (payload, shutdown) => {
    const key = jobKey(job, payload);
    const deaths = await deathsOn(key);
    // A run keeps its own count, and ends.
    const nextTry = deaths && job !== "perform-run" ? putOffUntil(deaths) : undefined;
    if (nextTry && deaths && deaths.count < MAX_DEATHS) {
      const repository = await repositoryOf(payload);
      if (repository) return enqueue(db(), repository, job, payload, { runAt: nextTry });
    }
    try {
      if (nextTry) throw killsWorkers(job);
      await handle(payload, shutdown).finally(() => deaths && forgetDeathsOn(key));
    } catch (error) {
      const repository = shutdown.aborted ? null : await repositoryOf(payload);
      if (!repository) throw error;
      const needsPerson = isLasting(error) || (error instanceof CoverloopError && SHOWS_OUTAGES.includes(job));
      const message = secretMasker(process.env)(messageOf(error));
      const since = await recordJobProblem({ key, repositoryId: repository.id, message, needsPerson });
      if (!needsPerson) throw error;
      if (since > fromNow(-GIVE_UP_AFTER_MS))
        await enqueue(db(), repository, job, payload, { runAt: nextTry ?? fromNow(retryDelayMs(since)) });
      return;
    }
    await clearJobProblem(key);
  };
}

function killsWorkers(job: JobName): CoverloopError {
  const cause = `Several workers in a row have died while doing the job ${job}.`;
  return new CoverloopError("setup", cause, "Look for the cause in their logs. They may need more memory.");
}

type Ids = Partial<{ repositoryId: string; pullRequestId: string; runId: string; deliveryId: string; bugId: number }>;

async function repositoryOf(payload: JobPayload<JobName>): Promise<Repository | null> {
  const id = await repositoryIdOf(payload);
  return id ? db().repository.findUnique({ where: { id } }) : null;
}

async function repositoryIdOf({
  repositoryId,
  pullRequestId,
  runId,
  deliveryId,
  bugId,
}: Ids): Promise<string | null | undefined> {
  const select = { repositoryId: true } as const;
  if (pullRequestId) return (await db().pullRequest.findUnique({ where: { id: pullRequestId }, select }))?.repositoryId;
  if (runId) return (await db().run.findUnique({ where: { id: runId }, select }))?.repositoryId;
  if (bugId) return (await db().suspectedBug.findUnique({ where: { id: bugId }, select }))?.repositoryId;
  if (deliveryId) return (await db().webhookDelivery.findUnique({ where: { id: deliveryId }, select }))?.repositoryId;
  return repositoryId;
}
