import type { BlockingComment, Review } from "@/lib/forge/forge";
import { doneOnceKeys, wasStartedFor } from "../pulls/done-once";
import type { Observation, RunFacts } from "../pulls/observe";
import { workingDaysBetween } from "./clocks";
import type { PullRequestFacts } from "./facts";

function changeRequests(reviews: Review[]): Review[] {
  return reviews.filter(({ verdict }) => verdict === "changes-requested");
}

/** The change requests that stand, and those that their authors made just before, which no agent has been given yet. */
export function requestsToAnswer({ seen: { reviews, verdicts }, runs }: Observation): Review[] {
  return changeRequests(reviews).flatMap((standing) => {
    const own = verdicts.filter(({ id, author }) => author === standing.author && id !== standing.id);
    const isSettled = ({ id, verdict }: Review): boolean =>
      verdict === "approved" || runs.some((run) => run.task === "revise" && wasStartedFor(run, id));
    return [...own.slice(own.findLastIndex(isSettled) + 1), standing];
  });
}

/** Whether an agent has pushed a change for the comment. Its thread may still be open. */
export function isAddressed(runs: RunFacts[], { id }: BlockingComment): boolean {
  return runs.some((run) => run.task === "resolve_comments" && run.status === "succeeded" && wasStartedFor(run, id));
}

/**
 * The key names the review as well as the head, because the reviewer's next review can also be dismissed while the head
 * stays the same.
 */
export function askAgainKey(head: string, { id, author }: Review): string {
  return doneOnceKeys.askAgain(`${head}:${id}`, author);
}

export function reviewFacts({
  pullRequest,
  seen,
  runs,
  pool,
  now,
}: Observation): Pick<
  PullRequestFacts,
  | "blockingComments"
  | "resolvingChangedNothing"
  | "changeRequest"
  | "approved"
  | "reviewersToAskAgain"
  | "personReviewing"
  | "assigneeSilentWorkingDays"
> {
  const { doneOnce, assigned, assignedAt, reviewers } = pullRequest;
  const toAskAgain = seen.reviews
    .filter(
      ({ author, head, verdict }) => reviewers.includes(author) && (head !== seen.head || verdict === "dismissed"),
    )
    .filter((review) => !doneOnce.includes(askAgainKey(seen.head, review)))
    .map(({ author }) => author);
  // Someone who is away is not asked again, so another must take over.
  const absent = toAskAgain.filter((reviewer) => pool.isAway(reviewer));
  const silent =
    reviewers.length === 1 &&
    reviewers[0] === assigned.at(-1) &&
    assignedAt &&
    !doneOnce.includes(doneOnceKeys.reassign) &&
    !(seen.lastActivityAt && seen.lastActivityAt > assignedAt);
  const comments = seen.blockingComments.filter((comment) => !isAddressed(runs, comment));
  const wasLeftAsItIs = ({ id }: BlockingComment): boolean =>
    runs.some((run) => run.changedNothing && wasStartedFor(run, id));
  return {
    blockingComments: comments.length,
    resolvingChangedNothing: (comments.length > 0 && comments.every(wasLeftAsItIs)) || undefined,
    changeRequest: changeRequestState(changeRequests(seen.reviews), runs),
    approved: seen.reviews.some(({ verdict, head }) => verdict === "approved" && head === seen.head),
    reviewersToAskAgain: toAskAgain.filter((reviewer) => !absent.includes(reviewer)),
    personReviewing: reviewers.some((reviewer) => !absent.includes(reviewer)),
    assigneeSilentWorkingDays: silent ? workingDaysBetween(assignedAt, now) : null,
  };
}

function changeRequestState(requests: Review[], runs: RunFacts[]): PullRequestFacts["changeRequest"] {
  if (requests.length === 0) return "none";
  const revisions = requests.map(({ id }) => runs.findLast((run) => run.task === "revise" && wasStartedFor(run, id)));
  if (revisions.includes(undefined)) return "unanswered";
  return revisions.every((run) => run?.status === "succeeded") ? "answered" : "revision-failed";
}
