import { readFileSync, symlinkSync } from "node:fs";
import path from "node:path";
import { Readable } from "node:stream";
import { execa } from "execa";
import { expect, it } from "vitest";
import { parse } from "yaml";
import { initialise } from "@/cli/init/initialise";
import { listTestCases } from "@/lib/languages/test-cases";
import { packagePath } from "@/lib/platform/paths";
import { observe } from "@/lib/test-results/observations";
import { readResults } from "@/lib/test-results/read-results";
import { temporaryFolder } from "@/tests/support/folders";
import { gitRepository } from "@/tests/support/git";
import { fromCondaForge } from "./conda-forge";

const MODULES = packagePath("contracts/npm-runners/node_modules");
const SUITE =
  'describe("cart", () => {\n  it("adds", () => {});\n  it("pays", () => { throw new Error("no money"); });\n});\n';
const AVA = 'import test from "ava";\ntest("adds", (t) => t.pass());\ntest("pays", (t) => t.fail("no money"));\n';
const PYTEST = 'def test_adds():\n    pass\n\ndef test_pays():\n    raise ValueError("no money")\n';
const UNITTEST = `import unittest

class CartTest(unittest.TestCase):
    def test_adds(self):
        pass

    def test_pays(self):
        self.fail("no money")
`;

const npm = (test, dependencies, file, text) => ({
  "package.json": JSON.stringify({
    scripts: { test },
    devDependencies: Object.fromEntries(dependencies.map((name) => [name, "*"])),
  }),
  "src/cart.js": "exports.total = 1;\n",
  [file]: text,
});
const python = (requirements, text) => ({
  "requirements.txt": requirements,
  "shop/__init__.py": "TOTAL = 1\n",
  "tests/test_cart.py": text,
});

let environment: Promise<string> | undefined;
async function withPython(folder) {
  environment ??= fromCondaForge("python", "python=3.12", "pytest=9.1.1", "pytest-cov");
  symlinkSync(path.join(await environment, "../.."), path.join(folder, ".venv"));
}
const withModules = (folder) => symlinkSync(MODULES, path.join(folder, "node_modules"));
const withBun = async () => path.dirname(await fromCondaForge("bun", "bun"));

it.each([
  [
    "Vitest",
    npm(
      "vitest",
      ["vitest", "@vitest/coverage-v8"],
      "test/cart.test.mjs",
      `import { describe, it } from "vitest";\n${SUITE}`,
    ),
    withModules,
  ],
  ["Jest", npm("jest", ["jest"], "test/cart.test.js", SUITE), withModules],
  ["Mocha", npm("mocha 'test/**/*.test.js'", ["mocha", "c8"], "test/unit/cart.test.js", SUITE), withModules],
  ["AVA", npm("ava", ["ava", "c8"], "test/cart.test.mjs", AVA), withModules],
  [
    "node:test",
    npm("node --test", [], "test/cart.test.mjs", `import { describe, it } from "node:test";\n${SUITE}`),
    withModules,
  ],
  ["Bun", npm("bun test", [], "test/cart.test.js", `import { describe, it } from "bun:test";\n${SUITE}`), withBun],
  ["pytest", python("pytest\n", PYTEST), withPython],
  ["unittest", python("", UNITTEST), withPython],
])("has %s write results in the workflow that init proposes, and fail with a log", async (runner, files, install) => {
  const { folder } = gitRepository(files);
  await initialise(folder);
  const { steps } = parse(readFileSync(path.join(folder, ".github/workflows/coverloop-test-results.yml"), "utf8")).jobs
    .tests;
  const programs = await install(folder);
  const env = {
    RUNNER_TEMP: temporaryFolder(),
    PATH: [programs ?? [], process.env.PATH].flat().join(":"),
    HOME: temporaryFolder(),
  };

  const { run } = steps.find(({ name }) => name === "Test");
  const { failed, all } = await execa("bash", ["-e", "-c", run], {
    cwd: folder,
    env,
    extendEnv: false,
    reject: false,
    all: true,
  });

  expect([failed, all]).toEqual([true, expect.stringContaining("pays")]);
  const [file, text] = Object.entries(files).at(-1);
  const cases = listTestCases(file, text).map((each, id) => ({ ...each, id, path: file }));
  const results = await readResults(Readable.from([readFileSync(path.join(env.RUNNER_TEMP, "test-report"))]));
  expect(observe(results.cases, cases).observations.toSorted((a, b) => a.caseId - b.caseId)).toMatchObject([
    { status: "passed" },
    // Bun's report has no messages.
    { status: "failed", failure: { message: expect.stringContaining(runner === "Bun" ? "" : "no money") } },
  ]);
});
