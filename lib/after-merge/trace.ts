// Finds where each merged case is after one step of the default branch.
import type { Forge } from "@/lib/forge/forge";
import { casesOf, findInOtherFiles, printFilesAt } from "@/lib/languages/find-cases";
import {
  IN_ANOTHER_FILE,
  IN_ONE_CHANGE,
  type KnownCase,
  matchCases,
  RENAMED,
  SAME_PLACE,
  UNTOUCHED,
} from "@/lib/languages/match-cases";
import type { PrintedCase } from "@/lib/languages/printed-cases";
import { db, type MergedCase } from "@/lib/platform/database";
import type { Git } from "@/lib/workspace/git";
import { type ChangedFile, type Commit, readVersions, type Versions } from "./history";
import { type Sighting, sight } from "./sighting";

/** Whose cases are followed: all of a repository's, or those of some of its pull requests. */
export interface Scope {
  repositoryId: string;
  pullRequestId?: { in: string[] };
}

export interface Walk {
  git: Git;
  forge: Forge;
  scope: Scope;
  isTestCode(path: string): boolean;
}

interface Comparison extends Versions {
  /** The stored cases whose code was there before, even if it was skipped. */
  pairs: { stored: MergedCase; was?: PrintedCase; now?: PrintedCase }[];
  /** The cases that run now and did not before. */
  fresh: PrintedCase[];
}

/** It parses the files that hold merged cases, and new test files. It reads the rest only if a case has changed. */
export async function trace({ git, scope, isTestCode }: Walk, { id, files }: Commit): Promise<Sighting[]> {
  if (files.length === 0) return [];
  const stored = await db().mergedCase.findMany({
    where: { ...scope, path: { in: files.map(({ path }) => path) } },
    orderBy: { id: "asc" },
  });
  const holdsCases = new Set(stored.map(({ path }) => path));
  const testFiles = files.filter(({ path }) => holdsCases.has(path) || isTestCode(path));
  const likely = testFiles.filter(({ path, oldId }) => holdsCases.has(path) || !oldId);

  let compared = await compare(git, likely, stored);
  const isIntact = compared.pairs.every(({ was, now }) => now && now.fingerprint === was?.fingerprint);
  if (!isIntact && likely.length < testFiles.length) compared = await compare(git, testFiles, stored);

  const sightings = compared.pairs.map(({ stored, ...versions }) => sight(stored, versions, compared.after));
  // A move can take two commits, of which the first makes a copy.
  const gone = sightings.filter(({ stored, now }) => !now && stored.state !== "removed").map(({ stored }) => stored);
  const copies = await findInOtherFiles(git, id, gone, [IN_ANOTHER_FILE]);
  for (const sighting of sightings) {
    const copy = copies.get(sighting.stored);
    if (copy && !compared.after.has(copy.path) && !(await isTwin(git, sighting.stored, copy))) sighting.now = copy;
  }
  return [...sightings, ...(await newcomers(scope, stored, compared))];
}

/** Short tests can be alike by chance. One that is older than the case, or is followed in its own right, is no copy of it. */
async function isTwin(git: Git, { repositoryId, arrivedIn }: MergedCase, other: PrintedCase): Promise<boolean> {
  const { path, suites, name } = other;
  const place = { repositoryId, path, suites: { equals: suites }, name };
  if (await db().mergedCase.count({ where: { ...place, state: { not: "removed" } } })) return true;
  const then = arrivedIn ? casesOf(await printFilesAt(git, arrivedIn, [path])) : [];
  return matchCases([other], then, [SAME_PLACE]).size > 0;
}

async function compare(git: Git, files: ChangedFile[], stored: MergedCase[]): Promise<Comparison> {
  const versions = await readVersions(git, files);
  const [before, after] = [casesOf(versions.before), casesOf(versions.after)];
  const present = stored.filter(({ state, isAwaited }) => state !== "removed" && !isAwaited);
  const removed = stored.filter(({ state }) => state === "removed");
  const skipped = before.filter(({ runs, isGarbled }) => !runs && !isGarbled);
  const was = new Map([
    ...matchCases(present, before, [UNTOUCHED, SAME_PLACE]),
    ...matchCases(removed, skipped, [SAME_PLACE]),
  ]);
  // Where the earlier file does not parse, a case's record stands for it.
  const unread = present.filter((each) => !was.has(each));
  const became = matchCases<KnownCase, PrintedCase>([...unread, ...before], after, IN_ONE_CHANGE);

  const pairs = [...was.keys(), ...unread].map((each) => ({
    stored: each,
    was: was.get(each),
    now: became.get(was.get(each) ?? each),
  }));
  const old = new Set([...pairs.map(({ now }) => now), ...before.map((each) => each.runs && became.get(each))]);
  return { ...versions, pairs, fresh: after.filter((each) => each.runs && !old.has(each)) };
}

/** The fresh cases that are ours: those that were awaited, and those that have come back. */
async function newcomers(scope: Scope, atPaths: MergedCase[], compared: Comparison): Promise<Sighting[]> {
  const { pairs, fresh, before, after } = compared;
  if (fresh.length === 0) return [];
  const withSameCode = await db().mergedCase.findMany({
    where: { ...scope, fingerprint: { in: fresh.map(({ fingerprint }) => fingerprint) } },
    orderBy: { id: "asc" },
  });
  const paired = new Set(pairs.map(({ stored }) => stored.id));
  const others = [...atPaths, ...withSameCode.filter(({ path }) => !before.has(path) && !after.has(path))].filter(
    ({ id }) => !paired.has(id),
  );
  const awaited = others.filter(({ isAwaited }) => isAwaited);
  const removed = others.filter(({ state }) => state === "removed").reverse();
  // In a file that is written anew, a case with an old name and other code is its writer's own.
  const inOldFiles = removed.filter(({ path }) => before.has(path));

  const found = new Map<MergedCase, PrintedCase>();
  for (const [candidates, ways] of [
    [awaited, [UNTOUCHED]],
    [removed, [UNTOUCHED]],
    [awaited, [IN_ANOTHER_FILE, RENAMED, SAME_PLACE]],
    [removed, [IN_ANOTHER_FILE]],
    [inOldFiles, [SAME_PLACE]],
  ] as const) {
    const taken = new Set(found.values());
    const [unfound, free] = [candidates.filter((each) => !found.has(each)), fresh.filter((each) => !taken.has(each))];
    for (const [stored, now] of matchCases(unfound, free, [...ways])) found.set(stored, now);
  }
  return [...found].map(([stored, now]) => ({ stored, now }));
}
