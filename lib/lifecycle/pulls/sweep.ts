import { isDeepStrictEqual } from "node:util";
import { keepCoverageCurrent } from "@/lib/coverage/intake/keep-current";
import { forgeOf, isDryRun } from "@/lib/forge";
import { forgetExpiredAnswers, recall } from "@/lib/forge/cached-answers";
import { type ForgePullRequest, RateLimited } from "@/lib/forge/forge";
import { type OpenRepository, openRepository } from "@/lib/forge/open-repository";
import { db, type PullRequest, type Repository } from "@/lib/platform/database";
import { enqueue } from "@/lib/queue/jobs";
import { lookAtFlakes } from "@/lib/records/after-merge/flake-work";
import { followSoon } from "@/lib/records/after-merge/following";
import { isDecisionRecorded } from "@/lib/records/pulls/decisions";
import { stopStaleClock } from "@/lib/records/pulls/pull-requests";
import { recordSweep } from "@/lib/records/repositories";
import { recordTestGrowth } from "@/lib/records/results/test-growth";
import { ReviewerPool } from "@/lib/reviewers/reviewer-pool";
import { mergedTree } from "@/lib/workspace/changes";
import { causeOf, withDeadline } from "../decisions/deadlines";
import { plan } from "../decisions/plan";
import { rescheduleIfDelayed } from "../scheduling";
import { isAnnounced } from "./announce";
import { mergeRefusalKey } from "./apply";
import { catchUp } from "./catch-up";
import { pendingCleanups } from "./cleanups";
import { noteFailure } from "./failures";
import { observe, runsOf } from "./observe";

/**
 * Checks every open pull request, and whether the default branch's coverage needs measuring. This makes up for lost
 * webhooks, and finds the pull requests that are past their deadlines.
 */
export async function sweep(repositoryId: string): Promise<void> {
  const before = await db().repository.findUniqueOrThrow({ where: { id: repositoryId } });
  // The diffs of hundreds of pull requests are large, and no decision reads them.
  const rows = await db().pullRequest.findMany({ where: { repositoryId, state: "open" }, omit: { diff: true } });
  const open = rows.map((row) => ({ ...row, diff: "" }));

  await rescheduleIfDelayed(before, "sweep", { repositoryId }, async () => {
    const { opened, seen } = await look(before, open);
    const { config, settings, mirror } = opened;
    const repository = await recordSweep(repositoryId, config.runner ?? null);
    const pool = await ReviewerPool.load(opened);

    for (const pullRequest of open) {
      const current = seen?.get(pullRequest.number);
      // An error here must not hold up the other pull requests. The reconcile job will meet the same error and report it.
      if (current && (await isSettled(opened, pool, pullRequest, current).catch(() => false))) continue;
      await enqueue(db(), repository, "reconcile", { pullRequestId: pullRequest.id });
    }
    await lookAtFlakes(repository);
    await forgetExpiredAnswers(repositoryId);
    await recordTestGrowth(opened);
    await followSoon(repository, opened.tip);
    await keepCoverageCurrent(repository, settings, { ...opened, git: mirror.git });
  });
}

/** Reads the repository and its open pull requests. An error here holds up every one of them, so each notes it. */
async function look(
  repository: Repository,
  open: PullRequest[],
): Promise<{ opened: OpenRepository; seen?: Map<number, ForgePullRequest> }> {
  try {
    const forge = forgeOf(await catchUp(repository));
    // Read before the fetch, so that the mirror holds every commit that was seen.
    const seen = await forge.readMany?.(open.map(({ number }) => number));
    return { seen, opened: await openRepository(repository.id, { forge }) };
  } catch (error) {
    const ids = open.map(({ id }) => id);
    // A rate limit leaves the stale clocks running. It ends within the hour, and restarting them would cost a request
    // each.
    if (!(error instanceof RateLimited)) for (const id of ids) await stopStaleClock(id);
    await noteFailure(ids, error);
    throw error;
  }
}

/**
 * Whether a reconcile would do nothing. The sweep leaves every change to the pull request's own job, so that two jobs
 * never race.
 */
async function isSettled(
  opened: OpenRepository,
  pool: ReviewerPool,
  recorded: PullRequest,
  seen: ForgePullRequest,
): Promise<boolean> {
  const { state, head, base, baseBranch } = seen;
  if (state !== "open" || head !== recorded.head || baseBranch !== recorded.baseBranch || !base) return false;
  const isOverdue = recorded.deadline ? recorded.deadline <= new Date() : recorded.action !== "needs-person";
  if (isOverdue || recorded.failingSince) return false;
  // After each push to the base, GitHub forgets whether any of its pull requests can merge. A local merge gives the
  // answer.
  const mergeable = seen.mergeable ?? (await mergedTree(opened.mirror.git, base, head)) !== null;
  const runs = await runsOf(recorded.id);
  const {
    observation,
    facts,
    decision: planned,
    stopsTheClock,
    awaitsClassifier,
  } = await plan(await observe(opened, pool, recorded, { seen: { ...seen, mergeable }, runs }), { mayWait: false });
  const { decision } = withDeadline(planned, facts, observation);

  if (
    decision.action === "merge" &&
    causeOf(recorded)?.code === "merge-refused" &&
    (await recall(mergeRefusalKey(observation)))
  )
    return (await pendingCleanups(observation)).length === 0;

  const isRecorded =
    !awaitsClassifier &&
    isDecisionRecorded(recorded, decision) &&
    stopsTheClock === (recorded.clockStoppedAt !== null) &&
    isDeepStrictEqual(observation.pullRequest.reviewers, recorded.reviewers);
  if (!isRecorded || isDryRun(opened)) return isRecorded;
  return (
    (decision.action === "wait" || decision.action === "needs-person") &&
    recorded.closing === null &&
    isAnnounced(recorded, facts, decision) &&
    (await pendingCleanups(observation)).length === 0
  );
}
