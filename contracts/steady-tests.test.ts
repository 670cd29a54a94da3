import { execa } from "execa";
import { beforeAll, expect, it } from "vitest";
import { packagePath } from "@/lib/platform/paths";
import { temporaryFolder } from "@/tests/support/folders";
import { gitRepository } from "@/tests/support/git";
import { coverageOfAnyLine, proveChange } from "@/tests/support/proof";
import { fromCondaForge } from "./conda-forge";

const VITEST = {
  setup: `ln -s ${packagePath("node_modules")} node_modules`,
  test: "node_modules/.bin/vitest run --globals {tests}",
};
const JEST = {
  setup: "npm install --no-save --ignore-scripts --prefer-offline --no-audit jest@29.7.0",
  test: "node_modules/.bin/jest {tests}",
};
const MOCHA = {
  setup: "npm install --no-save --ignore-scripts --prefer-offline --no-audit mocha@11.8.0",
  test: "node_modules/.bin/mocha {tests}",
};
const SECOND_ATTEMPT = 'let attempts = 0;\nit("passes", () => expect(++attempts).toBe(2));';
const IN_ORDER = `let count = 0;\n${[1, 2, 3, 4].map((n) => `it("is number ${n}", () => expect(++count).toBe(${n}));`).join("\n")}`;
const verification = { level: "tests", repeats: 4 };

it.each([
  [
    "a retry in Vitest's config",
    VITEST,
    { "vitest.config.mjs": "export default { test: { retry: 2 } };" },
    SECOND_ATTEMPT,
    "exited with status 1",
  ],
  [
    "a retry in Mocha's config",
    MOCHA,
    { ".mocharc.json": '{ "retries": 2 }' },
    'let attempts = 0;\nit("passes", () => require("node:assert").equal(++attempts, 2));',
    "1 == 2",
  ],
  ["Vitest's cases that need their order", VITEST, {}, IN_ORDER, "fail in another order"],
  [
    "a retry in Jest's set-up",
    JEST,
    { "package.json": '{ "jest": { "setupFilesAfterEnv": ["./set-up.js"] } }', "set-up.js": "jest.retryTimes(2);" },
    SECOND_ATTEMPT,
    "passed only on a retry",
  ],
  [
    "a case of Jest's that holds only this year",
    JEST,
    {},
    `it("is now", () => expect(Date.now()).toBeLessThan(${Date.now() + 2e10}));`,
    "fail with the clock at",
  ],
])("refuses %s", async (_, commands, files, test, message) => {
  const app = gitRepository({ "package.json": "{}", "a.js": "", ...files });

  const { failures } = await proveChange(app, { "a.test.js": test }, { source: "a.js", commands, verification });

  expect(failures).toMatchObject([{ message: expect.stringContaining(message) }]);
});

let pytest = "";
beforeAll(async () => {
  pytest = `${await fromCondaForge("python", "python=3.12", "pytest=9.1.1", "pytest-cov")} -m pytest {tests}`;
});

it("turns off the retries that pytest's config asks for", async () => {
  const python = await fromCondaForge("python", "python=3.12", "pytest=9.1.1", "pytest-rerunfailures");
  const files = { "a.py": "", "pytest.ini": "[pytest]\naddopts = --reruns 2\n" };
  const tests = {
    "test_a.py": "attempts = []\n\ndef test_passes():\n    attempts.append(0)\n    assert len(attempts) == 2\n",
  };
  const commands = { test: `${python} -m pytest {tests}` };

  const { failures } = await proveChange(gitRepository(files), tests, { source: "a.py", commands, verification });

  expect((await execa({ cwd: temporaryFolder({ ...files, ...tests }) })`${python} -m pytest`).stdout).toContain(
    "1 rerun",
  );
  expect(failures).toMatchObject([{ code: "tests-fail", message: expect.stringContaining("assert 1 == 2") }]);
});

it("refuses pytest's cases that need their order", async () => {
  const test = `seen = []\n${[1, 2, 3, 4].map((n) => `def test_${n}():\n    seen.append(0)\n    assert len(seen) == ${n}\n`).join("")}`;

  const { failures } = await proveChange(
    gitRepository({ "a.py": "" }),
    { "test_a.py": test },
    { source: "a.py", commands: { test: pytest }, verification },
  );

  expect(failures).toMatchObject([{ path: "test_a.py", message: expect.stringContaining("fail in another order") }]);
});

