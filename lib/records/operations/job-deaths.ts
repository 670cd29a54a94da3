import { db, type JobDeaths } from "@/lib/platform/database";
import { DAY_MS, fromNow, HOUR_MS } from "@/lib/platform/time";
import { keysOfRunningJobs } from "@/lib/queue/status";

const MAX_DEATHS = 5;
/** Each further try may cost another worker, and the runs beside it. */
const DELAY_MS = 6 * HOUR_MS;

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
export function putOffUntil({ count, lastAt }: JobDeaths): Date | undefined {
  return count >= MAX_DEATHS && lastAt > fromNow(-DELAY_MS) ? new Date(lastAt.getTime() + DELAY_MS) : undefined;
}

export async function forgetDeathsOn(key: string): Promise<void> {
  await db().jobDeaths.deleteMany({ where: { key } });
}

/** These are of jobs that are no longer tried. */
export async function forgetOldDeaths(): Promise<void> {
  await db().jobDeaths.deleteMany({ where: { lastAt: { lt: fromNow(-DAY_MS) } } });
}
