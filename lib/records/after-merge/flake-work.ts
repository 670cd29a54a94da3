import { db, type Flake, type Prisma, type Transaction } from "@/lib/platform/database";
import { CoverloopError } from "@/lib/platform/errors";
import { abridge, storable } from "@/lib/platform/text";
import { enqueue, type JobOwner } from "@/lib/queue/jobs";
import { loadSettings } from "@/lib/settings/settings-store";
import { audit } from "../operations/audit";
import { refuseDryRun, refuseGenerated, refuseNoAgent, whyRunsWait } from "../operations/obstacles";
import { type ActionOutcome, queuedUnless } from "../operations/outcome";
import { refreshAfterMerge } from "./state";

const MAX_REASON_LENGTH = 6000;

/** The flakes that are not settled. One that has stopped is among them, because its pull request may be reopened. */
export const UNSETTLED: Prisma.FlakeWhereInput = {
  OR: [{ endedAt: null }, { stage: { in: ["waiting", "reproducing", "fixing", "removing"] } }],
};

export const WITH_CASE = {
  case: { include: { afterMerge: { select: { pullRequest: { select: { paths: true } } } } } },
} satisfies Prisma.FlakeInclude;
export type FlakeWithCase = Prisma.FlakeGetPayload<{ include: typeof WITH_CASE }>;

export type FlakeChange = Pick<Flake, "stage" | "reason"> &
  Partial<Pick<Flake, "needsPerson" | "runId" | "whyRemove" | "setbacks" | "askedBy" | "endedAt">>;

/** Stores the change, and returns the flake as it then is. Undefined if another job has moved it on since it was read. */
export async function moveFlake(tx: Transaction, flake: Flake, change: FlakeChange): Promise<Flake | undefined> {
  const { stage, reason, whyRemove, endedAt } = change;
  const stored = (text: string): string => storable(abridge(text, MAX_REASON_LENGTH));
  const [moved] = await tx.flake.updateManyAndReturn({
    where: { id: flake.id, stage: flake.stage, runId: flake.runId },
    data: {
      needsPerson: false,
      ...change,
      reason: reason && stored(reason),
      whyRemove: whyRemove && stored(whyRemove),
      stageSince: stage === flake.stage ? undefined : new Date(),
    },
  });
  if (moved && endedAt) {
    const { pullRequestId } = await tx.mergedCase.findUniqueOrThrow({ where: { id: flake.caseId } });
    await refreshAfterMerge(tx, [pullRequestId]);
  }
  return moved;
}

/** Enqueues `fix-flakes`, if it has anything to look at. */
export async function lookAtFlakes(repository: JobOwner): Promise<void> {
  const repositoryId = repository.id;
  if (await db().flake.findFirst({ where: { repositoryId, ...UNSETTLED }, select: { id: true } }))
    await enqueue(db(), repository, "fix-flakes", { repositoryId });
}

/** Starts afresh on a flake that Coverloop has left alone, even if a person has edited its case. */
export async function askForFix(repositoryId: string, id: number, actor: string): Promise<ActionOutcome> {
  const repository = await db().repository.findUniqueOrThrow({ where: { id: repositoryId } });
  const settings = await loadSettings(repositoryId);
  const flake = await db().flake.findFirst({ where: { id, repositoryId }, include: { case: true } });
  if (!flake) throw new CoverloopError("not-found", "There is no such flake.");
  if (flake.endedAt) throw new CoverloopError("conflict", "This flake has ended.");
  refuseGenerated(repository);
  refuseNoAgent(settings);
  refuseDryRun(repository, settings);
  if (!settings.flakes.fix)
    throw new CoverloopError("setup", "Fixing flaky tests is turned off.", "Turn `flakes.fix` on first.");

  await db().$transaction(async (tx) => {
    const afresh = { stage: "waiting", reason: null, runId: null, whyRemove: null, setbacks: 0 } as const;
    if (flake.stage !== "stopped" || !(await moveFlake(tx, flake, { ...afresh, askedBy: actor })))
      throw new CoverloopError("conflict", "Coverloop is working on this flake already.");
    await audit(tx, { repositoryId, actor, action: "asked-to-fix", subject: flake.case.name, detail: flake.case.path });
    await enqueue(tx, repository, "fix-flakes", { repositoryId });
  });
  return queuedUnless(await whyRunsWait(repository, settings), "The fix is queued");
}