it("gives a command with which a case that relies on the order of a set fails every time", async () => {
  const python = pytest.split(" ")[0];
  const orderUnder = (seed) => execa({ env: { PYTHONHASHSEED: seed } })`${python} -c ${"print(list(set('abcdefgh')))"}`;
  const test = `def test_order():\n    assert list(set("abcdefgh")) != ${(await orderUnder("2")).stdout}\n`;

  const { failures } = await proveChange(
    gitRepository({ "a.py": "" }),
    { "test_a.py": test },
    { source: "a.py", commands: { test: pytest }, verification },
  );

  expect(failures).toMatchObject([{ message: expect.stringContaining("fail with the hash seed 2") }]);
  const command = failures[0].message.match(/^export .*/m)[0];
  const again = await execa(command, { shell: true, reject: false, cwd: temporaryFolder({ "test_a.py": test }) });
  expect(again.stdout).toContain("1 failed");
});

it.each([
  ["date.today().year", "fail with the clock at"],
  ["time.localtime().tm_year", "fail with the clock at"],
  // All the ways to ask for the time agree, and give the usual types.
  ["abs(datetime.now().timestamp() - time.time()) + 1e9 * (type(datetime.now()) is not datetime)", undefined],
])("moves Python's clock under %s", async (value, message) => {
  const test = `import logging, time\nfrom datetime import date, datetime\n
def test_now():
    assert logging.Formatter("%(asctime)s").format(logging.makeLogRecord({}))
    assert ${value} <= ${new Date().getUTCFullYear() + 1}\n`;

  const { failures } = await proveChange(
    gitRepository({ "a.py": "" }),
    { "test_a.py": test },
    { source: "a.py", commands: { test: pytest }, verification },
  );

  expect(failures).toMatchObject(message ? [{ message: expect.stringContaining(message) }] : []);
});

it("leaves a Python source in Latin-1 intact around its faults", async () => {
  const source = '# coding: latin-1\nDRINK = "café"\n\n\ndef order(seen):\n    seen.append(DRINK)\n    return DRINK\n';
  const app = gitRepository({ ".gitignore": "lcov.info\n", "menu.py": Buffer.from(source, "latin1") });
  const test = 'from menu import order\n\n\ndef test_order():\n    assert order([]) == "café"\n';

  const { evidence } = await proveChange(
    app,
    { "test_menu.py": test },
    { source: "menu.py", commands: { test: pytest, coverage: coverageOfAnyLine("menu.py") } },
  );

  expect(evidence.mutants.filter(({ outcome }) => outcome !== "killed")).toMatchObject([
    { original: "seen.append(DRINK)", mutated: "pass" },
    { original: "seen.append(DRINK)", mutated: "seen.append(None)" },
  ]);
});

it("lets no bytecode hide a fault, though Python never compares it with its source", async () => {
  const app = gitRepository({
    ".gitignore": "lcov.info\n__pycache__\n",
    "count.py": "def next_of(n):\n    return n + 1\n",
  });
  const test = "from count import next_of\n\n\ndef test_next():\n    assert next_of(1) == 2\n";
  const python = pytest.split(" ")[0];
  const commands = {
    setup: `${python} -m compileall --invalidation-mode unchecked-hash count.py`,
    test: pytest,
    coverage: coverageOfAnyLine("count.py"),
  };

  const { evidence } = await proveChange(app, { "test_count.py": test }, { source: "count.py", commands });

  expect(new Set(evidence.mutants.map(({ outcome }) => outcome))).toEqual(new Set(["killed"]));
});

it("gives no score to a suite that hangs on every fault", async () => {
  const app = gitRepository({ ".gitignore": "lcov.info\n", "a.js": "exports.next = (n) => n + 1;\n" });
  const test = `const { test } = require("node:test");
test("waits for 2", async () => {
  while (require("./a.js").next(1) !== 2) await require("node:timers/promises").setTimeout(1000);
});`;
  const commands = { coverage: coverageOfAnyLine("a.js") };

  const { outcome, failures, evidence } = await proveChange(app, { "a.test.js": test }, { source: "a.js", commands });

  expect([outcome, evidence.strength]).toEqual(["inconclusive", null]);
  expect(failures[0].message).toContain("All 2 faults ran out of time");
});
