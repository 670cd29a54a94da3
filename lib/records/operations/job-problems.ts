import { db, type JobProblem } from "@/lib/platform/database";
import { abridge, storable } from "@/lib/platform/text";
import { backoffMs, DAY_MS, fromNow, HOUR_MS, MINUTE_MS } from "@/lib/platform/time";

const MAX_DELAY_MS = 15 * MINUTE_MS;
/** A passing error that a job has met for this long needs a person too. */
const PASSING_LIMIT_MS = HOUR_MS;
const PAST_LIMIT = "This has gone on for over an hour. If the cause is not clear, read the worker's log.";

/** How long a job waits to see whether a lasting error has been mended. */
export function retryDelayMs(since: Date): number {
  return backoffMs(since, MAX_DELAY_MS);
}

/** Whether the job has met an error that needs a person, and its next try is not due yet. */
export async function isBackingOff(key: string): Promise<boolean> {
  const problem = await db().jobProblem.findUnique({ where: { key } });
  return !!problem?.needsPerson && problem.seenAt > fromNow(-retryDelayMs(problem.since));
}

/** Stores why the job failed, and returns since when it has been failing. The repository shows what needs a person. */
export async function recordJobProblem({
  key,
  repositoryId,
  message,
  needsPerson,
}: Omit<JobProblem, "since" | "seenAt">): Promise<Date> {
  const since = (await db().jobProblem.findUnique({ where: { key } }))?.since ?? new Date();
  const isPastLimit = !needsPerson && since <= fromNow(-PASSING_LIMIT_MS);
  const cause = storable(abridge(message, 4000));
  const data = {
    message: isPastLimit ? `${cause} ${PAST_LIMIT}` : cause,
    needsPerson: needsPerson || isPastLimit,
    seenAt: new Date(),
  };
  await db().jobProblem.upsert({ where: { key }, create: { key, repositoryId, since, ...data }, update: data });
  await showOldestProblem(repositoryId);
  return since;
}

export async function clearJobProblem(key: string): Promise<void> {
  const cleared = await db().$queryRaw<{ repositoryId: string }[]>`
    delete from "JobProblem" where key = ${key} returning "repositoryId"`;
  for (const { repositoryId } of cleared) await showOldestProblem(repositoryId);
}

/** Forgets the problems of jobs that are no longer tried. No job that is still tried waits as long as a day. */
export async function forgetOldProblems(): Promise<void> {
  for (const { key } of await db().jobProblem.findMany({ where: { seenAt: { lt: fromNow(-DAY_MS) } } }))
    await clearJobProblem(key);
}

async function showOldestProblem(repositoryId: string): Promise<void> {
  await db().$executeRaw`
    update "Repository" set problem = (
      select message from "JobProblem" where "repositoryId" = ${repositoryId} and "needsPerson" order by since limit 1)
    where id = ${repositoryId}`;
}
