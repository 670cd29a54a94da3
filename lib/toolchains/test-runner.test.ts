import { existsSync } from "node:fs";
import path from "node:path";
import { expect, it } from "vitest";
import { packagePath } from "@/lib/platform/paths";
import { RepositoryConfig } from "@/lib/settings/repository-config";
import { Commands } from "@/lib/workspace/commands";
import { Mirror } from "@/lib/workspace/mirror";
import { withWorkspace } from "@/lib/workspace/workspace";
import { temporaryFolder } from "@/tests/support/folders";
import { gitRepository } from "@/tests/support/git";
import { TestRunner } from "./test-runner";

const suiteFor = (runner) => `import { describe, it } from "${runner}";
describe("cart", () => {
  it("adds", () => {});
  it.skip("waits", () => {});
  it("pays", () => { throw new Error("no money"); });
});`;

/** Runs the test command once for each list of files. */
async function run(test, files, ...runs) {
  const { folder, git } = gitRepository(files);
  const mirror = new Mirror(temporaryFolder(), async () => ({ url: folder }));
  await mirror.fetch();
  const config = RepositoryConfig.parse({
    commands: { test, setup: `ln -s ${packagePath("node_modules")} node_modules` },
  });
  return withWorkspace(mirror, async (workspace) => {
    const ran = [];
    const trustedCommit = git("rev-parse", "HEAD");
    const onResult = ({ name, command }) => name === "test" && ran.push(command);
    const commands = new Commands(workspace, config, { trustedCommit, timeoutMs: 60_000, onResult });
    await commands.prepare(trustedCommit);
    const runner = new TestRunner(commands);
    const results = [];
    for (const tests of runs) results.push(await runner.run(tests));
    return { results, ran, leftReport: existsSync(path.join(workspace.root, ".coverloop-test-report")) };
  });
}

it.each([
  ["node:test", "node --test"],
  ["vitest", "node_modules/.bin/vitest run"],
])("reads each case's result from %s, and tells a broken file from a failed case", async (runner, command) => {
  const files = { "cart.test.mjs": suiteFor(runner), "broken.test.mjs": 'throw new Error("cannot load");' };

  const { results, leftReport } = await run(`${command} {tests}`, files, ["cart.test.mjs"], ["broken.test.mjs"]);

  const [cart, broken] = results;
  expect(cart).toMatchObject({ passed: false, command: `${command} cart.test.mjs`, tests: { ran: 2 } });
  expect(cart.tests.cases).toMatchObject([
    { file: "cart.test.mjs", name: "cart adds", status: "passed", durationMs: expect.any(Number) },
    { file: "cart.test.mjs", name: "cart waits", status: "skipped" },
    { file: "cart.test.mjs", name: "cart pays", status: "failed", message: expect.stringContaining("no money") },
  ]);
  expect(cart.output).toContain("no money");
  expect(broken.tests).toEqual({ ran: 0, cases: [], errors: [expect.any(String)] });
  expect(leftReport).toBe(false);
});

it("counts a passing file without node:test's own cases as one that ran", async () => {
  const { results } = await run("node --test {tests}", { "tape.test.mjs": "" }, ["tape.test.mjs"]);

  expect(results[0].tests.ran).toBe(1);
});

it("stops asking for a report when the runner refuses the options", async () => {
  // The script `old.mjs` stands in for a version of the runner that does not know them.
  const command = "node old.mjs --test";
  const files = { "old.mjs": "process.exit(process.argv.length > 3 ? 9 : 0);" };

  const { results, ran } = await run(command, files, [], []);

  expect(results.map(({ passed }) => passed)).toEqual([true, true]);
  expect(ran).toEqual([expect.stringContaining("--test-reporter"), command, command]);
});
