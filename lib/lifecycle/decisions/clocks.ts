import type { PullRequest } from "@/lib/platform/database";
import { DAY_MS } from "@/lib/platform/time";
import type { Cause } from "./causes";
import type { PullRequestFacts } from "./facts";

export type StaleClock = Pick<PullRequest, "clockStartedAt" | "clockStoppedAt" | "clockStoppedMs">;

/** Returns the stale clock as of now, in the running state. A person's activity resets it. */
export function advanceClock(
  { clockStartedAt, clockStoppedAt, clockStoppedMs }: StaleClock,
  activityAt: Date | null,
  now: Date,
): StaleClock {
  const restarted = activityAt !== null && activityAt > clockStartedAt;
  const startedAt = restarted ? activityAt : clockStartedAt;
  const stoppedSince = clockStoppedAt ? Math.max(clockStoppedAt.getTime(), startedAt.getTime()) : now.getTime();
  return {
    clockStartedAt: startedAt,
    clockStoppedAt: null,
    clockStoppedMs: (restarted ? 0 : clockStoppedMs) + now.getTime() - stoppedSince,
  };
}

/** True while no reviewer could act. Such time does not count towards making a pull request stale. */
export function stopsStaleClock(facts: PullRequestFacts, cause: Cause): boolean {
  return (
    facts.onHold ||
    facts.run === "held-up" ||
    facts.excuse !== null ||
    facts.ci === "not-started" ||
    facts.ci === "running" ||
    (facts.ci === "red" && facts.repairChangedNothing === true) ||
    cause.code === "reviewers-full"
  );
}

export function idleDays({ clockStartedAt, clockStoppedMs }: StaleClock, now: Date): number {
  return (now.getTime() - clockStartedAt.getTime() - clockStoppedMs) / DAY_MS;
}

/** The time between two moments that fell on Monday to Friday, in UTC. */
export function workingDaysBetween(from: Date, to: Date): number {
  let workingMs = 0;
  for (let day = Math.floor(from.getTime() / DAY_MS) * DAY_MS; day < to.getTime(); day += DAY_MS) {
    // The first day of 1970 was a Thursday.
    const weekend = [2, 3].includes((day / DAY_MS) % 7);
    if (!weekend) workingMs += Math.min(day + DAY_MS, to.getTime()) - Math.max(day, from.getTime());
  }
  return workingMs / DAY_MS;
}
