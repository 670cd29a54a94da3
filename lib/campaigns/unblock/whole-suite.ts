import { hasTestCode } from "@/lib/coverage/measure";
import { CoverloopError } from "@/lib/platform/errors";
import type { RunResult } from "@/lib/toolchains/test-runner";
import { outage } from "@/lib/verification/proof/request";
import { didNotCompile, ranNothing, wasKilled } from "@/lib/verification/proof/run-result";
import { Suite } from "@/lib/verification/proof/suite";
import { type Commands, describeFailure } from "@/lib/workspace/commands";
import { everySuite } from "../declared-commands";

export interface SuiteResults {
  /** The test commands that ran tests and passed. */
  passed: string[];
  /** The build or the test run that ended it. */
  failed?: RunResult;
}

/** Builds the commit, and runs the tests of every module. */
export async function runWholeSuite(own: Commands, commit: string): Promise<SuiteResults> {
  const passed: string[] = [];
  for (const commands of await everySuite(own, commit, await own.workspace.git.trackedFiles(commit))) {
    const suite = new Suite(commands);
    await suite.checkout(commit);
    // Most runners fail when there is nothing to run.
    const hasTests = commands.line("test") !== undefined && (await hasTestCode(commands, commit));
    const run = (): Promise<RunResult | null> =>
      hasTests ? suite.run({ command: "test", files: [] }) : suite.command("build", []);
    let result = await run();
    // An old test that is flaky is not this change's fault.
    if (result && !result.passed && !result.timedOut && !didNotCompile(result)) result = await run();
    if (result && wasKilled(result)) throw outage(describeFailure(result));
    if (result && !result.passed) return { passed, failed: result };
    if (result && hasTests && !ranNothing(result)) passed.push(result.command);
  }
  return { passed };
}

/** Throws unless the suite passes before any change. A red one cannot show that a refactoring broke nothing. */
export async function requireGreenSuite(commands: Commands, base: string, fix: string): Promise<void> {
  const { passed, failed } = await runWholeSuite(commands, base);
  if (failed) {
    const cause = "The whole suite does not pass on the base branch, so it cannot prove a refactoring.";
    throw new CoverloopError("setup", `${cause}\n${describeFailure(failed)}`, fix);
  }
  if (passed.length === 0 && (await hasTestCode(commands, base))) {
    throw new CoverloopError(
      "setup",
      "The test command runs no test when it is given no files, so it cannot prove a refactoring.",
      "Make commands.test in .coverloop.yml run the whole suite when {tests} and {suites} are empty.",
    );
  }
}
