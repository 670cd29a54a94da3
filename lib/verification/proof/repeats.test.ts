import { expect, it } from "vitest";
import { emptyEvidence } from "../verdict";
import { repeatRuns } from "./repeats";

/** A scripted runner, whose file fails under the given seeds at each commit. */
function proofWith(failingSeeds) {
  let commit = "head";
  const run = async ({ line = "" }) => {
    const passed = !failingSeeds[commit].includes(Number(line.match(/seed=(\d+)/)?.[1]));
    return {
      name: "test",
      command: line,
      passed,
      exitCode: passed ? 0 : 1,
      output: "",
      durationMs: 1,
      tests: { cases: [] },
    };
  };
  return {
    base: "base",
    head: "head",
    commands: {
      workspace: { git: { trackedFiles: async () => ["a.test.js"] } },
      reaches: () => true,
      line: () => "npx vitest run a.test.js",
      fromRoot: (_, line) => line,
    },
    suite: {
      code: [],
      run,
      checkout: async (wanted) => {
        commit = wanted;
      },
    },
    tests: { files: ["a.test.js"], cases: [] },
    evidence: { ...emptyEvidence("tests"), runs: { passed: 1, total: 1 } },
    settings: { verification: { repeats: 2 } },
    faultlessMs: 0,
    onStep() {},
  };
}

it.each([
  ["excuses an order if the file's old cases fail in some other", [4], []],
  ["refuses an order if the file's old cases pass in all", [], ["flaky"]],
])("%s", async (_, base, codes) => {
  expect((await repeatRuns(proofWith({ head: [1], base }))).map(({ code }) => code)).toEqual(codes);
});

it("turns retries off in the command that shows a failure again", async () => {
  const [{ message }] = await repeatRuns(proofWith({ head: [1], base: [] }));

  expect(message).toMatch(/To see it again:\n`+\n.*seed=1.*--retry=0/);
});
