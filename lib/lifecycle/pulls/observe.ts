import type { ForgePullRequest } from "@/lib/forge/forge";
import type { OpenRepository } from "@/lib/forge/open-repository";
import { db, type Prisma, type PullRequest, type Run } from "@/lib/platform/database";
import { type PullRequestChanges, recordRetargeted, updatePullRequest } from "@/lib/records/pulls/pull-requests";
import { endRun, LIVE } from "@/lib/records/runs/runs";
import type { ReviewerPool } from "@/lib/reviewers/reviewer-pool";
import { readableDiff } from "@/lib/workspace/changes";
import { advanceClock } from "../decisions/clocks";
import type { PullRequestFacts } from "../decisions/facts";
import { isUpdateFromBase } from "./base-update";
import { staleApprovals } from "./stale-approvals";

export type RunFacts = Pick<Run, "task" | "status" | "answers" | "needsPerson" | "reason"> & {
  changedNothing: boolean;
};

/** One pull request, both as the database has it and as the forge reports it. */
export interface Observation extends OpenRepository {
  pullRequest: PullRequest;
  seen: ForgePullRequest;
  /** Its runs, oldest first, without the cancelled ones. */
  runs: RunFacts[];
  pool: ReviewerPool;
  /** The commit of its base branch; null if that is gone. */
  base: string | null;
  baseLost?: PullRequestFacts["baseLost"];
  now: Date;
}

export async function runsOf(pullRequestId: string): Promise<RunFacts[]> {
  const rows = await db().run.findMany({
    where: { pullRequestId, status: { not: "cancelled" } },
    select: {
      task: true,
      status: true,
      answers: true,
      needsPerson: true,
      reason: true,
      _count: { select: { verifications: true } },
    },
    orderBy: { createdAt: "asc" },
  });
  // Whatever an agent changes gets a verdict, so a run that was rejected without one changed nothing.
  return rows.map(({ _count, ...run }) => ({
    ...run,
    changedNothing: run.status === "rejected" && _count.verifications === 0,
  }));
}

/** Only reads. The mirror must already hold the head and the base that the forge reported. */
export async function observe(
  opened: OpenRepository,
  pool: ReviewerPool,
  recorded: PullRequest,
  { seen, runs }: Pick<Observation, "seen" | "runs">,
): Promise<Observation> {
  const now = new Date();
  // GitHub asks code owners on every pull request, so one counts as a reviewer only if Coverloop chose them too.
  const chosenOwners = (seen.codeOwners ?? []).filter((owner) => recorded.assigned.includes(owner));
  const replaced = replacedReviewers(recorded, seen);
  const reviewers = [...new Set([...seen.reviewers, ...chosenOwners])].filter((login) => !replaced.includes(login));
  const stale = await staleApprovals(opened, recorded, seen);
  const reviews = seen.reviews.map((review) =>
    stale.includes(review.id) && review.head === seen.head ? { ...review, head: null } : review,
  );
  const clock = advanceClock(recorded, seen.lastActivityAt, now);
  const pullRequest = { ...recorded, ...clock, reviewers, staleApprovals: stale };
  const baseLost = await howBaseWasLost(opened, seen);
  // A forge closes a pull request in the name of whoever deleted or replaced its base. That is no rejection.
  const closing = seen.state === "closed" && baseLost && { closedBy: null, closeComment: null };
  return { ...opened, pullRequest, seen: { ...seen, reviews, ...closing }, runs, pool, base: seen.base, baseLost, now };
}

/** One whose request for changes stands is still needed, since only they can take it back. */
function replacedReviewers({ replaced }: PullRequest, { unaskedReviewers = [], reviews }: ForgePullRequest): string[] {
  const objects = (login: string): boolean =>
    reviews.some(({ author, verdict }) => author === login && verdict === "changes-requested");
  return unaskedReviewers.filter((login) => replaced.includes(login) && !objects(login));
}

/** For a closed pull request, only a loss that closed it counts. A person may have closed it before. */
async function howBaseWasLost(
  { mirror: { git }, tip }: OpenRepository,
  { state, base, head, closedAsBaseWas }: ForgePullRequest,
): Promise<PullRequestFacts["baseLost"]> {
  if (state !== "closed") return base ? undefined : "deleted";
  if (closedAsBaseWas === "deleted") return "deleted";
  if (closedAsBaseWas !== "force-pushed") return undefined;
  // A base that is gone by now was most likely the default branch under its old name.
  // git exits with 1 if there is no merge base, and with 128 if the mirror lacks one of the commits.
  return (await git.attempt(["merge-base", base ?? tip, head])).exitCode === 1 ? "replaced" : undefined;
}

/**
 * Updates the database from what the forge reports: the head, the ownership, the base, the reviewers and the stale
 * clock.
 */
export async function recordObservation(observation: Observation): Promise<Observation> {
  const { pullRequest, seen, runs, base, mirror, now } = observation;
  const { id, clockStartedAt, clockStoppedAt, clockStoppedMs, reviewers } = pullRequest;
  const changes: PullRequestChanges = { clockStartedAt, clockStoppedAt, clockStoppedMs, reviewers };
  const { git } = mirror;

  const retargeted = seen.state === "open" && seen.baseBranch !== pullRequest.baseBranch;
  const pushed = seen.state === "open" && seen.head !== pullRequest.head;
  const fork = seen.state === "open" && base && (await git.ask(["merge-base", base, seen.head]));
  if (fork && !pullRequest.forkPoints.includes(fork)) changes.forkPoints = [...pullRequest.forkPoints, fork];
  if ((retargeted || pushed) && base) changes.diff = await readableDiff(git, fork || base, seen.head);
  if (pushed && base) {
    Object.assign(changes, { head: seen.head, headSince: now, staleApprovals: pullRequest.staleApprovals });
    // Updating the branch from its base leaves the change as it was, so it does not count as a person's push.
    if (!pullRequest.ourHeads.includes(seen.head) && !(await isUpdateFromBase(git, base, pullRequest, seen.head)))
      Object.assign(changes, { ownership: "theirs" }, advanceClock(pullRequest, now, now));
  }
  const updated = await updatePullRequest(id, changes);
  if (retargeted) {
    // A live run would bring in the old base, or wait for ever if that was deleted.
    await cancelRuns({ pullRequestId: id }, "The pull request's base branch was changed.");
    await recordRetargeted(updated, seen.baseBranch);
  } else if (fork === null && base) {
    // Only a replay can work without a merge base.
    await cancelRuns({ pullRequestId: id, task: { not: "replay" } }, "The history of its base branch was replaced.");
  }
  if (!seen.reviews.some(({ verdict }) => verdict === "changes-requested") && runs.some(isLiveRevision))
    await cancelRuns({ pullRequestId: id, task: "revise" }, "The request for changes was taken back.");
  return { ...observation, pullRequest: retargeted ? { ...updated, baseBranch: seen.baseBranch } : updated };
}

function isLiveRevision({ task, status }: RunFacts): boolean {
  return task === "revise" && LIVE.includes(status);
}

async function cancelRuns(where: Prisma.RunWhereInput, reason: string): Promise<void> {
  for (const { id } of await db().run.findMany({ where: { ...where, status: { in: LIVE } } }))
    await db().$transaction((tx) => endRun(tx, id, "cancelled", reason));
}
