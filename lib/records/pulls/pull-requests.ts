import { db, lock, type Ownership, type PullRequest, type Run } from "@/lib/platform/database";
import { abridge, storable, storableJson } from "@/lib/platform/text";
import { fromNow, HOUR_MS } from "@/lib/platform/time";
import { enqueue } from "@/lib/queue/jobs";
import { FLAKE_CAMPAIGNS } from "@/lib/settings/campaign-names";
import type { Target } from "@/lib/verification/target";
import { beginFollowing } from "../after-merge/following";
import { unblock } from "../blockers/blockers";
import { clearRefactored } from "../blockers/refactorings";
import { type CooldownTerms, liftCooldown, startCooldown } from "../files/cooldowns";
import { endRun, LIVE, targetOf } from "../runs/runs";
import { setRejectionsAside } from "./reviews";

const MAX_DIFF_LENGTH = 1_000_000;

export type OpenedPullRequest = Pick<PullRequest, "number" | "url" | "title" | "body" | "branch" | "head" | "diff">;

export type PullRequestChanges = Partial<
  Omit<
    PullRequest,
    | "id"
    | "repositoryId"
    | "campaign"
    | "number"
    | "state"
    | "ourHeads"
    | "doneOnce"
    | "action"
    | "reason"
    | "cause"
    | "closing"
    | "target"
  > & { target: Target }
>;

function storableDiff(diff: string): string {
  return storable(abridge(diff, MAX_DIFF_LENGTH));
}

/** Stores the new pull request, passes the run's claims to it, and ends the run. */
export async function recordOpened(run: Run, opened: OpenedPullRequest): Promise<void> {
  const { repositoryId, campaign, paths, baseBranch, parentNumber, requester } = run;
  await db().$transaction(async (tx) => {
    const { id: pullRequestId } = await tx.pullRequest.upsert({
      where: { repositoryId_number: { repositoryId, number: opened.number } },
      create: {
        ...opened,
        body: storable(opened.body),
        diff: storableDiff(opened.diff),
        repositoryId,
        campaign,
        paths,
        target: targetOf(run),
        baseBranch,
        parentNumber,
        requester,
        ownership: parentNumber ? "draft" : "ours",
        ourHeads: [opened.head],
        assigned: [],
        // The lifecycle's first decision replaces this.
        deadline: fromNow(HOUR_MS),
        doneOnce: [],
      },
      update: {},
    });
    // The run is locked before its claims, as in a cancellation.
    const { repository } = await tx.run.update({
      where: { id: run.id },
      data: { pullRequestId, publishing: null },
      include: { repository: true },
    });
    await tx.claim.updateMany({ where: { runId: run.id }, data: { pullRequestId } });
    await unblock(tx, run);
    // A cancellation may have come too late to stop the pull request. The lifecycle then follows it all the same.
    if (!(await endRun(tx, run.id, "succeeded", null))) await enqueue(tx, repository, "reconcile", { pullRequestId });
  });
}

export function updatePullRequest(id: string, { diff, body, ...changes }: PullRequestChanges): Promise<PullRequest> {
  return db().pullRequest.update({
    where: { id },
    data: { ...changes, diff: diff && storableDiff(diff), body: body && storable(body) },
  });
}

/**
 * Call this before the push. Otherwise, if the worker died in between, Coverloop's commit would look like a person's.
 */
export async function recordOurHead(id: string, head: string): Promise<void> {
  await db().pullRequest.updateMany({
    where: { id, NOT: { ourHeads: { has: head } } },
    data: { ourHeads: { push: head } },
  });
}

export async function recordDoneOnce(id: string, key: string): Promise<void> {
  await db().pullRequest.updateMany({
    where: { id, NOT: { doneOnce: { has: key } } },
    data: { doneOnce: { push: key } },
  });
}

/** Notes that Coverloop is about to close the pull request, and why. Null clears the note. */
export async function recordClosing(id: string, closing: object | null): Promise<void> {
  const json = closing && JSON.stringify(storableJson(closing));
  await db().$executeRaw`update "PullRequest" set closing = ${json}::jsonb where id = ${id}`;
}

/** Stores a new base branch. The pull request's claims move to it, for the files that are not claimed there already. */
export async function recordRetargeted({ id, repositoryId }: PullRequest, baseBranch: string): Promise<void> {
  await db().$transaction(async (tx) => {
    await lock(tx, `claims:${repositoryId}`);
    const claims = await tx.claim.findMany({ where: { pullRequestId: id } });
    await tx.claim.deleteMany({ where: { pullRequestId: id } });
    await tx.claim.createMany({ data: claims.map((claim) => ({ ...claim, baseBranch })), skipDuplicates: true });
    await tx.pullRequest.update({ where: { id }, data: { baseBranch } });
  });
}

/**
 * Claims the pull request's files again and lifts their cooldown. Returns false if other work has claimed one of them
 * since.
 */
export function recordReopened(pullRequest: PullRequest, ownership: Ownership): Promise<boolean> {
  const { id, repositoryId, baseBranch, paths } = pullRequest;
  return db().$transaction(async (tx) => {
    await lock(tx, `claims:${repositoryId}`);
    if (await tx.claim.count({ where: { repositoryId, baseBranch, path: { in: paths } } })) return false;
    const { id: runId } = await tx.run.findFirstOrThrow({ where: { pullRequestId: id, task: "write" } });
    await tx.claim.createMany({
      data: paths.map((path) => ({ repositoryId, baseBranch, path, runId, pullRequestId: id })),
    });
    await liftCooldown(tx, pullRequest);
    await setRejectionsAside(tx, id);
    await tx.$executeRaw`update "PullRequest" set closing = null where id = ${id}`;
    await tx.pullRequest.update({
      where: { id },
      data: { state: "open", ownership, endedAt: null, closedBy: null, closeReason: null, closeComment: null },
    });
    return true;
  });
}

export interface Ending extends Partial<Pick<PullRequest, "closedBy" | "closeReason" | "closeComment" | "baseBranch">> {
  state: "merged" | "closed";
  cooldown?: CooldownTerms;
}

/** Records that the pull request has ended, releases its claims and cancels its runs. */
export async function recordEnd({ id }: PullRequest, { cooldown, closeComment, ...ending }: Ending): Promise<void> {
  await db().$transaction(async (tx) => {
    const [ended] = await tx.pullRequest.updateManyAndReturn({
      where: { id, state: "open" },
      data: { ...ending, closeComment: closeComment && storable(closeComment), endedAt: new Date() },
    });
    if (!ended) return;
    if (ended.state === "merged") await beginFollowing(tx, ended);
    await tx.claim.deleteMany({ where: { pullRequestId: id } });
    for (const run of await tx.run.findMany({ where: { pullRequestId: id, status: { in: LIVE } } })) {
      await endRun(tx, run.id, "cancelled", `The pull request was ${ending.state}.`);
    }
    if (cooldown) await startCooldown(tx, ended, cooldown);
    if (FLAKE_CAMPAIGNS.includes(ended.campaign))
      await enqueue(tx, { id: ended.repositoryId, runner: null }, "fix-flakes", { repositoryId: ended.repositoryId });
    if (ended.state === "merged") await clearRefactored(tx, ended);
  });
}

/** Stops counting idle time while no reviewer could act, or while Coverloop cannot read the pull request. */
export async function stopStaleClock(id: string): Promise<void> {
  await db().pullRequest.updateMany({ where: { id, clockStoppedAt: null }, data: { clockStoppedAt: new Date() } });
}
