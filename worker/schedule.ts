import { coverageSource } from "@/lib/coverage/intake/source";
import { dueMessages } from "@/lib/insights/slack/due-messages";
import { db, type Repository } from "@/lib/platform/database";
import { listServedRepositories } from "@/lib/platform/served-repositories";
import { HOUR_MS, MINUTE_MS } from "@/lib/platform/time";
import { moveBuildsToRunner } from "@/lib/queue/internals";
import { enqueue, type JobName, jobKey } from "@/lib/queue/jobs";
import { isUnderWay } from "@/lib/queue/status";
import { canFindFiles } from "@/lib/records/campaigns/campaigns";
import { liftOutdatedHalt } from "@/lib/records/operations/halts";
import { isBackingOff } from "@/lib/records/operations/job-problems";
import { loadSettings } from "@/lib/settings/settings-store";
import { logFailure } from "./repeat";

function isDue(last: Date | null, everyMs: number): boolean {
  return !last || Date.now() - last.getTime() >= everyMs;
}

/**
 * Enqueues the job unless it is under way or waits after an error. A job counts as due until it has ended, and
 * enqueueing it again would repeat a running one or send a waiting one to the back of the queue.
 */
async function schedule(repository: Repository, job: JobName): Promise<void> {
  const payload = { repositoryId: repository.id };
  if ((await isUnderWay(job, payload)) || (await isBackingOff(jobKey(job, payload)))) return;
  await enqueue(db(), repository, job, payload);
}

/** Enqueues the sweeps, backfills and other scheduled jobs that are due. It is safe to call twice at once. */
export async function enqueueDueJobs(): Promise<void> {
  for (const repository of await listServedRepositories()) {
    // An error in one repository must not keep the others from being swept.
    await logFailure(() => enqueueEvenIfPaused(repository));
    if (!repository.pausedAt) await logFailure(() => enqueueWork(repository));
  }
}

async function enqueueWork(repository: Repository): Promise<void> {
  const { agent, backfill, lessons, lifecycle } = await loadSettings(repository.id);
  if (isDue(repository.lastSweepAt, lifecycle.sweepEveryMinutes * MINUTE_MS)) {
    await schedule(repository, "sweep");
    await schedule(repository, "list-campaigns");
  }
  if (!backfill.enabled) return;
  if (isDue(repository.lastBackfillAt, backfill.everyHours * HOUR_MS) && (await canFindFiles(repository.id)))
    await schedule(repository, "backfill");
  // Drafting lessons costs money, so it is scheduled only where the team already lets agents run on a schedule.
  if (lessons.enabled && agent.kind) {
    const last = await db().lessonJobs.findUnique({ where: { repositoryId: repository.id } });
    if (isDue(last?.draftedAt ?? null, lessons.everyHours * HOUR_MS)) await schedule(repository, "draft-lessons");
  }
}

/** A paused repository still takes in reports, so that its trend has no gap, and still posts to Slack. */
async function enqueueEvenIfPaused(repository: Repository): Promise<void> {
  await moveBuildsToRunner(repository);
  const settings = await loadSettings(repository.id);
  // A limit may have been raised in .coverloop.yml.
  await liftOutdatedHalt(repository, settings, "Coverloop");
  if (
    coverageSource(repository, settings) === "s3" &&
    isDue(repository.lastPollAt, settings.coverage.s3.everyMinutes * MINUTE_MS)
  )
    await schedule(repository, "poll-reports");
  if (await db().receivedReport.count({ where: { repositoryId: repository.id, state: "waiting" } }))
    await schedule(repository, "record-reports");
  if (await db().receivedResults.count({ where: { repositoryId: repository.id, state: "waiting" } }))
    await schedule(repository, "record-results");
  if ((await dueMessages(repository, settings)).length > 0) await schedule(repository, "post-to-slack");
}
