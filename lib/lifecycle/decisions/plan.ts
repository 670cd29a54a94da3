import { isDryRun } from "@/lib/forge";
import { filesToReview } from "@/lib/reviewers/files-to-review";
import type { Observation } from "../pulls/observe";
import { failureLog, knownFailureLog } from "../quality/failure-log";
import { excuseUnrelatedTests } from "../quality/unrelated-tests";
import { consult } from "./classifier/consult";
import { stopsStaleClock } from "./clocks";
import { type Decision, decide, needsPerson, wait } from "./decide";
import type { PullRequestFacts } from "./facts";
import { gatherFacts } from "./gather-facts";

export interface Plan {
  observation: Observation;
  facts: PullRequestFacts;
  decision: Decision;
  /** Whom to ask, for an assignment. */
  reviewer?: string;
  awaitsClassifier: boolean;
  stopsTheClock: boolean;
}

/**
 * Decides what to do next about one pull request, without doing it. A sweep turns `mayWait` off, because it cannot wait
 * for a log or the classifier for each of hundreds.
 */
export async function plan(observed: Observation, { mayWait = true } = {}): Promise<Plan> {
  const checks = await excuseUnrelatedTests(observed, mayWait ? failureLog : knownFailureLog);
  const observation = { ...observed, seen: { ...observed.seen, checks } };
  const facts = await gatherFacts(observation);
  const rule = decide(facts, observation.settings);
  const chosen = await consult(observation, facts, rule, mayWait);
  const { decision, reviewer } = await withReviewer(observation, chosen ?? rule);
  const dryRun = isDryRun(observation);
  return {
    observation,
    facts,
    decision: dryRun && facts.state === "open" ? { ...decision, cause: { ...decision.cause, dryRun: true } } : decision,
    reviewer,
    awaitsClassifier: chosen === null,
    stopsTheClock: dryRun || stopsStaleClock(facts, decision.cause),
  };
}

async function withReviewer(
  { pool, pullRequest }: Observation,
  decision: Decision,
): Promise<Pick<Plan, "decision" | "reviewer">> {
  const { action, cause } = decision;
  // The classifier may have chosen another action for the same cause.
  if (cause.insteadOf || (cause.code !== "no-reviewer" && cause.code !== "silent-reviewer")) return { decision };
  const choice = await pool.choose(await filesToReview(pullRequest), pullRequest.assigned);
  if (choice.status === "chosen") {
    const { reviewer } = choice;
    return { reviewer, decision: { ...decision, cause: { ...cause, reviewer } } };
  }
  if (action === "reassign") return { decision: wait({ code: "awaiting-review" }) };
  return {
    decision: choice.status === "full" ? wait({ code: "reviewers-full" }) : needsPerson({ code: "nobody-eligible" }),
  };
}
