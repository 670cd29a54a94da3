import { expect, it } from "vitest";
import { measureCoverage } from "@/lib/coverage/measure";
import { parseRepositoryConfig } from "@/lib/settings/repository-config";
import { TestRunner } from "@/lib/toolchains/test-runner";
import { recipeFor } from "@/lib/workspace/modules";
import { useDatabase } from "../support/database";
import { gitRepository } from "../support/git";
import { localLoop } from "../support/loop";
import { withCommands } from "../support/sandbox";
import { CART, GOOD_TEST, SOURCE, TEST } from "../support/tiny-app";

useDatabase();

const CONFIG = `commands:
  setup: echo root >> setups.log
  lint: "false"
modules:
  - path: packages/*
    folder: packages/{module}
    commands:
      test: node --test {tests}
      coverage: node --test --experimental-test-coverage --test-reporter=lcov --test-reporter-destination=lcov.info test/*.test.mjs
    coverageReport: lcov.info
`;

/** It passes only in its own folder. */
const smokeTest = (name) => `import assert from "node:assert/strict";
import { test } from "node:test";
import "../${SOURCE}";

test("runs in ${name}", () => assert.ok(process.cwd().endsWith("/${name}")));
`;

function monorepo(files = {}) {
  return gitRepository({
    ".coverloop.yml": CONFIG,
    ".gitignore": "lcov.info\n*.log\n",
    [`packages/my cart/${SOURCE}`]: CART,
    "packages/my cart/test/smoke.test.mjs": smokeTest("my cart"),
    [`packages/till/${SOURCE}`]: "export const OPEN = true;\n",
    "packages/till/test/smoke.test.mjs": smokeTest("till"),
    ...files,
  });
}

const config = parseRepositoryConfig(CONFIG, "config");

it("gives a module with a folder only the top level's setup, and any other module all that it does not name", () => {
  const released = parseRepositoryConfig(
    "commands: {test: a, lint: b, coverage: c}\ncoverageReport: r\nmodules: [{path: app, commands: {coverage: d}}]",
    "config",
  );

  expect(recipeFor(config, "packages/till/a.js")).toEqual({
    commands: { setup: config.commands.setup, ...config.modules[0].commands },
    vars: { module: "till" },
    folder: "packages/till",
    setupFolder: "",
    coverageReport: "packages/till/lcov.info",
  });
  expect(recipeFor(released, "app/a.js")).toMatchObject({
    commands: { test: "a", lint: "b", coverage: "d" },
    folder: "",
    coverageReport: "r",
  });
});

it.each([
  ["{path: a, folder: a}", "modules.0.commands.test: a module with a folder needs a test command"],
  ["{path: a, folder: ../a, commands: {test: t}}", "modules.0.folder: expected a folder in the repository"],
  ["{path: a, folder: a, commands: {test: t, coverage: c}}", "modules.0.coverageReport: name the file"],
  ["{path: a}", "commands: expected the commands by name, with at least `test`"],
])("refuses the module %s", (module, cause) => {
  expect(() => parseRepositoryConfig(`modules: [${module}]`, "config")).toThrow(cause);
});

it("adds up the modules' reports, though their paths are alike and one module has no tests yet", async () => {
  const app = monorepo({ "packages/new/src/a.mjs": "export const a = 1;\n" });

  await withCommands(app, config, async (commands) => {
    const { files, unmatched } = await measureCoverage(commands, commands.workspace.commit, []);
    const test = await new TestRunner(commands.forSource("packages/till/a.mjs")).run([
      "packages/till/test/smoke.test.mjs",
    ]);

    expect(files.filter(({ path }) => path.endsWith(SOURCE))).toMatchObject([
      { path: `packages/my cart/${SOURCE}`, executableLines: 14 },
      { path: `packages/till/${SOURCE}`, executableLines: 1 },
    ]);
    expect(unmatched).toEqual([]);
    expect(test).toMatchObject({
      command: "(cd packages/till && node --test test/smoke.test.mjs)",
      tests: { cases: [{ file: "packages/till/test/smoke.test.mjs", status: "passed" }] },
    });
    expect((await commands.run("test", [], { line: "cat setups.log" })).output).toBe("root\n");
  });
});

it("runs a module's own setup once, in its folder", async () => {
  const own = (name) => ({ path: name, folder: name, commands: { setup: "pwd >> ../setups.log", test: "true" } });

  await withCommands(
    gitRepository({ "a/a.js": "", "b/b.js": "" }),
    { modules: [own("a"), own("b")] },
    async (commands) => {
      for (const file of ["a/a.js", "b/b.js", "a/a.js"])
        await commands.forSource(file).prepare(commands.workspace.commit);

      expect((await commands.run("test", [], { line: "cat setups.log" })).output).toMatch(/^\S+\/a\n\S+\/b\n$/);
    },
  );
});

it("proves a module's new tests in its folder, and merges them once its local CI is green", async () => {
  const loop = await localLoop({
    app: monorepo(),
    script: { write: [{ files: { [`packages/my cart/${TEST}`]: GOOD_TEST } }] },
    settings: { verification: { level: "full", repeats: 1 } },
  });

  await loop.backfill();

  expect((await loop.runs()).map(({ status, reason }) => reason ?? status)).toEqual(["succeeded"]);
  expect(loop.agent.calls("write")[0].prompt).toContain("packages/my cart`");
  await loop.review("approved");
  expect(await loop.pullRequest()).toMatchObject({ state: "merged", paths: [`packages/my cart/${SOURCE}`] });
});
