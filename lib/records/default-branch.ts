import { lock, type Transaction } from "@/lib/platform/database";
import { enqueue } from "@/lib/queue/jobs";
import { LIVE } from "./runs/runs";

/**
 * Moves the work on a repository's default branch to the branch that takes its place. Call it in the transaction that
 * stores the new name, before that is stored. Open pull requests follow when the forge reports their new base, and
 * cooldowns name no branch.
 */
export async function followDefaultBranch(tx: Transaction, repositoryId: string, to: string): Promise<void> {
  const repository = await tx.repository.findUnique({ where: { id: repositoryId } });
  if (!repository || repository.defaultBranch === to) return;
  await lock(tx, `claims:${repositoryId}`);
  const onOld = { repositoryId, baseBranch: repository.defaultBranch };
  const data = { baseBranch: to };

  const runs = await tx.run.updateManyAndReturn({
    where: { ...onOld, status: { in: LIVE }, pullRequestId: null, parentNumber: null },
    data,
  });
  // These may be waiting for the old branch to come back.
  for (const { id: runId, status } of runs)
    if (status === "waiting") await enqueue(tx, repository, "perform-run", { runId });

  const where = { ...onOld, run: { parentNumber: null } };
  const claims = await tx.claim.findMany({ where });
  await tx.claim.deleteMany({ where });
  await tx.claim.createMany({ data: claims.map((claim) => ({ ...claim, ...data })), skipDuplicates: true });
  // The results count what was merged into the default branch.
  await tx.pullRequest.updateMany({ where: { ...onOld, state: "merged" }, data });
  // An ended run may be retried, and a large file goes on from its last instalment on the branch.
  await tx.run.updateMany({ where: { ...onOld, status: { notIn: LIVE } }, data });
}
