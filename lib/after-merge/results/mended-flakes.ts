// A flake also ends with its case unchanged, as when a person mends a race in the source.
import type { Clone } from "@/lib/coverage/history/survey";
import { groupBy } from "@/lib/languages/code/code";
import { testCodeMatcher } from "@/lib/languages/test-files";
import { db, type Flake } from "@/lib/platform/database";
import { type FlakeChange, type FlakeWithCase, moveFlake, WITH_CASE } from "@/lib/records/after-merge/flake-work";
import { loadRecentCommits, type RecentCommit } from "@/lib/records/after-merge/tested-commits";
import { type FailedRow, hasPass } from "./outcomes";
import { Change } from "./what-changed";

export const PASSES_AFTER_CHANGE = 10;
/** The cause may also have lain in a library, in CI, or in a source that the test does not name. */
const PASSES_WITHOUT_CHANGE = 50;
/** A sender may test only a few of the commits, as in a nightly run. */
const SEARCHED_COMMITS = 10_000;

export function mended(reason: string): FlakeChange {
  return { stage: "stopped", reason, needsPerson: false, endedAt: new Date() };
}

/** Whether the case's source differs from the one with which it flaked. */
export async function hasOtherSource({ git, config }: Clone, flake: FlakeWithCase, commit: string): Promise<boolean> {
  if (!(await git.commitOf(flake.commit))) return false;
  const change = await Change.between(git, flake.commit, commit, testCodeMatcher(config.testPaths));
  return (await change.sourcesUnderTest(flake.case.path, flake.case.afterMerge.pullRequest.paths)).length > 0;
}

/** Ends the flakes whose cases keep passing on the default branch. Work that has begun on one takes its course first. */
export async function endMendedFlakes(repositoryId: string, clone: Clone): Promise<void> {
  const flakes = await db().flake.findMany({
    where: { repositoryId, endedAt: null, stage: { in: ["waiting", "stopped"] } },
    include: WITH_CASE,
  });
  if (flakes.length === 0) return;
  const line = await clone.git.run(["rev-list", "--first-parent", `--max-count=${SEARCHED_COMMITS}`, clone.tip]);
  const byCommit = groupBy(await loadRecentCommits(repositoryId), ({ commit }) => commit);
  const tested = line.split("\n").flatMap((commit) => byCommit.get(commit) ?? []);

  for (const flake of flakes) {
    const reason = await whyOver(clone, flake, passesInARow(flake, tested));
    if (reason) await db().$transaction((tx) => moveFlake(tx, flake, mended(reason)));
  }
}

/** The commits on which the case has passed since it last failed. They are newest first, as `tested` is. */
function passesInARow({ caseId, seenAt }: Flake, tested: RecentCommit[]): string[] {
  const failed = tested.find(({ failures }) => (failures as FailedRow[]).some((row) => row.caseId === caseId));
  const end = tested.findIndex(({ commit }) => commit === failed?.commit);
  const since = end < 0 ? tested : tested.slice(0, end);
  const passes = since.filter((each) => each.testedAt >= seenAt && hasPass(each, caseId));
  return [...new Set(passes.map(({ commit }) => commit))];
}

async function whyOver(clone: Clone, flake: FlakeWithCase, passes: string[]): Promise<string | undefined> {
  if (passes.length >= PASSES_WITHOUT_CHANGE)
    return `The case has passed on ${PASSES_WITHOUT_CHANGE} commits in a row, so it no longer counts as flaky.`;
  const first = passes[PASSES_AFTER_CHANGE - 1];
  if (!first || !(await hasOtherSource(clone, flake, first))) return undefined;
  return `The source under test has changed, and the case has since passed on ${PASSES_AFTER_CHANGE} commits in a row.`;
}
