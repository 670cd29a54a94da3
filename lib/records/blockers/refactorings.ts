import path from "node:path";
import { z } from "zod";
import { DEFAULT_CAMPAIGN } from "@/lib/campaigns";
import { describeRefusal, whyNotAppCode } from "@/lib/campaigns/unblock/named-files";
import { requireFullProof } from "@/lib/campaigns/unblock/verify";
import { languageOf } from "@/lib/languages";
import { type BlockedFile, db, lock, type PullRequest, type Transaction } from "@/lib/platform/database";
import { CoverloopError } from "@/lib/platform/errors";
import { abridge, codeBlock, codeSpan, paragraphs } from "@/lib/platform/text";
import { UNBLOCK_CAMPAIGN } from "@/lib/settings/campaign-names";
import { loadSettings } from "@/lib/settings/settings-store";
import type { Target } from "@/lib/verification/target";
import type { Evidence } from "@/lib/verification/verdict";
import { queueAnswered } from "../files/requeue";
import { audit } from "../operations/audit";
import { checkAgentCanStart, refuseDryRun, whyRunsWait } from "../operations/obstacles";
import { ActionOutcome, queuedUnless } from "../operations/outcome";
import { LIVE, queueWriteRun, targetOf } from "../runs/runs";
import { markCleared, openBlocker } from "./blockers";

const MAX_OTHER_FILES = 10;
const MAX_LISTED = 20;

const FilePath = z.string().trim().min(1).max(1000);

export const RefactoringRequest = z.strictObject({
  testedFile: FilePath.describe("The blocked file that gets the test. The agent may change it."),
  otherFiles: z
    .array(FilePath)
    .max(MAX_OTHER_FILES)
    .default([])
    .describe("The other files of the app that it may change or create."),
});
export type RefactoringRequest = z.infer<typeof RefactoringRequest>;

export const RefactoringOutcome = ActionOutcome.extend({ runId: z.string() });

/** Claims the files, and queues the run that refactors them. */
export async function askForRefactoring(
  { repositoryId, id }: { repositoryId: string; id: number },
  { testedFile, otherFiles }: RefactoringRequest,
  actor: string,
): Promise<z.infer<typeof RefactoringOutcome>> {
  const repository = await db().repository.findUniqueOrThrow({
    where: { id: repositoryId },
    include: { layout: true },
  });
  const settings = await loadSettings(repositoryId);
  if (!settings.unblock.enabled)
    throw new CoverloopError("setup", "Refactorings are switched off.", "Turn `unblock.enabled` on in the settings.");
  requireFullProof(settings);
  checkAgentCanStart(repository, settings);
  refuseDryRun(repository, settings);

  const tested = normalised(testedFile);
  const paths = [...new Set([tested, ...otherFiles.map(normalised)])];
  for (const file of paths) {
    const reason = whyNotAppCode(file, { layers: settings.layers, testPaths: repository.layout?.testPaths ?? [] });
    if (reason) throw new CoverloopError("bad-input", describeRefusal(file, reason));
  }

  const { defaultBranch: baseBranch } = repository;
  const runId = await db().$transaction(async (tx) => {
    await lock(tx, `claims:${repositoryId}`);
    const { name, files } = await openBlocker(tx, repositoryId, id);
    const blocked = files.find((file) => file.path === tested && file.campaign === DEFAULT_CAMPAIGN);
    if (!blocked || !languageOf(tested))
      throw new CoverloopError("bad-input", `This blocker does not hold up tests of ${codeSpan(tested)}.`);
    const isUnderWay = { OR: [{ status: { in: LIVE } }, { pullRequest: { state: "open" as const } }] };
    if (await tx.refactoring.count({ where: { blockerId: id, run: isUnderWay } }))
      throw new CoverloopError("conflict", "A refactoring for this blocker is under way already.");
    if (await tx.exclusion.count({ where: { repositoryId, campaign: DEFAULT_CAMPAIGN, path: tested } }))
      throw new CoverloopError("conflict", `${codeSpan(tested)} is excluded.`, "Include it again under Files.");

    const work = {
      paths,
      baseBranch,
      target: await targetFor(tx, blocked),
      brief: briefOf(actor, name, blocked, files),
    };
    const run = await queueWriteRun(tx, repository, { ...work, campaign: UNBLOCK_CAMPAIGN }, -1);
    if (!run) {
      const claims = await tx.claim.findMany({ where: { repositoryId, baseBranch, path: { in: paths } } });
      const cause = `Another run or an open pull request has ${listOf(claims.map((claim) => claim.path))}.`;
      throw new CoverloopError("conflict", cause, "Ask again once that has ended.");
    }
    await tx.refactoring.create({ data: { runId: run.id, blockerId: id, requestedBy: actor } });
    await audit(tx, { repositoryId, actor, action: "asked-for-refactoring", subject: name, detail: paths.join("\n") });
    return run.id;
  });

  const known = await db().sourceFile.findMany({
    where: { repositoryId, path: { in: paths } },
    select: { path: true },
  });
  const unknown = paths.slice(1).filter((file) => !known.some((other) => other.path === file));
  const note = unknown.length > 0 && `No report lists ${unknown.join(", ")}. The agent may create what does not exist.`;
  return { runId, ...queuedUnless(await whyRunsWait(repository, settings), "The refactoring is queued", note) };
}

