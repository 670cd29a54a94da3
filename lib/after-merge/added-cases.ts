import parseDiff from "parse-diff";
import { languageOf } from "@/lib/languages";
import { casesOf, printFilesAt } from "@/lib/languages/find-cases";
import { IN_ONE_CHANGE, matchCases, SAME_PLACE } from "@/lib/languages/match-cases";
import { type PrintedCase, placeOf, printCases } from "@/lib/languages/printed-cases";
import type { PullRequest } from "@/lib/platform/database";
import type { AddedCase } from "@/lib/records/after-merge/following";
import { lastPass } from "@/lib/records/runs/verifications";
import type { Mirror } from "@/lib/workspace/mirror";
import { textsOf } from "@/lib/workspace/texts";

/** A case as it was merged, with the fingerprint that it had when Coverloop last pushed. */
type Delivered = [merged: PrintedCase, fingerprint: string];

/**
 * The cases that Coverloop added in a pull request. They are read from its stored diff, because after a squash or a
 * rebase its commits are on no branch, and another worker may never have had them.
 */
export async function addedCases(mirror: Mirror, pullRequest: PullRequest): Promise<AddedCase[]> {
  const files = parseDiff(pullRequest.diff).filter((file) => languageOf(pathOf(file)));
  const texts = await textsOf(mirror.git, files.flatMap(blobsOf));
  const [before, after]: [PrintedCase[], PrintedCase[]] = [[], []];
  for (const file of files) {
    const [oldText, newText] = blobsOf(file).map((blob) => texts.get(blob));
    // Without the old file, its hunks have to stand for it. For a new file, they are all of it.
    const was = oldText ?? sideOf(file.chunks, "add").join("\n");
    const is = newText ?? (oldText ? patched(oldText, file.chunks) : sideOf(file.chunks, "del").join("\n"));
    before.push(...(await printCases(pathOf(file), was)).cases);
    after.push(...(await printCases(pathOf(file), is)).cases);
  }
  const old = new Set(matchCases(before, after, IN_ONE_CHANGE).values());
  const added = after.filter((found) => found.runs && !old.has(found));
  const delivered =
    pullRequest.ownership === "theirs"
      ? await oursAmong(mirror, pullRequest, added)
      : added.map((found): Delivered => [found, found.fingerprint]);
  return delivered.map(([found, deliveredFingerprint]) => ({
    ...{ ...placeOf(found), fingerprint: found.fingerprint, deliveredFingerprint },
    state: found.fingerprint === deliveredFingerprint ? "kept" : "edited",
    lines: found.code.split("\n").length,
  }));
}

/** git escapes quotes, backslashes and control characters in a name, and the parser leaves that in. */
function pathOf({ deleted, from, to }: parseDiff.File): string {
  return ((deleted ? from : to) ?? "").replace(/\\["\\bfnrt]/g, (sequence) => JSON.parse(`"${sequence}"`));
}

/** The diff abbreviates their ids, so a commit may have come to begin with the same digits. */
function blobsOf({ index }: parseDiff.File): string[] {
  return index?.[0]?.split("..").map((id) => `${id}^{blob}`) ?? [];
}

function sideOf(chunks: parseDiff.Chunk[], without: "add" | "del"): string[] {
  return chunks
    .flatMap(({ changes }) => changes)
    .filter(({ type, content }) => type !== without && !content.startsWith("\\"))
    .map(({ content }) => content.slice(1));
}

function patched(text: string, chunks: parseDiff.Chunk[]): string {
  let lines = text.split("\n");
  for (const chunk of chunks.toReversed()) {
    const start = chunk.oldLines === 0 ? chunk.oldStart : chunk.oldStart - 1;
    lines = [...lines.slice(0, start), ...sideOf([chunk], "del"), ...lines.slice(start + chunk.oldLines)];
  }
  return lines.join("\n");
}

/** Leaves out the cases that a person pushed to the pull request, since those are theirs. */
async function oursAmong(mirror: Mirror, pullRequest: PullRequest, added: PrintedCase[]): Promise<Delivered[]> {
  const { git } = mirror;
  const ourHead = pullRequest.ourHeads.at(-1) ?? "";
  if (ourHead && !(await git.commitOf(ourHead))) await mirror.fetchIfThere(ourHead);
  if (await git.commitOf(ourHead)) {
    const paths = added.map(({ path }) => path);
    const ours = matchCases(added, casesOf(await printFilesAt(git, ourHead, paths)), [SAME_PLACE]);
    return Array.from(ours, ([found, { fingerprint }]) => [found, fingerprint]);
  }
  // Nothing shows that the person left a case as it was, so none may be changed unasked.
  const proven = (await lastPass(pullRequest))?.evidence.behaviours?.map(({ name }) => name);
  return added
    .filter(({ suites, name }) => proven?.includes([...suites, name].join(" › ")) ?? true)
    .map((found) => [found, "unknown"]);
}
