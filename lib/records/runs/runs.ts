import {
  db,
  lock,
  type PullRequest,
  type Repository,
  type Run,
  type RunStatus,
  type RunTask,
  type Transaction,
} from "@/lib/platform/database";
import { storable } from "@/lib/platform/text";
import { enqueue } from "@/lib/queue/jobs";
import { FLAKE_CAMPAIGNS } from "@/lib/settings/campaign-names";
import type { Target } from "@/lib/verification/target";

export const LIVE: RunStatus[] = ["queued", "running", "waiting"];

export type RunEnding = Exclude<RunStatus, "queued" | "running" | "waiting">;

export interface NewWriteRun {
  campaign: string;
  paths: string[];
  /** What of those files the tests must pin down, with an entry for each. Without it, that is the whole of each. */
  target?: Target;
  baseBranch: string;
  brief: string;
  /** The change that an engineer wants tests for, as the prompt shows it. */
  parentChange?: string;
}

/** The run as it would be stored. It is never visible to anyone, and has no claim or job. */
export function draftWriteRun(repositoryId: string, run: NewWriteRun): Promise<Run> {
  return db().$transaction(async (tx) => {
    const { id } = await tx.run.create({ data: { ...run, repositoryId, task: "write" } });
    return tx.run.delete({ where: { id } });
  });
}

export function targetOf({ target }: Pick<Run | PullRequest, "target">): Target | undefined {
  return (target as Target | null) ?? undefined;
}

/** Claims the files and queues the run. Null if one of them is claimed already. */
export async function queueWriteRun(
  tx: Transaction,
  repository: Repository,
  run: NewWriteRun,
  priority = 0,
): Promise<Run | null> {
  const repositoryId = repository.id;
  const { paths } = run;
  await lock(tx, `claims:${repositoryId}`);
  // The default branch may have been renamed since the caller read it.
  const { defaultBranch } = await tx.repository.findUniqueOrThrow({ where: { id: repositoryId } });
  const baseBranch = run.baseBranch === repository.defaultBranch ? defaultBranch : run.baseBranch;
  if (await tx.claim.count({ where: { repositoryId, baseBranch, path: { in: paths } } })) return null;
  const created = await tx.run.create({ data: { ...run, baseBranch, repositoryId, task: "write" } });
  await tx.claim.createMany({ data: paths.map((path) => ({ repositoryId, baseBranch, path, runId: created.id })) });
  await enqueue(tx, repository, "perform-run", { runId: created.id }, { priority });
  return created;
}

export interface FollowUp {
  task: Exclude<RunTask, "write">;
  brief: string;
  answers: string[];
}

/** Queues a run on an open pull request, unless it has one already. It goes ahead of the backfill's runs. */
export async function queueFollowUp(
  repository: Repository,
  pullRequest: PullRequest,
  { task, brief, answers }: FollowUp,
): Promise<void> {
  const { id: pullRequestId, repositoryId, campaign, paths, baseBranch } = pullRequest;
  await db().$transaction(async (tx) => {
    await lock(tx, `pull-request:${pullRequestId}`);
    if (await tx.run.count({ where: { pullRequestId, status: { in: LIVE } } })) return;
    const run = await tx.run.create({
      data: {
        ...{ repositoryId, campaign, paths, baseBranch, pullRequestId, task, answers },
        target: targetOf(pullRequest),
        brief: storable(brief),
      },
    });
    await enqueue(tx, repository, "perform-run", { runId: run.id }, { priority: -1 });
  });
}

export function describeRun(
  id: string,
  data: Partial<Pick<Run, "startCommit" | "agent" | "model" | "deliveredRound">> & { target?: Target },
): Promise<Run> {
  return db().run.update({ where: { id }, data });
}

/**
 * Ends the run. That releases its claims or, if it has a pull request, enqueues a reconcile. Returns false if it had
 * ended already.
 *
 * A run that had begun to publish may have left a branch, a pull request or an outdated description. It keeps its
 * claims, and its job runs once more to settle that.
 */
export async function endRun(tx: Transaction, id: string, status: RunEnding, reason: string | null): Promise<boolean> {
  const [run] = await tx.run.updateManyAndReturn({
    where: { id, status: { in: LIVE } },
    data: {
      status,
      reason: reason && storable(reason),
      endedAt: new Date(),
      waitsFor: null,
      needsPerson: false,
      ...(status === "succeeded" && { publishing: null }),
    },
    include: { repository: true },
  });
  if (!run) return false;
  if (run.publishing) await enqueue(tx, run.repository, "perform-run", { runId: id }, { priority: -1 });
  else await tx.claim.deleteMany({ where: { runId: id, pullRequestId: null } });
  if (run.pullRequestId) await enqueue(tx, run.repository, "reconcile", { pullRequestId: run.pullRequestId });
  if (FLAKE_CAMPAIGNS.includes(run.campaign))
    await enqueue(tx, run.repository, "fix-flakes", { repositoryId: run.repositoryId });
  if (run.parentNumber)
    await enqueue(tx, run.repository, "answer-trigger", { repositoryId: run.repositoryId, number: run.parentNumber });
  return true;
}

/** Ends a run that cannot go on, through no fault of its change. On a pull request, that spends no attempt. */
export function abandonRun(
  tx: Transaction,
  { id, pullRequestId }: Pick<Run, "id" | "pullRequestId">,
  reason: string,
): Promise<boolean> {
  return endRun(tx, id, pullRequestId ? "cancelled" : "failed", reason);
}

/** Notes that nothing is left of what an ended run had begun to publish, and releases the claims that it kept. */
export async function recordSettled(id: string): Promise<void> {
  await db().$transaction(async (tx) => {
    await tx.run.update({ where: { id }, data: { publishing: null } });
    await tx.claim.deleteMany({ where: { runId: id, pullRequestId: null } });
  });
}

/** Makes every unfinished run due now, and returns them. */
export function resumeRuns(repository: Repository): Promise<Run[]> {
  return db().$transaction(async (tx) => {
    const runs = await tx.run.findMany({
      where: { repositoryId: repository.id, status: { in: LIVE } },
      orderBy: { createdAt: "asc" },
    });
    for (const run of runs) await enqueue(tx, repository, "perform-run", { runId: run.id });
    return runs;
  });
}
