import { paragraphs } from "@/lib/platform/text";
import { MINUTE_MS } from "@/lib/platform/time";
import type { ForgePullRequest, GivenVerdict, RepairLabel, Review } from "../forge";
import { isPerson } from "./accounts";
import { canWrite } from "./people";
import type { PullRequestNode, ReviewEvent, ReviewNode, ThreadNode, TimelineNode } from "./pull-request-query";
import type { Repo } from "./repo";
import { isBlocking } from "./review-bots";

type Conversation = Pick<
  ForgePullRequest,
  | "reviews"
  | "verdicts"
  | "reviewers"
  | "unaskedReviewers"
  | "codeOwners"
  | "blockingComments"
  | "repairLabels"
  | "onHold"
  | "lastActivityAt"
  | "reopened"
  | "closedBy"
  | "closedAsBaseWas"
  | "closeComment"
>;

/** What people and review bots have said and done on a pull request. */
export async function conversationOf(repo: Repo, node: PullRequestNode): Promise<Conversation> {
  const reviews = reviewsOf(repo, node);
  const requested = (asCodeOwner: boolean): string[] =>
    node.reviewRequests.nodes
      .filter((request) => request.asCodeOwner === asCodeOwner)
      .flatMap(({ requestedReviewer: who }) =>
        who?.__typename === "Team" ? (who.combinedSlug ?? "a team") : isPerson(repo, who) ? who.login : [],
      );
  const asked = requested(false);
  const unaskedReviewers = reviews.map(({ author }) => author).filter((author) => !asked.includes(author));
  const byPeople = node.timelineItems.nodes.filter(({ actor }) => isPerson(repo, actor));
  const lastActivity = byPeople.at(-1)?.createdAt;

  const closing = node.timelineItems.nodes.findLast(
    ({ __typename }) => __typename === "ClosedEvent" || __typename === "ReopenedEvent",
  );
  const isClosed = node.state === "CLOSED" && closing !== undefined;
  const closedBy = isClosed && isPerson(repo, closing.actor) ? closing.actor.login : null;
  const lastWords = byPeople.findLast(({ actor, body }) => body && actor?.login === closedBy)?.body;

  return {
    reviews,
    verdicts: verdictsOf(repo, node),
    // Any review, even a comment, clears that person's request.
    reviewers: [...asked, ...unaskedReviewers],
    unaskedReviewers,
    codeOwners: requested(true),
    blockingComments: node.reviewThreads.nodes.flatMap(
      ({
        id,
        isResolved,
        path,
        comments: {
          nodes: [first],
        },
      }) =>
        !isResolved && first?.author && isBlocking(first.author, first.body, repo.settings.github.reviewBots)
          ? { id, path, author: first.author.login, body: first.body }
          : [],
    ),
    repairLabels: await repairLabelsOf(repo, node),
    onHold: node.labels.nodes.some(({ name }) => name.toLowerCase() === repo.settings.labels.hold.toLowerCase()),
    lastActivityAt: lastActivity ? new Date(lastActivity) : null,
    reopened: closing?.__typename === "ReopenedEvent",
    closedBy,
    closedAsBaseWas: isClosed ? baseLossAround(closing, node) : undefined,
    // The next agent on the file reads this comment, so its author needs write access. Triage access is enough to
    // close.
    closeComment: closedBy && lastWords && (await canWrite(repo, closedBy)) ? lastWords : null,
  };
}

const BASE_LOSSES: Record<string, ForgePullRequest["closedAsBaseWas"]> = {
  BaseRefDeletedEvent: "deleted",
  BaseRefForcePushedEvent: "force-pushed",
};

/**
 * GitHub notes the close and its cause as two events, moments apart and in one name. The base as it is now says nothing,
 * because it may have been renamed or restored since.
 */
function baseLossAround(
  closing: TimelineNode,
  { lastBaseChange }: PullRequestNode,
): ForgePullRequest["closedAsBaseWas"] {
  const [change] = lastBaseChange.nodes;
  const isTogether = change && Math.abs(Date.parse(change.createdAt) - Date.parse(closing.createdAt)) <= MINUTE_MS;
  return isTogether && change.actor?.login === closing.actor?.login ? BASE_LOSSES[change.__typename] : undefined;
}

