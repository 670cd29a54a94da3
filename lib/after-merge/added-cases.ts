import parseDiff from "parse-diff";
import { languageOf } from "@/lib/languages";
import { casesOf, printFilesAt } from "@/lib/languages/find-cases";
import { IN_ONE_CHANGE, matchCases, SAME_PLACE } from "@/lib/languages/match-cases";
import { type PrintedCase, printCases } from "@/lib/languages/printed-cases";
import type { PullRequest } from "@/lib/platform/database";
import type { AddedCase } from "@/lib/records/after-merge/following";
import { lastPass } from "@/lib/records/runs/verifications";
import type { Git } from "@/lib/workspace/git";
import { textsOf } from "@/lib/workspace/texts";

/**
 * The cases that Coverloop added in a pull request. They are read from its stored diff, because after a squash or a
 * rebase its commits are on no branch, and another worker may never have had them.
 */
export async function addedCases(git: Git, pullRequest: PullRequest): Promise<AddedCase[]> {
  const files = parseDiff(pullRequest.diff).filter((file) => languageOf(pathOf(file)));
  const texts = await textsOf(git, files.flatMap(blobsOf));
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
  return (pullRequest.ownership === "theirs" ? await oursAmong(git, pullRequest, added) : added).map(
    ({ path, suites, name, fingerprint, code }) => ({
      path,
      suites,
      name,
      fingerprint,
      lines: code.split("\n").length,
    }),
  );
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
async function oursAmong(git: Git, pullRequest: PullRequest, added: PrintedCase[]): Promise<PrintedCase[]> {
  const ourHead = await git.commitOf(pullRequest.ourHeads.at(-1) ?? "");
  if (ourHead) {
    const paths = added.map(({ path }) => path);
    return [...matchCases(added, casesOf(await printFilesAt(git, ourHead, paths)), [SAME_PLACE]).keys()];
  }
  const proven = (await lastPass(pullRequest))?.evidence.behaviours?.map(({ name }) => name);
  return added.filter(({ suites, name }) => proven?.includes([...suites, name].join(" › ")) ?? true);
}
