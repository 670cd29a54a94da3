import { decodeSource } from "@/lib/languages/faults/encoding";
import { fullName } from "@/lib/languages/test-source";
import { withoutCases } from "@/lib/languages/without-cases";
import type { Round } from "@/lib/platform/database";
import { recordBug } from "@/lib/records/blockers/suspected-bugs";
import { confirmDoubts } from "@/lib/verification/confirm-doubts";
import { describeDoubted } from "@/lib/verification/describe-evidence";
import { doubtedCode } from "@/lib/verification/doubted-code";
import { readTexts } from "@/lib/verification/guard/commit-files";
import type { NewCase } from "@/lib/verification/proof/new-tests";
import { wholeFiles } from "@/lib/verification/target";
import { describeFailures, type Failure } from "@/lib/verification/verdict";
import { binaryPatch, readableDiff, replaceFiles } from "@/lib/workspace/changes";
import { type BugReport, readReport } from "./reports";
import type { RunContext } from "./run-context";
import { type Taken, takeChange } from "./take-change";
import { inconclusive, requestFor } from "./verify";

export const FAILING_TEST_KEPT: Failure = {
  stage: "proof",
  code: "failing-test-kept",
  message:
    "Your suspected bug is reported, but Coverloop cannot tell which cases show it. Remove those, and keep the ones that pass.",
};

interface Reported {
  round: Round;
  /** The commit that the round's patch applies to. */
  start: string;
  commit: string;
  report: BugReport;
}

/**
 * Checks that a failing test shows the bug. If so, it records the bug and takes the failing tests out of the stored
 * round. If not, it returns the reasons.
 */
export async function takeBugReport(
  context: RunContext,
  { round, start, commit, report }: Reported,
): Promise<Failure[]> {
  const { run, repository, campaign, mirror, log } = context;
  const base = await mirror.git.mergeBase(context.base, commit);
  const request = await requestFor(context, base, commit);
  log.step("Checking that a test fails on the suspected bug");
  const shown = await campaign.showBug?.(request);
  if (shown?.outcome !== "shown") {
    const failures = shown?.failures ?? [];
    const detail = describeFailures(failures);
    if (shown?.outcome === "inconclusive") throw inconclusive(failures, detail);
    log.add({ kind: "problem", text: "Its test does not show the bug", detail });
    return failures;
  }

  const { cases, failure } = shown;
  const isNamed = ({ testCase }: NewCase): boolean =>
    report.tests.some((name) => name === testCase.name || name.replaceAll(" > ", " › ") === fullName(testCase));
  // Where nothing is run, a test can be taken to fail only if it is named, or is the only one.
  const failing = shown.failing ?? (cases.length === 1 ? cases : cases.filter(isNamed));
  const passing = cases.filter((each) => !failing.includes(each));
  const rest = passing.length === 0 ? { tree: start, refused: [] } : await without(context, failing, base, commit);
  const refused = failing.length === 0 ? [FAILING_TEST_KEPT] : rest.refused;
  const texts = await readTexts(mirror.git, base, run.paths);
  const target = request.target ?? wholeFiles(run.paths);
  const named = failure ? doubtedCode(target, texts, { lines: report.doubted, failing, passing }) : [];
  const doubted = await confirmDoubts(request, failing, named);

  await recordBug(
    repository,
    run,
    {
      ...{ round: round.number, summary: report.summary, failure, doubted },
      diff: await readableDiff(mirror.git, failing.length === 0 ? start : rest.tree, commit),
    },
    {
      patch: await binaryPatch(mirror.git, start, rest.tree),
      report: { equivalent: readReport(round.report).equivalent, recordedBug: report.summary, refused },
    },
  );
  const leftOut = describeDoubted(doubted);
  log.step("Reported a suspected bug", report.summary);
  if (leftOut) log.step(`Left out of the target, so that there are fewer faults to catch: ${leftOut}`);
  return [];
}

/** The commit's change without these cases, after the fix command. */
export async function without(context: RunContext, cases: NewCase[], base: string, commit: string): Promise<Taken> {
  const { mirror, commands } = context;
  const contents = new Map<string, Buffer | null>();
  for (const source of new Set(cases.map(({ source }) => source))) {
    const read = (from: string): Promise<Buffer> => mirror.git.bytes(["cat-file", "blob", `${from}:${source.path}`]);
    const text = withoutCases(source, new Set(cases.map(({ testCase }) => testCase)));
    const isNew = (await mirror.git.readFile(base, source.path)) === null;
    if (text !== null) contents.set(source.path, decodeSource(await read(commit)).encode(text));
    else contents.set(source.path, isNew ? null : await read(base));
  }
  await commands.prepare(base);
  await commands.workspace.layOver(await replaceFiles(mirror.git, commit, contents));
  return takeChange(context, base, base);
}
