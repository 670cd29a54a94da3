import { z } from "zod";
import { languageOf } from "@/lib/languages";
import { db, type Repository, type Transaction } from "@/lib/platform/database";
import { CoverloopError } from "@/lib/platform/errors";
import { plural } from "@/lib/platform/text";
import type { Settings } from "@/lib/settings/settings";
import { loadSettings, loadVersionedSettings } from "@/lib/settings/settings-store";
import { candidatesAmong } from "../campaigns/campaigns";
import { checkAgentCanStart, refuseDryRun, refuseGenerated, refuseNoAgent, whyRunsWait } from "../operations/obstacles";
import { ActionOutcome, outcomeOf, queuedUnless } from "../operations/outcome";
import { queueWriteRun } from "../runs/runs";
import { liftCooldown } from "./cooldowns";
import {
  auditedIn,
  describeSkipped,
  type FileChanges,
  type FileOutcome,
  type FileRequest,
  fileOutcome,
  NO_CANDIDATE,
  nameFiles,
  UNKNOWN,
} from "./file-outcome";

/** Each requeued file costs an agent's run, whatever the backfill's limits. */
export const MAX_REQUEUED = 50;

/** Ends each file's cooldown and starts a run on it now, ahead of the backfill's. */
export async function requeueFiles(request: FileRequest): Promise<FileOutcome> {
  const { repositoryId, paths } = request;
  if (paths.length > MAX_REQUEUED) {
    throw new CoverloopError(
      "bad-input",
      `Each requeued file starts an agent, so at most ${MAX_REQUEUED} go at once, not ${paths.length}.`,
      "Choose fewer, or lift their cooldowns and leave them to the backfill.",
    );
  }
  const repository = await db().repository.findUniqueOrThrow({ where: { id: repositoryId } });
  const settings = await loadSettings(repositoryId);
  checkAgentCanStart(repository, settings);
  refuseDryRun(repository, settings);
  const changes = await db().$transaction((tx) => queueRuns(tx, repository, request));
  if (changes.changed.length === 0) return fileOutcome("Requeued", changes);
  const obstacle = await whyRunsWait(repository, settings);
  return { ...changes, ...queuedUnless(obstacle, `Requeued ${nameFiles(changes.changed)}`, describeSkipped(changes)) };
}

export const ResolutionOutcome = ActionOutcome.extend({
  requeued: z.int().describe("Files that got a run. The rest are left to the backfill."),
});
export type ResolutionOutcome = z.infer<typeof ResolutionOutcome>;

interface WaitingFile {
  campaign: string;
  path: string;
}

/**
 * Requeues the files that waited for a person's answer. The answer cannot be given twice, so the runs are queued even
 * during a pause or a halt, and start when that ends. `answered` is a clause such as "Cleared the blocker".
 */
export async function requeueAnswered(
  request: Pick<FileRequest, "repositoryId" | "actor">,
  files: WaitingFile[],
  answered: string,
): Promise<ResolutionOutcome> {
  const { repositoryId } = request;
  const { refusal, ...all } = await db().$transaction((tx) => queueAnswered(tx, request, files));
  if (refusal) return { requeued: 0, ...outcomeOf("held-up", `${answered}, but requeued nothing.`, refusal) };

  const later = files.length - MAX_REQUEUED;
  const rest = later > 0 && `Left ${plural(later, "more file")} to the backfill.`;
  const requeued = all.changed.length;
  if (requeued === 0)
    return { requeued, ...outcomeOf("done", `${answered}, and requeued nothing.`, describeSkipped(all), rest) };
  const repository = await db().repository.findUniqueOrThrow({ where: { id: repositoryId } });
  const obstacle = await whyRunsWait(repository, await loadSettings(repositoryId));
  const clause = `${answered} and requeued ${nameFiles(all.changed)}`;
  return { requeued, ...queuedUnless(obstacle, clause, describeSkipped(all), rest) };
}

/** Queues runs for as many of the files as go at once. With a `refusal`, it has queued none. */
export async function queueAnswered(
  tx: Transaction,
  { repositoryId, actor }: Pick<FileRequest, "repositoryId" | "actor">,
  files: WaitingFile[],
): Promise<FileChanges & { refusal?: string }> {
  const repository = await tx.repository.findUniqueOrThrow({ where: { id: repositoryId } });
  const all: FileChanges = { changed: [], skipped: [] };
  const refusal = whyNoRunIsQueued(repository, (await loadVersionedSettings(repositoryId, tx)).settings);
  if (refusal) return { ...all, refusal };

  const now = files.slice(0, MAX_REQUEUED);
  for (const campaign of new Set(now.map((file) => file.campaign))) {
    const paths = now.filter((file) => file.campaign === campaign).map(({ path }) => path);
    const { changed, skipped } = await queueRuns(tx, repository, { repositoryId, campaign, paths, actor });
    all.changed.push(...changed);
    all.skipped.push(...skipped);
  }
  return all;
}

function whyNoRunIsQueued(repository: Repository, settings: Settings): string | undefined {
  try {
    refuseGenerated(repository);
    refuseNoAgent(settings);
    refuseDryRun(repository, settings);
  } catch (error) {
    if (error instanceof CoverloopError) return error.message;
    throw error;
  }
}

function queueRuns(tx: Transaction, repository: Repository, request: FileRequest): Promise<FileChanges> {
  const { campaign, paths, actor } = request;
  return auditedIn(tx, request, "requeued", "", async () => {
    const changes: FileChanges = { changed: [], skipped: [] };
    const run = { campaign, baseBranch: repository.defaultBranch, brief: `It was requeued by ${actor}.` };
    for (const path of paths) {
      const refusal = await whyNotWritable(tx, request, path);
      if (!refusal && (await queueWriteRun(tx, repository, { ...run, paths: [path] }, -1))) changes.changed.push(path);
      else changes.skipped.push({ path, reason: refusal ?? "It has a run or an open pull request already." });
    }
    await liftCooldown(tx, { ...request, paths: changes.changed });
    return changes;
  });
}

/**
 * Says why no run can start on the file. A person may overrule the selector's ranking, but may not start a run that
 * cannot pass.
 */
async function whyNotWritable(tx: Transaction, request: FileRequest, path: string): Promise<string | undefined> {
  const { repositoryId, campaign } = request;
  if (await tx.exclusion.count({ where: { repositoryId, campaign, path } }))
    return "It is excluded. An admin can include it again.";
  const candidates = await candidatesAmong(tx, { ...request, paths: [path] });
  if (candidates) return candidates.length > 0 ? undefined : NO_CANDIDATE;
  const file = await tx.sourceFile.findFirst({ where: { repositoryId, path, tracked: true } });
  if (!file) return UNKNOWN;
  if (["test", "generated", "vendored"].includes(file.layer)) return `It is ${file.layer} code.`;
  if (!languageOf(file.path)) return "Coverloop writes no tests in its language.";
}
