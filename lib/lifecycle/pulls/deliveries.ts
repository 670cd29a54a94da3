import type { ForgeEvent } from "@/lib/forge/forge";
import { FIX_BRANCH_PREFIX } from "@/lib/forge/workflow-fix";
import { db } from "@/lib/platform/database";
import { enqueue } from "@/lib/queue/jobs";
import { followSoon } from "@/lib/records/after-merge/following";
import { LIVE } from "@/lib/records/runs/runs";
import { loadSettings } from "@/lib/settings/settings-store";
import { sweepSoon } from "../scheduling";

/** Enqueues a job for each pull request, run or branch that the delivery concerns. */
export async function handleDelivery(id: string): Promise<void> {
  const delivery = await db().webhookDelivery.findUnique({ where: { id } });
  if (!delivery?.repositoryId) return;
  const { repositoryId } = delivery;
  const repository = await db().repository.findUnique({ where: { id: repositoryId } });
  if (!repository) return;
  const { number, label, commit, branch, forced } = delivery.notice as ForgeEvent;

  const concerned = await db().pullRequest.findMany({
    where: {
      repositoryId,
      OR: [
        ...(number ? [{ number }] : []),
        // A check's event does not reliably name its pull request, so the commit is used to find it.
        ...(commit ? [{ state: "open" as const, OR: [{ head: commit }, { ourHeads: { has: commit } }] }] : []),
        ...(branch
          ? [{ state: "open" as const, OR: [{ branch }, { baseBranch: branch, parentNumber: { not: null } }] }]
          : []),
        // After a force-push to the base, a merge queue could merge these before the next sweep.
        ...(branch && forced ? [{ state: "open" as const, baseBranch: branch }] : []),
      ],
    },
    select: { id: true },
  });
  for (const { id: pullRequestId } of concerned) await enqueue(db(), repository, "reconcile", { pullRequestId });

  if (number) {
    const isTrigger = label?.toLowerCase() === (await loadSettings(repositoryId)).labels.trigger.toLowerCase();
    if (isTrigger || (await db().run.count({ where: { repositoryId, parentNumber: number, status: { in: LIVE } } })))
      await enqueue(db(), repository, "answer-trigger", { repositoryId, number });
  }
  if (branch === repository.defaultBranch) {
    await sweepSoon(repository);
    // An event with a commit is about its checks, and moves no branch.
    if (!commit) await followSoon(repository);
  }
  if (branch?.startsWith(FIX_BRANCH_PREFIX)) {
    const answers = { has: branch.slice(FIX_BRANCH_PREFIX.length) };
    const waiting = await db().run.findMany({ where: { repositoryId, task: "fix", status: { in: LIVE }, answers } });
    for (const { id: runId } of waiting) await enqueue(db(), repository, "perform-run", { runId }, { priority: -1 });
  }
}
