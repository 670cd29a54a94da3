import { type ClassifierAnswer, choose } from "@/lib/lifecycle/decisions/classifier/choose";
import { stopsStaleClock, workingDaysBetween } from "@/lib/lifecycle/decisions/clocks";
import { overdue, waitLeftMs } from "@/lib/lifecycle/decisions/deadlines";
import { type Decision, decide, wait } from "@/lib/lifecycle/decisions/decide";
import type { PullRequestFacts } from "@/lib/lifecycle/decisions/facts";
import { DAY_MS, MINUTE_MS, SECOND_MS } from "@/lib/platform/time";
import type { Settings } from "@/lib/settings/settings";

/** A stored decision, and the time for which it stood. Times are in milliseconds since 1970. */
export interface Situation {
  action: string;
  facts: PullRequestFacts;
  since: number;
  until: number;
  /** The stale clock at `until`, which tells when a person was last active. */
  idleDaysAtEnd: number;
  answer?: ClassifierAnswer & { latencyMs: number };
}

export interface Difference {
  at: number;
  before: Decision;
  after: Decision;
}

/**
 * Finds the first moment of a situation at which the changed settings would have led to another action. A decision is
 * stored only when it differs from the last, so a shorter timeout mostly falls between two of them.
 */
export function firstDifference(situation: Situation, current: Settings, changed: Settings): Difference | undefined {
  const { since, until, facts } = situation;
  if (facts.state !== "open") return undefined;
  const [beforeAt, afterAt] = [deciderFor(situation, current), deciderFor(situation, changed)];
  // A person's activity starts the clocks again, so each side of it is searched by itself.
  const activityAt = lastActivityOf(situation) ?? until;
  const stretches: [start: number, end: number][] = [[since, activityAt]];
  if (activityAt < until) stretches.push([activityAt + 1, until]);

  for (const [start, end] of stretches) {
    for (let at: number | undefined = start; at !== undefined; ) {
      const [before, after] = [beforeAt(at), afterAt(at)];
      if (before.action !== after.action) return { at, before, after };
      at = firstMoment(at, end, (later) => afterAt(later).action !== after.action);
    }
  }
}

/** Finds, to the second, when something begins to hold that then goes on holding. */
function firstMoment(start: number, end: number, holds: (at: number) => boolean): number | undefined {
  if (end <= start || !holds(end)) return undefined;
  let [early, late] = [start, end];
  while (late - early > SECOND_MS) {
    const middle = Math.floor((early + late) / 2);
    if (holds(middle)) late = middle;
    else early = middle;
  }
  return late;
}

/** Says what these settings would have decided at any moment of the situation. */
function deciderFor(situation: Situation, settings: Settings): (at: number) => Decision {
  const { action, answer, since, facts: stored } = situation;
  const ruleFor = (facts: PullRequestFacts): Decision => {
    const rule = decide(facts, settings);
    // The facts do not say who has room. If it waited where the rules assign, nobody had.
    return rule.action === "assign" && action === "wait" ? wait({ code: "reviewers-full" }) : rule;
  };
  const firstRule = ruleFor(stored);
  const isClockStopped = stopsStaleClock(stored, firstRule.cause);
  const cameInTime = answer && answer.latencyMs <= settings.classifier.timeLimitSeconds * SECOND_MS;
  return (at) => {
    const facts = at === since ? stored : factsAt(situation, at, isClockStopped);
    const decision = choose(
      facts,
      at === since ? firstRule : ruleFor(facts),
      settings,
      cameInTime ? answer : undefined,
    );
    const isOverdue = decision.action === "wait" && waitLeftMs(decision.cause, facts, settings, at - since) <= 0;
    return isOverdue ? overdue(decision.cause) : decision;
  };
}

/** When a person was last active, if that was during the situation. Earlier activity in it has left no trace. */
function lastActivityOf({ since, until, idleDaysAtEnd }: Situation): number | undefined {
  const at = until - Math.max(0, idleDaysAtEnd) * DAY_MS;
  // The facts are gathered a moment before their decision is stored.
  return at > since + MINUTE_MS ? at : undefined;
}

/** The stored facts, with their clocks moved on. */
function factsAt(situation: Situation, at: number, isClockStopped: boolean): PullRequestFacts {
  const { facts, since, idleDaysAtEnd } = situation;
  const activityAt = lastActivityOf(situation);
  const isRestarted = activityAt !== undefined && at > activityAt;
  const runningDays = isRestarted ? (at - activityAt) / DAY_MS : facts.idleDays + (at - since) / DAY_MS;
  // An outage may have stopped the clock for a while. Without activity, it never stood higher than at the end.
  const idleDays = activityAt === undefined ? Math.min(runningDays, idleDaysAtEnd) : runningDays;
  const silentDays = isRestarted ? null : facts.assigneeSilentWorkingDays;
  return {
    ...facts,
    minutesSincePush: facts.minutesSincePush + (at - since) / MINUTE_MS,
    idleDays: isClockStopped ? facts.idleDays : idleDays,
    assigneeSilentWorkingDays:
      silentDays === null ? null : silentDays + workingDaysBetween(new Date(since), new Date(at)),
  };
}
