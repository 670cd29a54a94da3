import { casesOf, filesNaming, findCases, printFilesAt } from "@/lib/languages/find-cases";
import { asWritten } from "@/lib/languages/printed-cases";
import { isTestFile } from "@/lib/languages/test-files";
import { db } from "@/lib/platform/database";
import { CaseMatcher } from "@/lib/test-results/case-matcher";
import type { Observation } from "@/lib/test-results/observations";
import type { Content } from "@/lib/test-results/receive";
import type { Git } from "@/lib/workspace/git";

/**
 * Leaves out each failed case whose result may be another test's. The web process matched it by name alone. Only the
 * commit shows whether it has the case at all, and whether a person's test answers to the same name.
 */
export async function withoutDoubtfulFailures(
  git: Git,
  commit: string,
  { observations, folder }: Content,
): Promise<Observation[]> {
  const failed = observations.filter(({ failure }) => failure);
  if (failed.length === 0) return observations;
  const cases = await db().mergedCase.findMany({
    where: { id: { in: [...new Set(failed.map(({ caseId }) => caseId))] } },
  });
  const found = new Map(
    [...(await findCases(git, commit, cases))]
      // Under a removed case's name, a person may have written a test of their own.
      .filter(([known, there]) => known.state !== "removed" || known.fingerprint === there.fingerprint)
      .map(([{ id }, there]) => [id, there]),
  );
  const paths = new Set([
    ...[...found.values()].map(({ path }) => path),
    ...(await filesNaming(git, commit, cases)).filter(isTestFile),
  ]);
  // A common name stands in many files, and parsing is slow.
  const suites = [...new Set([...found.values()].map((there) => asWritten(there.suites[0] ?? "")))];
  const files = await printFilesAt(git, commit, [...paths], (text) => suites.some((suite) => text.includes(suite)));
  const matcher = new CaseMatcher(casesOf(files), folder);

  const isOurs = ({ caseId, failure = { name: "", message: "" } }: Observation): boolean => {
    const [match, ...others] = matcher.match(failure);
    const ours = found.get(caseId);
    return !!ours && others.length === 0 && match?.testCase.path === ours.path && match.testCase.line === ours.line;
  };
  const doubtful = new Set(failed.filter((each) => !isOurs(each)).map(({ caseId }) => caseId));
  return observations.filter(({ caseId }) => !doubtful.has(caseId));
}
