import { db, type JobDeaths } from "@/lib/platform/database";
import { sha256 } from "@/lib/platform/secrets";
import { DAY_MS, fromNow, HOUR_MS, MINUTE_MS } from "@/lib/platform/time";
import { keysOfRunningJobs } from "@/lib/queue/status";

/** Jobs that only died beside a deadly one get apart from it, because each then waits for a time of its own. */
const DEATHS_BEFORE_DELAY = 3;
const LONGEST_SPREAD_MS = 30 * MINUTE_MS;
export const MAX_DEATHS = 5;
/** Each further try may cost another worker, and the runs beside it. */
const DELAY_AFTER_MAX_MS = 6 * HOUR_MS;

/** Counts a death against each job that a dead worker's pools were doing. The queue's own count starts again too easily. */
export async function countDeath(poolIds: string[]): Promise<void> {
  const lastAt = new Date();
  for (const key of await keysOfRunningJobs(poolIds))
    await db().jobDeaths.upsert({
      where: { key },
      create: { key, count: 1, lastAt },
      update: { count: { increment: 1 }, lastAt },
    });
}

export function deathsOn(key: string): Promise<JobDeaths | null> {
  return db().jobDeaths.findUnique({ where: { key } });
}

/** Undefined if the job may run now. */
export function putOffUntil({ key, count, lastAt }: JobDeaths): Date | undefined {
  if (count < DEATHS_BEFORE_DELAY) return undefined;
  const spreadMs = Number.parseInt(sha256(`${key} ${count}`).slice(0, 8), 16) % LONGEST_SPREAD_MS;
  const until = new Date(lastAt.getTime() + MINUTE_MS + spreadMs + (count >= MAX_DEATHS ? DELAY_AFTER_MAX_MS : 0));
  return until > new Date() ? until : undefined;
}

export async function forgetDeathsOn(key: string): Promise<void> {
  await db().jobDeaths.deleteMany({ where: { key } });
}

/** These are of jobs that are no longer tried. */
export async function forgetOldDeaths(): Promise<void> {
  await db().jobDeaths.deleteMany({ where: { lastAt: { lt: fromNow(-DAY_MS) } } });
}
