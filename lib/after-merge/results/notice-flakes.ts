import type { Clone } from "@/lib/coverage/history/survey";
import { findCases } from "@/lib/languages/find-cases";
import { testCodeMatcher } from "@/lib/languages/test-files";
import { db } from "@/lib/platform/database";
import type { NewFlake } from "@/lib/records/after-merge/new-flakes";
import type { Outcomes } from "./outcomes";
import { Change } from "./what-changed";

/** When the tests of more files than this fail and then pass on one commit, it was the machine that failed. */
const MAX_FLAKY_FILES = 5;

/** The flakes that the newest results on a commit have brought to light. */
export async function newFlakes(
  { git, tip, config }: Clone,
  commit: string,
  before: Outcomes,
  after: Outcomes,
): Promise<NewFlake[]> {
  const flakyIn = ({ failures }: Outcomes): Map<number, string> =>
    new Map(failures.filter(({ isFlaky }) => isFlaky).map(({ caseId, message }) => [caseId, message]));
  const [known, flaky] = [flakyIn(before), flakyIn(after)];
  if (flaky.size === known.size) return [];
  const all = await db().mergedCase.findMany({ where: { id: { in: [...flaky.keys()] } }, orderBy: { id: "asc" } });
  if (new Set(all.map(({ path }) => path)).size > MAX_FLAKY_FILES) return [];

  const cases = all.filter(({ id, state }) => !known.has(id) && state !== "removed");
  const [there, now] = [await findCases(git, commit, cases), await findCases(git, tip, cases)];
  const change = await Change.between(git, commit, tip, testCodeMatcher(config.testPaths));
  const flakes: NewFlake[] = [];
  for (const testCase of cases) {
    const [ran, current] = [there.get(testCase), now.get(testCase)];
    // An old branch may still have a flake that is mended, and a person's branch may have an edit that never merges.
    if (!ran || !current || (await change.touches(ran, current))) continue;
    flakes.push({ testCase, commit, message: flaky.get(testCase.id) ?? "" });
  }
  return flakes;
}
