import { isTestFile, nearest } from "@/lib/languages/test-files";
import { failedCases } from "@/lib/toolchains/results";
import type { RunResult } from "@/lib/toolchains/test-runner";
import { brokenCommand, type CommandResult, describeFailure } from "@/lib/workspace/commands";
import type { Failure } from "../verdict";
import type { Proof } from "./proof";
import { outage, type ProofCode, refusal } from "./request";
import { didNotCompile, wasKilled } from "./run-result";

const SAMPLED_TESTS = 3;
const RETRY_ADVICE = "A case passed only on a retry, which does not count. To see it fail, remove its retries.\n";

/** Turns a failed command into a failure of the change. Throws if the command fails without the change too. */
export async function blame(proof: Proof, result: RunResult, code: ProofCode, preface = ""): Promise<Failure> {
  if (wasKilled(result) && result.name !== "test") throw outage(describeFailure(result));
  const failedToCompile = result.name !== "lint" && didNotCompile(result);
  const pointsAtChange = failedToCompile && proof.tests.files.some((file) => result.output.includes(`${file}:`));
  if (!pointsAtChange) await requireWorksOnBase(proof, result);
  // After a retry the command exits well, which alone would puzzle.
  const advice = result.exitCode === 0 && failedCases(result.tests).length > 0 ? RETRY_ADVICE : "";
  return refusal(failedToCompile ? "build" : code, `${preface}${advice}${describeFailure(result)}`);
}

/** One passing sample is enough: another may belong to a different runner, or have an old lint finding. */
async function requireWorksOnBase({ commands, suite, base, tests }: Proof, failed: CommandResult): Promise<void> {
  const { name } = failed;
  const oldTests = (await commands.workspace.git.trackedFiles(base)).filter(isTestFile);
  const samples = nearest(tests.files[0] ?? "", oldTests)
    .slice(0, SAMPLED_TESTS)
    .map((test) => [test]);
  const takesFiles = commands.line(name, tests.files) !== commands.line(name);
  // Most runners fail when there is nothing to run.
  if (samples.length === 0 && (name === "test" || takesFiles)) return;

  await suite.checkout(base);
  let result: CommandResult | null = null;
  for (const files of takesFiles ? samples : [[]]) {
    result = name === "test" ? await suite.run({ command: name, files }) : await suite.command(name, files);
    if (!result || result.passed) return;
  }
  if (result) throw brokenCommand(result);
}
