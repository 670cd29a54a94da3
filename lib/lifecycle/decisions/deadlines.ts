import type { PullRequest } from "@/lib/platform/database";
import { DAY_MS, HOUR_MS, MINUTE_MS } from "@/lib/platform/time";
import { type Cause, isWait, type WaitCode } from "./causes";
import { type Decision, needsPerson, type Policy } from "./decide";
import type { PullRequestFacts } from "./facts";

/** How long passing errors may go on before a person is told. */
export const ERRORS_LIMIT_MS = 6 * HOUR_MS;
const CLASSIFIER_LIMIT_MS = 3 * DAY_MS;
/** After any action but a wait, the next decision is due within this time. */
const NEXT_DECISION_MS = DAY_MS;

export interface TimedDecision {
  decision: Decision;
  /** When the decisions about this head began to have this code. */
  since: Date;
  /** Null if it needs a person. */
  deadline: Date | null;
}

export type LastDecision = Pick<PullRequest, "action" | "cause" | "causeSince" | "headSince">;

export function causeOf({ cause }: Pick<PullRequest, "cause">): Cause | null {
  return cause as Cause | null;
}

export function sinceWhen({ code }: Cause, last: LastDecision, now: Date): Date {
  const { causeSince, headSince } = last;
  return causeOf(last)?.code === code && causeSince && causeSince >= headSince ? causeSince : now;
}

/** The time that is left of each kind of wait. */
function timeLeftMs(facts: PullRequestFacts, { lifecycle }: Policy, waitedMs: number): Record<WaitCode, number> {
  const staleMs = lifecycle.staleDays * DAY_MS;
  return {
    "mergeability-unknown": 2 * HOUR_MS - waitedMs,
    run: DAY_MS - waitedMs,
    "ci-running": DAY_MS - waitedMs,
    "in-merge-queue": DAY_MS - waitedMs,
    "merge-postponed": DAY_MS - waitedMs,
    "red-on-base": 3 * DAY_MS - waitedMs,
    "reviewers-full": staleMs - waitedMs,
    "on-hold": 30 * DAY_MS - waitedMs,
    "ci-not-reported": facts.isDraft
      ? staleMs - waitedMs
      : (lifecycle.ciStartMinutes - facts.minutesSincePush) * MINUTE_MS,
    // These two go by the stale clock, which a person's activity starts again.
    draft: staleMs - facts.idleDays * DAY_MS,
    "awaiting-review": staleMs - facts.idleDays * DAY_MS,
  };
}

/** Gives the decision its deadline. A wait that is past it becomes a request for a person. */
export function withDeadline(
  decision: Decision,
  facts: PullRequestFacts,
  { pullRequest, settings, now }: { pullRequest: LastDecision; settings: Policy; now: Date },
): TimedDecision {
  const { action, cause } = decision;
  const since = sinceWhen(cause, pullRequest, now);
  const timed = (leftMs: number): TimedDecision => ({ decision, since, deadline: new Date(now.getTime() + leftMs) });
  if (action === "needs-person") return { decision, since, deadline: null };
  if (action !== "wait") return timed(NEXT_DECISION_MS);

  const leftMs = waitLeftMs(cause, facts, settings, now.getTime() - since.getTime());
  return leftMs > 0 ? timed(leftMs) : { decision: overdue(cause), since, deadline: null };
}

export function waitLeftMs(cause: Cause, facts: PullRequestFacts, settings: Policy, waitedMs: number): number {
  return isWait(cause) ? timeLeftMs(facts, settings, waitedMs)[cause.code] : CLASSIFIER_LIMIT_MS - waitedMs;
}

export function overdue(cause: Cause): Decision {
  return needsPerson({ ...cause, overdue: true });
}
