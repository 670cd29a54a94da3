import { type Actor, allows } from "@/lib/auth/actor";
import { forgeOf } from "@/lib/forge";
import type { NewReview } from "@/lib/forge/forge";
import { db, type PullRequest, type Repository } from "@/lib/platform/database";
import { CoverloopError } from "@/lib/platform/errors";
import { codeSpan } from "@/lib/platform/text";
import { enqueue } from "@/lib/queue/jobs";
import { audit } from "@/lib/records/operations/audit";
import { whyMergesWait, whyRunsWait } from "@/lib/records/operations/obstacles";
import { type ActionOutcome, doneUnless, outcomeOf } from "@/lib/records/operations/outcome";
import { recordReviews } from "@/lib/records/pulls/reviews";
import { LIVE } from "@/lib/records/runs/runs";
import { listAway } from "@/lib/reviewers/away";
import { loadSettings } from "@/lib/settings/settings-store";
import type { PullRequestFacts } from "../decisions/facts";

export type ReviewRequest = NewReview & { repositoryId: string };

type OpenPullRequest = PullRequest & { repository: Repository };

export interface Reassignment {
  repositoryId: string;
  number: number;
  reviewer: string;
}

/** Submits a person's review from the dashboard, on any forge. The lifecycle acts on it at once. */
export async function reviewPullRequest(actor: Actor, review: ReviewRequest): Promise<ActionOutcome> {
  const pullRequest = await openFor(actor, review);
  const { id, repositoryId, number, repository } = pullRequest;
  const givenAt = new Date();
  const reviewId = await forgeOf(repository).submitReview(actor, review);
  // The inbox shows it before a worker has read it from the forge.
  await recordReviews(id, [{ ...review, id: reviewId, author: actor.name, givenAt }], givenAt);
  await db().$transaction(async (tx) => {
    await audit(tx, {
      repositoryId,
      actor: actor.name,
      action: review.verdict,
      subject: `#${number}`,
      detail: review.body,
    });
    await enqueue(tx, repository, "reconcile", { pullRequestId: id });
  });
  return outcomeOfReview(pullRequest, review.verdict);
}

async function outcomeOfReview(pullRequest: OpenPullRequest, verdict: NewReview["verdict"]): Promise<ActionOutcome> {
  const { number, ownership, repository } = pullRequest;
  if (verdict === "rejected") return outcomeOf("done", `Rejected and closed #${number}.`);
  if (verdict === "approved") {
    if (ownership === "draft") return outcomeOf("done", `Approved #${number}.`, "A draft does not merge by itself.");
    const obstacle =
      (await whyMergesWait(repository)) ?? (await whyHeld(pullRequest)) ?? (await whyHeadMayChange(pullRequest));
    return obstacle
      ? outcomeOf("held-up", `Approved #${number}, but it cannot merge yet.`, obstacle)
      : outcomeOf("done", `Approved #${number}.`, "It merges once CI is green and no request for changes stands.");
  }
  const requested = `Requested changes on #${number}`;
  if (ownership === "theirs")
    return outcomeOf("done", `${requested}.`, "A person has taken it over, so no agent revises it.");
  const obstacle = (await whyRunsWait(repository, await loadSettings(repository.id))) ?? (await whyHeld(pullRequest));
  return doneUnless(obstacle, requested, !obstacle && "An agent will revise it.");
}

async function lastFactsOf(pullRequestId: string): Promise<PullRequestFacts | undefined> {
  const digest = await db().pullRequestDigest.findUnique({ where: { pullRequestId }, select: { facts: true } });
  return digest?.facts as PullRequestFacts | undefined;
}

/** A pause is a hold too, so rule that out first. */
async function whyHeld({ id }: PullRequest): Promise<string | undefined> {
  return (await lastFactsOf(id))?.onHold ? "It is on hold until its label is removed." : undefined;
}

/** A revision does not count, since it is cancelled once no request for changes stands. */
async function whyHeadMayChange({ id: pullRequestId }: PullRequest): Promise<string | undefined> {
  const pushing = await db().run.count({
    where: { pullRequestId, status: { in: LIVE }, task: { notIn: ["verify", "revise"] } },
  });
  return pushing > 0 ? "A run is still working on it, and a new commit will need a new approval." : undefined;
}

/** Replaces the requested reviewers with the one that a person chose. Coverloop never undoes that. */
export async function reassignPullRequest(actor: Actor, reassignment: Reassignment): Promise<ActionOutcome> {
  const { id, repositoryId, number, repository, reviewers, replaced } = await openFor(actor, reassignment);
  const reviewer = reassignment.reviewer.trim().replace(/^@/, "");
  const absence = (await listAway()).find(({ login }) => login === reviewer.toLowerCase());
  if (absence)
    throw new CoverloopError(
      "conflict",
      `${reviewer} is away until ${absence.until.toISOString().slice(0, 16).replace("T", " ")} UTC.`,
      "Choose someone else.",
    );
  const forge = forgeOf(repository);
  await forge.reassign(actor, number, reviewer, reviewers);
  const others = [...new Set([...replaced, ...reviewers])].filter(
    (login) => login.toLowerCase() !== reviewer.toLowerCase(),
  );
  await db().$transaction(async (tx) => {
    await tx.pullRequest.update({ where: { id }, data: { reviewers: [reviewer], replaced: others, assignedAt: null } });
    await audit(tx, { repositoryId, actor: actor.name, action: "reassigned", subject: `#${number}`, detail: reviewer });
    await enqueue(tx, repository, "reconcile", { pullRequestId: id });
  });
  // Where people have no accounts, a replaced person's verdict lapses with its head.
  const objection = forge.people && ((await lastFactsOf(id))?.changeRequest ?? "none") !== "none";
  const note =
    objection && "Whoever has requested changes stays a reviewer until they approve, or their review is dismissed.";
  return outcomeOf("done", `Asked ${codeSpan(reviewer)} to review #${number}.`, note);
}

async function openFor(
  actor: Actor,
  { repositoryId, number }: { repositoryId: string; number: number },
): Promise<OpenPullRequest> {
  if (actor.kind !== "person")
    throw new CoverloopError("forbidden", "Only a person can review.", "Sign in to the dashboard.");
  if (!allows(await actor.roleIn(repositoryId), "reviewer"))
    throw new CoverloopError("forbidden", "This needs the reviewer role.", "Ask an admin.");
  const pullRequest = await db().pullRequest.findUnique({
    where: { repositoryId_number: { repositoryId, number } },
    include: { repository: true },
  });
  if (!pullRequest) throw new CoverloopError("not-found", `There is no pull request #${number}.`);
  if (pullRequest.state !== "open")
    throw new CoverloopError("conflict", `This pull request is already ${pullRequest.state}.`);
  return pullRequest;
}
