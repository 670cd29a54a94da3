import path from "node:path";
import { isLoadedUnasked, isTestFile, testCodeMatcher } from "@/lib/languages/test-files";
import { codeSpan, paragraphs } from "@/lib/platform/text";
import { failedCases } from "@/lib/toolchains/results";
import { changedFiles } from "@/lib/workspace/changes";
import { describeFailure } from "@/lib/workspace/commands";
import type { Failure } from "../verdict";
import { isCoverageScoped } from "./coverage";
import { runTripped } from "./discovery";
import { oldTestFiles, relatedTestFiles } from "./old-tests";
import type { Proof } from "./proof";
import { outage, refusal } from "./request";
import { wasKilled } from "./run-result";

const LISTED_FILES = 10;
/** More files than this are not named on a command line: the whole suite runs. */
const MAX_NAMED_FILES = 200;

/** Refuses tests that change a tracked file, or leave one that git would add. */
export async function checkLeftovers(proof: Proof): Promise<Failure[]> {
  const { suite, commands, base, head, tests } = proof;
  const reports = commands.config.testResults?.replace(/\.\w+$/, "");
  const isReport = (file: string): boolean => reports !== undefined && file.startsWith(path.posix.normalize(reports));
  const left = (await suite.dirtyFiles()).filter((file) => !suite.builtFiles.has(file) && !isReport(file));
  if (left.length === 0) return [];

  // The command itself may leave them. Old tests show that, or else the new ones with each case stopped at its start.
  const [old] = await oldTestFiles(proof);
  await suite.checkout(old ? base : head, { afresh: true });
  await (old ? suite.run({ command: "test", files: [old] }) : runTripped(proof, tests.cases));
  // What a tool writes for each test file has another name for the old one, so their top folder counts.
  const placeOf = (file: string): string =>
    proof.tracked.some((each) => each.startsWith(topOf(file))) ? file : topOf(file);
  const usual = new Set((await suite.dirtyFiles()).map(placeOf));
  await suite.checkout(head, { afresh: true });

  const own = left.filter((file) => !usual.has(placeOf(file)));
  if (own.length === 0) return [];
  const message = paragraphs(
    `The new tests change or leave files in the repository: ${own.slice(0, LISTED_FILES).map(codeSpan).join(", ")}.`,
    "Write only to a temporary folder of the test's own.",
  );
  return [refusal("side-effects", message, { path: tests.files[0] })];
}

function topOf(file: string): string {
  return file.replace(/\/.*/s, "/");
}

/** Runs the old tests that the change could affect, together with the new ones. A coverage run of the whole suite does that too. */
export async function checkOldTests(proof: Proof): Promise<Failure[]> {
  const { suite, base, head, tests, onStep } = proof;
  const old = isCoverageScoped(proof) ? await affectedFiles(proof) : undefined;
  if (!old) return [];
  onStep("Running the old tests that could be affected, together with the new ones");
  const together = { command: "test", files: old.length > 0 ? [...tests.files, ...old] : [] } as const;
  let result = await suite.run(together);
  // An old test that is flaky is not this change's fault.
  if (!result.passed && !result.timedOut) result = await suite.run(together);
  if (result.passed) return [];
  if (wasKilled(result)) throw outage(describeFailure(result));

  await suite.checkout(base);
  const before = await suite.run({ command: "test", files: old });
  await suite.checkout(head);
  const failedBefore = new Set(failedCases(before.tests).map(({ name }) => name));
  const isNew = before.tests && failedCases(result.tests).some(({ name }) => !failedBefore.has(name));
  if (!before.passed && !isNew) return [];
  const cause = "The new tests pass alone, and so do the old ones without this change, but together they fail.";
  return [refusal("tests-fail", `${cause}\n${describeFailure(result)}`, { path: failedCases(result.tests)[0]?.file })];
}

/** The tests beside the new ones and those of the same sources. Empty for the whole suite, and undefined for none. */
async function affectedFiles(proof: Proof): Promise<string[] | undefined> {
  const { commands, base, head, tests, tracked } = proof;
  const isKept = new Set(tracked);
  const others = (await oldTestFiles(proof)).filter((file) => isKept.has(file) && !tests.files.includes(file));
  if (others.length === 0) return undefined;
  const isTestCode = testCodeMatcher(commands.config.testPaths);
  // Any test may use a helper, a fixture or a set-up file.
  const editsSharedCode = (await changedFiles(commands.workspace.git, base, head)).some(
    ({ path: file, status }) =>
      isTestCode(file) &&
      !isTestFile(file) &&
      !tests.files.includes(file) &&
      (status !== "added" || isLoadedUnasked(file)),
  );
  const folders = new Set(tests.files.map((file) => path.posix.dirname(file)));
  const related = await relatedTestFiles(proof);
  const affected = others.filter(
    (file) => editsSharedCode || folders.has(path.posix.dirname(file)) || related.includes(file),
  );
  if (affected.length === 0) return undefined;
  return affected.length > MAX_NAMED_FILES ? [] : affected;
}
