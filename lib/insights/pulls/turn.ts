import type { PullRequestFacts } from "@/lib/lifecycle/decisions/facts";

/** Whose turn it is, in the order of the inbox. */
export const TURNS = ["mine", "needs-person", "reviewer", "agent", "ci", "approved", "closing"] as const;

export type Turn = (typeof TURNS)[number];

export interface TurnFacts {
  /** Null until the lifecycle has looked at this head. */
  facts: PullRequestFacts | null;
  /** The lifecycle's last action. */
  action: string | null;
  running: boolean;
  /** A review's verdict that the lifecycle has not seen yet. */
  freshVerdict: string | undefined;
  asksMe: boolean;
  /** The caller's last verdict on this head. */
  myVerdict?: string;
}

export function turnOf({ facts, action, running, freshVerdict, asksMe, myVerdict }: TurnFacts): Turn {
  if (freshVerdict === "rejected") return "closing";
  if (running || freshVerdict === "changes-requested") return "agent";
  if (action === "needs-person") return "needs-person";
  if (freshVerdict === "approved" || (facts?.approved && facts.changeRequest === "none")) return "approved";
  if (facts?.ci !== "green") return "ci";
  if (facts.changeRequest === "unanswered" && facts.ownership !== "theirs") return "agent";
  // The facts tell whether the verdict still stands, or has been dismissed.
  const hasAnswered = myVerdict === "approved" ? facts.approved : !!myVerdict && facts.changeRequest === "unanswered";
  return asksMe && !hasAnswered ? "mine" : "reviewer";
}
