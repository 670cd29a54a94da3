import type { Clone } from "@/lib/coverage/history/survey";
import { findCases } from "@/lib/languages/find-cases";
import { testCodeMatcher } from "@/lib/languages/test-files";
import { db } from "@/lib/platform/database";
import { WITH_CASE } from "@/lib/records/after-merge/flake-work";
import type { NewFlake } from "@/lib/records/after-merge/new-flakes";
import { differsByJob, type Outcomes } from "./outcomes";
import { Change } from "./what-changed";

/** When the tests of more files than this fail and then pass on one commit, it was the machine that failed. */
const MAX_FLAKY_FILES = 5;

/** Why each case failed that has flaked. */
function flakyIn(outcomes: Outcomes): Map<number, string> {
  const flaky = outcomes.failures.filter(({ caseId, isFlaky }) => isFlaky && !differsByJob(outcomes, caseId));
  return new Map(flaky.map(({ caseId, message }) => [caseId, message]));
}

async function showsFaultOfMachine(outcomes: Outcomes): Promise<boolean> {
  const ids = [...flakyIn(outcomes).keys()];
  if (ids.length <= MAX_FLAKY_FILES) return false;
  const files = await db().mergedCase.groupBy({ by: "path", where: { id: { in: ids } } });
  return files.length > MAX_FLAKY_FILES;
}

/** The cases that looked flaky only until another job or another shard reported. */
export async function disprovedFlakes(before: Outcomes, after: Outcomes): Promise<number[]> {
  const ids = [...flakyIn(before).keys()];
  return (await showsFaultOfMachine(after)) ? ids : ids.filter((caseId) => differsByJob(after, caseId));
}

/** The flakes that the newest results on a commit have brought to light. */
export async function newFlakes(
  { git, tip, config }: Clone,
  commit: string,
  before: Outcomes,
  after: Outcomes,
): Promise<NewFlake[]> {
  const [known, flaky] = [flakyIn(before), flakyIn(after)];
  if ([...flaky.keys()].every((id) => known.has(id)) || (await showsFaultOfMachine(after))) return [];
  const all = await db().mergedCase.findMany({
    where: { id: { in: [...flaky.keys()] } },
    include: WITH_CASE.case.include,
    orderBy: { id: "asc" },
  });
  const cases = all.filter(({ id, state }) => !known.has(id) && state !== "removed");
  const [there, now] = [await findCases(git, commit, cases), await findCases(git, tip, cases)];
  const isTestCode = testCodeMatcher(config.testPaths);
  const change = await Change.between(git, commit, tip, isTestCode);
  const onBranch = await Change.between(git, (await git.ask(["merge-base", tip, commit])) ?? tip, commit, isTestCode);
  const flakes: NewFlake[] = [];
  for (const testCase of cases) {
    const [ran, current] = [there.get(testCase), now.get(testCase)];
    // An old branch may still have a flake that is mended, and a person's branch may have an edit that never merges.
    if (!ran || !current || (await change.touches(ran, current))) continue;
    // The race may lie in source that a person has not merged. After a squash, the tip has the branch's source too.
    if (change.hasAny(await onBranch.sourcesUnderTest(ran.path, testCase.afterMerge.pullRequest.paths))) continue;
    flakes.push({ testCase, commit, message: flaky.get(testCase.id) ?? "" });
  }
  return flakes;
}