const VERDICTS: Record<string, Review["verdict"]> = {
  APPROVED: "approved",
  CHANGES_REQUESTED: "changes-requested",
  DISMISSED: "dismissed",
  COMMENTED: "commented",
};

/** Returns one review for each person with write access. A later comment does not replace their verdict. */
function reviewsOf(repo: Repo, node: PullRequestNode): Review[] {
  const reviews = new Map<string, Review>();
  const withoutVerdict = node.latestReviews.nodes.filter(({ state }) => state === "COMMENTED" || state === "DISMISSED");
  for (const review of [...withoutVerdict, ...node.latestOpinionatedReviews.nodes]) {
    const { id, author } = review;
    // A review names no base, and GitHub dismisses an approval at a change of base only where a branch rule says so.
    const verdict = approvedBefore(review, node.lastBaseChange) ? "dismissed" : VERDICTS[review.state];
    if (!verdict || !review.authorCanPushToRepository || !isPerson(repo, author)) continue;
    reviews.set(author.login, { id, author: author.login, verdict, ...contentOf(review, node) });
  }
  return [...reviews.values()];
}

/** The verdicts in the timeline. GitHub no longer tells what a dismissed review said. */
function verdictsOf(repo: Repo, node: PullRequestNode): GivenVerdict[] {
  return node.timelineItems.nodes
    .filter((item): item is ReviewEvent => item.__typename === "PullRequestReview")
    .flatMap((review): GivenVerdict[] => {
      const { id, actor, submittedAt } = review;
      const verdict = VERDICTS[review.state];
      if (verdict !== "approved" && verdict !== "changes-requested") return [];
      if (!submittedAt || !review.authorCanPushToRepository || !isPerson(repo, actor)) return [];
      return [{ id, author: actor.login, verdict, ...contentOf(review, node), givenAt: new Date(submittedAt) }];
    })
    .sort((a, b) => a.givenAt.getTime() - b.givenAt.getTime());
}

function contentOf(review: Omit<ReviewNode, "author">, node: PullRequestNode): Pick<Review, "head" | "body"> {
  return {
    // After a force-push, GitHub can name the new head as the commit of an older approval.
    head: approvedBefore(review, node.lastForcePush) ? null : (review.commit?.oid ?? null),
    body: withLineComments(review, node.reviewThreads.nodes),
  };
}

/** GitHub's times are whole seconds, so a tie counts as before. */
function approvedBefore(
  { state, createdAt }: Pick<ReviewNode, "state" | "createdAt">,
  events: { nodes: { createdAt: string }[] },
): boolean {
  return state === "APPROVED" && events.nodes.some((event) => Date.parse(event.createdAt) >= Date.parse(createdAt));
}

/** Adds the review's line comments to its body. Replies are left out, because anyone may have written them. */
function withLineComments({ id, body }: Pick<ReviewNode, "id" | "body">, threads: ThreadNode[]): string {
  return paragraphs(
    body,
    ...threads.map(
      ({
        path,
        line,
        isResolved,
        comments: {
          nodes: [first],
        },
      }) => !isResolved && first?.pullRequestReview?.id === id && `${path}${line ? `:${line}` : ""}: ${first.body}`,
    ),
  );
}

async function repairLabelsOf(repo: Repo, node: PullRequestNode): Promise<RepairLabel[]> {
  const labels: RepairLabel[] = [];
  for (const kind of ["fix", "repair"] as const) {
    const isIt = (label?: { name: string }): boolean =>
      label?.name.toLowerCase() === repo.settings.labels[kind].toLowerCase();
    if (!node.labels.nodes.some(isIt)) continue;
    const event = node.timelineItems.nodes.findLast(({ label }) => isIt(label));
    // Triage access is enough to add a label, so write access must be checked.
    const asked = event && isPerson(repo, event.actor) && (await canWrite(repo, event.actor.login));
    labels.push({ kind, requestId: asked ? event.id : null });
  }
  return labels;
}
