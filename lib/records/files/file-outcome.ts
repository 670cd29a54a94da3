import { z } from "zod";
import { db, lock, type Transaction } from "@/lib/platform/database";
import { paragraphs, plural } from "@/lib/platform/text";
import { candidatesAmong } from "../campaigns/campaigns";
import { audit } from "../operations/audit";
import { ActionOutcome, outcomeOf } from "../operations/outcome";
import type { CampaignFiles } from "./cooldowns";

export const FileOutcome = ActionOutcome.extend({
  changed: z.array(z.string()).describe("The paths that it was done to."),
  skipped: z.array(z.object({ path: z.string(), reason: z.string() })),
});
export type FileOutcome = z.infer<typeof FileOutcome>;
export type FileChanges = Pick<FileOutcome, "changed" | "skipped">;

export interface FileRequest extends CampaignFiles {
  actor: string;
}

export const UNKNOWN = "It is not in the coverage report.";
export const NO_CANDIDATE = "It is no candidate of this campaign.";

/** Does the work and writes one audit entry for it, with every path that it changed. */
export function audited<Result extends FileChanges>(
  request: FileRequest,
  action: string,
  detail: string,
  work: (tx: Transaction) => Promise<Result>,
): Promise<Result> {
  return db().$transaction((tx) => auditedIn(tx, request, action, detail, work));
}

/** The same, as part of a transaction that has begun. */
export async function auditedIn<Result extends FileChanges>(
  tx: Transaction,
  { repositoryId, actor }: FileRequest,
  action: string,
  detail: string,
  work: (tx: Transaction) => Promise<Result>,
): Promise<Result> {
  // The backfill ranks under this lock, so it sees all of the change or none.
  await lock(tx, `claims:${repositoryId}`);
  const result = await work(tx);
  const { changed } = result;
  const several = changed.length > 1;
  const subject = several ? plural(changed.length, "file") : changed[0];
  if (subject)
    await audit(tx, {
      repositoryId,
      actor,
      action,
      subject,
      detail: paragraphs(detail, several && changed.join("\n")),
    });
  return result;
}

/** Sorts the paths into those that are among `done`, and those that were skipped for the reason. */
export function changesOf(paths: string[], done: { path: string }[], reason: string): FileChanges {
  const changed = new Set(done.map(({ path }) => path));
  return {
    changed: paths.filter((path) => changed.has(path)),
    skipped: paths.filter((path) => !changed.has(path)).map((path) => ({ path, reason })),
  };
}

/** Skips the paths that the campaign does not know. */
export async function knownAmong(tx: Transaction, request: FileRequest): Promise<FileChanges> {
  const { repositoryId, paths } = request;
  const candidates = await candidatesAmong(tx, request);
  if (candidates) return changesOf(paths, candidates, NO_CANDIDATE);
  const known = await tx.$queryRaw<{ path: string }[]>`
    select path from "SourceFile" where "repositoryId" = ${repositoryId} and path = any(${paths})`;
  return changesOf(paths, known, UNKNOWN);
}

/** One file by its name, or several by their number. */
export function nameFiles(paths: string[]): string {
  const [first = ""] = paths;
  return paths.length === 1 ? first.slice(first.lastIndexOf("/") + 1) : plural(paths.length, "file");
}

/** One sentence for each reason why files were skipped. */
export function describeSkipped({ skipped }: FileChanges): string {
  const reasons = [...new Set(skipped.map(({ reason }) => reason))];
  const pathsFor = (reason: string): string[] =>
    skipped.filter((file) => file.reason === reason).map(({ path }) => path);
  return reasons.map((reason) => `Skipped ${nameFiles(pathsFor(reason))}: ${reason}`).join(" ");
}

/** `verb` is what was done to the files that changed, as in "Excluded". */
export function fileOutcome(verb: string, changes: FileChanges, ...notes: string[]): FileOutcome {
  const { changed } = changes;
  const said =
    changed.length > 0
      ? outcomeOf("done", `${verb} ${nameFiles(changed)}.`, ...notes, describeSkipped(changes))
      : outcomeOf("unchanged", "Nothing changed.", describeSkipped(changes) || "No file matches.");
  return { ...changes, ...said };
}