function normalised(typed: string): string {
  return path.posix.normalize(typed.replaceAll("\\", "/"));
}

function listOf(files: string[]): string {
  return files.map(codeSpan).join(", ");
}

/** Of a large file, only the instalment that was blocked needs tests. */
async function targetFor(tx: Transaction, { runId, path: tested }: BlockedFile): Promise<Target> {
  const run = await tx.run.findUniqueOrThrow({ where: { id: runId }, select: { target: true } });
  return [targetOf(run)?.find((file) => file.path === tested && file.instalment) ?? { path: tested }];
}

function briefOf(actor: string, name: string, blocked: BlockedFile, all: BlockedFile[]): string {
  const others = all.filter((file) => file.path !== blocked.path).map((file) => file.path);
  return paragraphs(
    `${actor} asked for the smallest refactoring of these that lets tests past ${codeSpan(name)}.`,
    `The agent that was blocked on ${codeSpan(blocked.path)} said:\n${codeBlock(blocked.reason)}`,
    others.length > 0 &&
      `It also holds up ${listOf(others.slice(0, MAX_LISTED))}${others.length > MAX_LISTED ? " and more" : ""}.`,
  );
}

/** Clears the blocker that a merged refactoring was asked for, and queues the files that still wait for tests. */
export async function clearRefactored(tx: Transaction, merged: PullRequest): Promise<void> {
  const { id: pullRequestId, repositoryId, campaign, baseBranch, paths } = merged;
  if (campaign !== UNBLOCK_CAMPAIGN) return;
  await lock(tx, `claims:${repositoryId}`);
  const refactoring = await tx.refactoring.findFirst({
    // The seam has reached the waiting files only if it was merged into their branch.
    where: { run: { pullRequestId }, blocker: { clearedAt: null, repository: { defaultBranch: baseBranch } } },
    include: { blocker: { include: { files: { orderBy: { path: "asc" } } } }, run: true },
  });
  if (!refactoring) return;

  const { blocker, run } = refactoring;
  const round = await tx.round.findFirst({ where: { runId: run.id, number: run.deliveredRound ?? 0 } });
  const verification = await tx.verification.findFirst({
    where: { run: { pullRequestId }, head: { in: merged.ourHeads }, outcome: "passed" },
    orderBy: { id: "desc" },
  });
  const evidence = verification?.evidence as Evidence | undefined;
  const note = paragraphs(
    `Pull request #${merged.number} added a seam in ${listOf(evidence?.refactoring?.files ?? paths)}.`,
    evidence && `${listOf(evidence.testFiles)} shows how a test uses it.`,
    round?.summary && `Its agent said: ${abridge(round.summary, 2000)}`,
  );
  const actor = "Coverloop";
  await markCleared(tx, blocker, note, actor);
  const waiting = blocker.files.filter((file) => file.path !== paths[0] || file.campaign !== DEFAULT_CAMPAIGN);
  await queueAnswered(tx, { repositoryId, actor }, waiting);
}
