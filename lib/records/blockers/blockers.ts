import { type BlockedFile, type Blocker, db, lock, type Run, type Transaction } from "@/lib/platform/database";
import { CoverloopError } from "@/lib/platform/errors";
import { storable } from "@/lib/platform/text";
import { UNBLOCK_CAMPAIGN } from "@/lib/settings/campaign-names";
import { type ResolutionOutcome, requeueAnswered } from "../files/requeue";
import { audit } from "../operations/audit";
import { endRun } from "../runs/runs";

export interface NamedBlocker {
  name: string;
  reason: string;
  /** The file that declares it. */
  file?: string;
}

function keyOf(name: string): string {
  return name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
}

/**
 * Keeps the run's files from being selected until the blocker is cleared. A file waits only for the last blocker that
 * was reported for it.
 */
export async function recordBlocker(tx: Transaction, run: Run, named: NamedBlocker): Promise<void> {
  const { id: runId, repositoryId, campaign, paths } = run;
  // The files of a refactoring go on waiting for the blocker that it was asked for.
  if (campaign === UNBLOCK_CAMPAIGN) return;
  const name = storable(named.name);
  await lock(tx, `claims:${repositoryId}`);
  await unblock(tx, run);
  const same = { repositoryId, key: keyOf(name) };
  const { id: blockerId } =
    (await tx.blocker.findFirst({ where: { ...same, clearedAt: null } })) ??
    (await tx.blocker.create({ data: { ...same, name } }));
  if (named.file)
    await tx.blocker.updateMany({
      where: { id: blockerId, declaredIn: null },
      data: { declaredIn: storable(named.file) },
    });
  await tx.blockedFile.createMany({
    data: paths.map((path) => ({ blockerId, campaign, path, runId, reason: storable(named.reason) })),
  });
}

export async function unblock(tx: Transaction, { repositoryId, campaign, paths }: Run): Promise<void> {
  await tx.blockedFile.deleteMany({
    where: { campaign, path: { in: paths }, blocker: { repositoryId, clearedAt: null } },
  });
}

/** Throws unless the blocker exists and is not cleared. */
export async function openBlocker(
  tx: Transaction,
  repositoryId: string,
  id: number,
): Promise<Blocker & { files: BlockedFile[] }> {
  const include = { files: { orderBy: { path: "asc" } } } as const;
  const blocker = await tx.blocker.findFirst({ where: { id, repositoryId }, include });
  if (!blocker) throw new CoverloopError("not-found", "There is no such blocker.");
  if (blocker.clearedAt) throw new CoverloopError("conflict", `${blocker.clearedBy} has cleared it already.`);
  return blocker;
}

export async function markCleared(tx: Transaction, blocker: Blocker, note: string, actor: string): Promise<void> {
  const { id, repositoryId, name } = blocker;
  await tx.blocker.update({ where: { id }, data: { clearedAt: new Date(), clearedBy: actor, note } });
  await audit(tx, { repositoryId, actor, action: "cleared-blocker", subject: name, detail: note });
}

/** Clears the blocker, and requeues its files. */
export async function clearBlocker(
  repositoryId: string,
  id: number,
  note: string,
  actor: string,
): Promise<ResolutionOutcome> {
  const { files, stopped } = await db().$transaction(async (tx) => {
    await lock(tx, `claims:${repositoryId}`);
    const blocker = await openBlocker(tx, repositoryId, id);
    await markCleared(tx, blocker, note, actor);
    return { files: blocker.files, stopped: await stopRefactoring(tx, id, actor) };
  });
  const outcome = await requeueAnswered({ repositoryId, actor }, files, "Cleared the blocker");
  return stopped ? { ...outcome, message: `${outcome.message} ${stopped}` } : outcome;
}

/** No agent should change the app for an obstacle that is gone. Says what became of the refactoring, if there is one. */
async function stopRefactoring(tx: Transaction, blockerId: number, actor: string): Promise<string | undefined> {
  const refactorings = await tx.refactoring.findMany({
    where: { blockerId },
    select: { runId: true, run: { select: { pullRequest: { select: { number: true, state: true } } } } },
  });
  for (const { runId, run } of refactorings) {
    if (run.pullRequest?.state === "open") return `Its refactoring, #${run.pullRequest.number}, stays open.`;
    if (await endRun(tx, runId, "cancelled", `${actor} cleared its blocker.`)) return "Cancelled its refactoring.";
  }
  return undefined;
}
