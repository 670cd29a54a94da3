import type { RunResult } from "@/lib/toolchains/test-runner";
import { describeFailure } from "@/lib/workspace/commands";
import type { Proof } from "../proof/proof";
import { refusal } from "../proof/request";
import { casesOf, didNotCompile } from "../proof/run-result";
import type { Failure } from "../verdict";

const TRIES = 6;
/** Stands for a failure that the runner puts down to no case. */
const UNNAMED = "";

/** Refuses a change after which another case in these files always fails. One that is flaky or red anyway is let be. */
export async function checkOtherCases(proof: Proof, files: string[]): Promise<Failure[]> {
  const { suite, base, head } = proof;
  const after = files.length > 0 ? await alwaysFailing(proof, files) : undefined;
  if (!after) return [];
  await suite.checkout(base);
  const before = await alwaysFailing(proof, files);
  await suite.checkout(head);
  const isCompileError = didNotCompile(after.result) && !(before && didNotCompile(before.result));
  if (!isCompileError && after.names.every((name) => before?.names.includes(name))) return [];
  const message = `Tests that pass without this change fail with it.\n${describeFailure(after.result)}`;
  return [refusal(isCompileError ? "build" : "tests-fail", message)];
}

async function alwaysFailing(
  { suite }: Proof,
  files: string[],
): Promise<{ names: string[]; result: RunResult } | undefined> {
  let names: string[] | undefined;
  for (let turn = 1; ; turn++) {
    const result = await suite.run({ command: "test", files });
    if (result.passed) return undefined;
    const named = casesOf(result)?.flatMap(({ name, status }) => (status === "failed" ? name : [])) ?? [];
    const failed = named.length === 0 || result.tests?.errors.length ? [...named, UNNAMED] : named;
    names = failed.filter((name) => names?.includes(name) ?? true);
    if (names.length === 0) return undefined;
    if (turn === TRIES || result.timedOut || didNotCompile(result)) return { names, result };
  }
}
