import type { MergedCase, Repository, Transaction } from "@/lib/platform/database";
import { DAY_MS, fromNow } from "@/lib/platform/time";
import { enqueue } from "@/lib/queue/jobs";
import { refreshAfterMerge } from "./state";

export interface NewFlake {
  testCase: MergedCase;
  commit: string;
  message: string;
}

/** Each flake costs an agent's time, and whoever may upload results can report one. */
export const MAX_FLAKES_A_DAY = 20;

/** Starts a flake for each of these cases that has none open. */
export async function recordFlakes(
  tx: Transaction,
  repository: Repository,
  flakes: NewFlake[],
  seenAt: Date,
): Promise<void> {
  if (flakes.length === 0) return;
  const repositoryId = repository.id;
  const open = await tx.flake.findMany({ where: { repositoryId, endedAt: null }, select: { caseId: true } });
  const today = await tx.flake.count({ where: { repositoryId, seenAt: { gt: fromNow(-DAY_MS) } } });
  const started = flakes
    .filter(({ testCase }) => !open.some(({ caseId }) => caseId === testCase.id))
    .slice(0, Math.max(0, MAX_FLAKES_A_DAY - today));
  if (started.length === 0) return;
  await tx.flake.createMany({
    data: started.map(({ testCase, commit, message }) => ({
      repositoryId,
      caseId: testCase.id,
      commit,
      message,
      seenAt,
    })),
  });
  await refreshAfterMerge(tx, [...new Set(started.map(({ testCase }) => testCase.pullRequestId))]);
  await enqueue(tx, repository, "fix-flakes", { repositoryId });
}

/** Deletes what was taken for these cases' flakes on the commit, unless a run has begun on it. */
export async function withdrawFlakes(tx: Transaction, commit: string, caseIds: number[]): Promise<void> {
  if (caseIds.length === 0) return;
  await tx.flake.deleteMany({ where: { commit, caseId: { in: caseIds }, runId: null, endedAt: null } });
  const cases = await tx.mergedCase.findMany({ where: { id: { in: caseIds } }, select: { pullRequestId: true } });
  await refreshAfterMerge(tx, [...new Set(cases.map(({ pullRequestId }) => pullRequestId))]);
}
