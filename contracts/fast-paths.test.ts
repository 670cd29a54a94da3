import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import path from "node:path";
import { describe, expect, it } from "vitest";
import { applyFault } from "@/lib/languages/faults/fault";
import { findFaults } from "@/lib/languages/faults/find-faults";
import { packagePath } from "@/lib/platform/paths";
import { isCaught } from "@/lib/verification/verdict";
import { temporaryFolder } from "@/tests/support/folders";
import { gitRepository } from "@/tests/support/git";
import { coverageOfAnyLine, proveChange } from "@/tests/support/proof";
import { fromCondaForge } from "./conda-forge";

// The sources hold what a warm runner could get wrong: values made while a module loads, a cache that one case fills
// and another reads, a loop that a fault makes endless, and a case that leaves a mess behind when it fails.

const JAVASCRIPT = `const LIMIT = 3
const cache = new Map()

function rate(name) {
  if (!cache.has(name)) cache.set(name, name.trim().length)
  return cache.get(name)
}

function steps(n) {
  let count = 0
  while (n > LIMIT) {
    n -= 1
    count++
  }
  return count
}

const nameOf = (user) => user?.name ?? "nobody"

module.exports = { rate, steps, nameOf }
`;

const javaScriptTests = (imports) => `${imports}
const assert = require("node:assert/strict");
const { nameOf, rate, steps } = require("../src/rates.js");

it("gives a rate", () => assert.ok(rate(" tea") > 0));
it("keeps it", () => assert.equal(rate(" tea"), 3));
it("counts the steps down to the limit", () => assert.equal(steps(5), 2));
it("names a user", () => {
  assert.equal(globalThis.user, undefined);
  globalThis.user = { name: "Ada" };
  assert.equal(nameOf(globalThis.user), "Ada");
  globalThis.user = undefined;
});
`;

const PYTHON = `"""Rates."""
from __future__ import annotations

LIMIT = 3
cache = {}


def rate(name):
    if name not in cache:
        cache[name] = len(name.strip())
    return cache[name]


def steps(n, count=0):
    while n > LIMIT:
        n -= 1
        count += 1
    return count


def name_of(user):
    if user is None: return "nobody"
    return f"{user['name']}"
`;

const PYTHON_TESTS = `import pytest

from rates import name_of, rate, steps


def test_gives_a_rate():
    assert rate(" tea") > 0


def test_keeps_it():
    assert rate(" tea") == 3


class TestSteps:
    @pytest.mark.parametrize("n", [4, 5])
    def test_counts_down_to_the_limit(self, n):
        assert steps(n) == n - 3


def test_names_a_user():
    assert name_of({"name": "Ada"}) == "Ada"
`;

const UNITTEST_TESTS = `import unittest

from rates import name_of, rate, steps


class TestRates(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.name = name_of({"name": "Ada"})

    def test_gives_a_rate(self):
        self.assertGreater(rate(" tea"), 0)

    def test_keeps_it(self):
        self.assertEqual(rate(" tea"), 3)

    def test_counts_down_to_the_limit(self):
        for n in [4, 5]:
            with self.subTest(n):
                self.assertEqual(steps(n), n - 3)

    def test_names_a_user(self):
        self.assertEqual(self.name, "Ada")
`;

/** Each fault is written into a fresh folder, and the tests are run there. It shares no code with the proof. */
function plainly(source, text, files, [program, ...args]) {
  return findFaults(source, text).map((fault) => {
    const cwd = temporaryFolder({ ...files, [source]: applyFault(text, fault) });
    // The limit is on processor time, which a busy machine does not change.
    const { status } = spawnSync("sh", ["-c", 'ulimit -t 3; exec "$@"', "sh", program, ...args], { cwd });
    return [fault.mutated, status !== 0];
  });
}

const verdictsOf = ({ evidence }) => evidence.mutants.map((fault) => [fault.mutated, isCaught(fault)]);
const catchesOf = ({ evidence }) => evidence.behaviours.map(({ catches }) => catches > 0);
const count = (ran, wanted) => ran.filter((name) => name === wanted).length;
const OWN_PACKAGES = `ln -s ${packagePath("node_modules")} node_modules`;
const installPython = () => fromCondaForge("python", "python=3.12", "pytest=9.1.1", "pytest-cov");
const installing = (name) => `npm install --no-save --ignore-scripts --prefer-offline --no-audit ${name}`;

describe("the quick ways give each fault the verdict of the plain way", () => {
  const [source, test] = ["src/rates.js", "test/rates.test.js"];
  const forNode = javaScriptTests('const { it } = require("node:test");');
  let expected = null;
  const expectedOfJavaScript = () =>
    (expected ??= plainly(source, JAVASCRIPT, { [test]: forNode }, [process.execPath, test]));

  it.each([
    ["node --test {tests}", forNode, undefined, 2],
    ["node_modules/.bin/vitest run --globals {tests}", javaScriptTests(""), OWN_PACKAGES, 9],
    ["node_modules/.bin/jest {tests}", javaScriptTests(""), installing("jest@29.7.0"), 2],
    ["node_modules/.bin/mocha {tests}", javaScriptTests(""), installing("mocha@11.8.0"), 9],
  ])("with %s", async (command, text, setup, mostRuns) => {
    const app = gitRepository({ "package.json": "{}", ".gitignore": "lcov.info\n", [source]: JAVASCRIPT });
    const commands = { setup, test: command, coverage: coverageOfAnyLine(source) };

    const proof = await proveChange(app, { [test]: text }, { source, commands });

    expect(verdictsOf(proof)).toEqual(expectedOfJavaScript());
    expect(new Set(expected.map(([, caught]) => caught)).size).toBe(2);
    expect(catchesOf(proof)).toEqual([true, true, true, true]);
    expect(count(proof.ran, "test")).toBeLessThanOrEqual(mostRuns);
  });

  it.each([
    ["mjs", ""],
    ["mts", "--import=tsx"],
    ["cts", "--require tsx/cjs"],
  ])("with Mocha and modules in .%s files", async (extension, options) => {
    const [module, spec] = [`src/rates.${extension}`, `test/rates.test.${extension}`];
    const text = JAVASCRIPT.replace("module.exports =", "export");
    const tests = javaScriptTests("").replace(/const (.*) = require\((.*)\)/g, "import $1 from $2");
    const app = gitRepository({ "package.json": "{}", ".gitignore": "lcov.info\n", [module]: text });
    const commands = {
      setup: installing("mocha@11.8.0 tsx@4.23.16"),
      test: `node_modules/.bin/mocha ${options} {tests}`,
      coverage: coverageOfAnyLine(module),
    };

    const proof = await proveChange(
      app,
      { [spec]: tests.replace("rates.js", `rates.${extension}`) },
      { source: module, commands },
    );

    expect(verdictsOf(proof)).toEqual(expectedOfJavaScript());
    expect(count(proof.ran, "test")).toBeLessThanOrEqual(9);
  });

  it("with Mocha, where a set-up file loads the source", async () => {
    const files = { "package.json": "{}", ".gitignore": "lcov.info\n", "set-up.js": `require("./${source}");` };
    const commands = {
      setup: installing("mocha@11.8.0"),
      test: "node_modules/.bin/mocha --require ./set-up.js {tests}",
      coverage: coverageOfAnyLine(source),
    };
    const target = [{ path: source, functions: [""] }];

    const proof = await proveChange(
      gitRepository({ ...files, [source]: JAVASCRIPT }),
      { [test]: javaScriptTests("") },
      { source, commands, target },
    );

    expect(verdictsOf(proof)).toEqual([["const LIMIT = 4", true]]);
  });

  it.each([
    ["pytest", PYTHON_TESTS],
    ["unittest", UNITTEST_TESTS],
  ])("with %s", async (runner, text) => {
    const python = await installPython();
    const tests = { "test_rates.py": text };
    const app = gitRepository({ ".gitignore": "lcov.info\n", "rates.py": PYTHON });
    const commands = { test: `${python} -m ${runner} {tests}`, coverage: coverageOfAnyLine("rates.py") };

    const proof = await proveChange(app, tests, { source: "rates.py", commands });

    expect(verdictsOf(proof)).toEqual(plainly("rates.py", PYTHON, tests, [python, "-m", runner, "test_rates.py"]));
    expect(catchesOf(proof)).toEqual([true, true, true, true]);
    expect(count(proof.ran, "test")).toBeLessThanOrEqual(6);
  });

  it.each([
    ["a conftest.py loads the source", "", { "conftest.py": "import rates\n" }, 2],
    ["Python would skip plain assertions", "PYTHONOPTIMIZE=1 ", {}, 9],
  ])("with pytest and a seed for `random`, where %s", async (_, variables, files, mostRuns) => {
    const source = "rates.py";
    const test = `import random

from rates import steps

random.seed(1)


def test_counts_down_to_the_limit():
    assert steps(random.randrange(10_000)) == 2198
`;
    const app = gitRepository({ ...files, ".gitignore": "lcov.info\n", [source]: PYTHON });
    const commands = {
      test: `${variables}${await installPython()} -m pytest {tests}`,
      coverage: coverageOfAnyLine(source),
    };
    const target = [{ path: source, functions: [""] }];

    const proof = await proveChange(app, { "test_rates.py": test }, { source, commands, target });

    expect(verdictsOf(proof)).toEqual([["LIMIT = 4", true]]);
    expect(count(proof.ran, "test")).toBeLessThanOrEqual(mostRuns);
  });
});

describe("a fault that makes the code take millions of steps, and end with the same result", () => {
  const outcomeOf = ({ evidence }, code) => evidence.mutants.find(({ mutated }) => mutated === code).outcome;

  it("survives in JavaScript, where the loop counts or the code recurses", async () => {
    const source = `const known = new Map();
exports.ways = (n) => {
  if (known.has(n)) return known.get(n);
  const sum = n < 2 ? 1 : exports.ways(n - 1) + exports.ways(n - 2);
  known.set(n, sum);
  return sum;
};
exports.isSquare = (n, limit) => {
  let found = false;
  for (let i = 0; i < limit; i++) {
    if (i * i === n) found = true;
    if (found) break;
  }
  return found;
};
`;
    const test = `const { isSquare, ways } = require("./a.js");
const { it } = require("node:test");
it("works", () => require("node:assert").deepEqual([ways(32), isSquare(9, 5e7)], [3524578, true]));`;
    const app = gitRepository({ ".gitignore": "lcov.info\n", "a.js": source });
    const commands = { coverage: coverageOfAnyLine("a.js") };

    const proof = await proveChange(app, { "a.test.js": test }, { source: "a.js", commands });

    expect(outcomeOf(proof, "if (false) break;")).toBe("survived");
    expect(outcomeOf(proof, "if (false) return known.get(n);")).toBe("survived");
    expect(verdictsOf(proof)).toEqual(plainly("a.js", source, { "a.test.js": test }, [process.execPath, "a.test.js"]));
  });

  it.each([
    ["node --test {tests}", 'const { it } = require("node:test");', undefined],
    ["node_modules/.bin/vitest run --globals {tests}", "", OWN_PACKAGES],
    ["node_modules/.bin/jest {tests}", "", installing("jest@29.7.0")],
  ])("survives with %s, where a loop without a counter nears a large bound", async (command, imports, setup) => {
    const source = `exports.find = (cursor) => {
  while (cursor.movesBelow(cursor.limit)) if (cursor.isFound()) break;
  return cursor;
};
`;
    const test = `${imports}const { find } = require("./a.js");
const cursor = { at: 0, limit: 1e8, movesBelow: (limit) => ++cursor.at < limit, isFound: () => cursor.at === 3 };
it("works", () => require("node:assert").ok(find(cursor).at >= 3));`;
    const files = { "package.json": "{}", ".gitignore": "lcov.info\n" };
    const commands = { setup, test: command, coverage: coverageOfAnyLine("a.js") };

    const proof = await proveChange(
      gitRepository({ ...files, "a.js": source }),
      { "a.test.js": test },
      { source: "a.js", commands, verification: { minCaughtPercent: 1 } },
    );

    expect(outcomeOf(proof, "while (cursor.movesBelow(cursor.limit)) if (false) break;")).toBe("survived");
  });

  it("survives in JavaScript, where a callback, a generator or chance ends the loop", async () => {
    const source = `exports.ask = (isDone, isFound) => {
  while (!isDone()) if (isFound) break;
};
exports.drain = (turns, isEnough) => {
  for (;;) {
    const { done } = turns.next();
    if (done || isEnough) return;
  }
};
exports.toss = (odds, isSure) => {
  while (Math.random() > odds) if (isSure) break;
};
`;
    const test = `const { ask, drain, toss } = require("./a.js");
const { it } = require("node:test");
let turn = 0;
Math.random = () => 1 / ++turn;
it("ends", () => {
  let asked = 0;
  ask(() => ++asked > 1e8, true);
  drain((function* () { for (let n = 0; n < 2e7; n++) yield; })(), true);
  toss(1e-8, true);
  require("node:assert").ok(asked > 0);
});`;
    const options = { commands: { coverage: coverageOfAnyLine("a.js") }, verification: { minCaughtPercent: 1 } };
    const app = gitRepository({ ".gitignore": "lcov.info\n", "a.js": source });

    const proof = await proveChange(app, { "a.test.js": test }, { source: "a.js", ...options });

    expect(outcomeOf(proof, "while (!isDone()) if (false) break;")).toBe("survived");
    expect(outcomeOf(proof, "if (done || false) return;")).toBe("survived");
    expect(outcomeOf(proof, "while (Math.random() > odds) if (false) break;")).toBe("survived");
  });

  it.each([
    ["the loop counts", "for i in range(limit):\n        if found:\n            break\n        found = i * i >= n"],
    ["the loop uses up a large number", "while limit and not found:\n        found, limit = n == 9, limit - 1"],
    [
      "it uses up an iterator",
      "turns = iter(range(limit, False, -True))\n    while next(turns, None) and not found:\n        found = n == 9",
    ],
  ])("survives in Python, where %s", async (_, loop) => {
    const source = `def is_square(n, limit):\n    found = False\n    ${loop}\n    return found\n`;
    const tests = { "test_a.py": "from a import is_square\n\ndef test_finds():\n    assert is_square(9, 2_000_000)\n" };
    const python = await installPython();
    const commands = { test: `${python} -m pytest {tests}`, coverage: coverageOfAnyLine("a.py") };
    const expected = plainly("a.py", source, tests, [python, "-m", "pytest", "test_a.py"]);
    const verification = { minCaughtPercent: 1 };

    const proof = await proveChange(gitRepository({ ".gitignore": "lcov.info\n", "a.py": source }), tests, {
      source: "a.py",
      commands,
      verification,
    });

    expect(verdictsOf(proof)).toEqual(expected);
  });

  it.each([
    ["a slot", "bounds.left and not found", "bounds.left -= True"],
    ["a private list", "self.__items and not found", "self.__items.pop()"],
    ["in a generator", "next(bounds.turns, None) and not found", "pass"],
    ["in a callback", "bounds.ask() and not found", "pass"],
    ["a date", "is_before(deadline) and not found", "pass"],
  ])("survives in Python, where its bound is %s", async (_, condition, step) => {
    const source = `class Search:
    def run(self, bounds, items, deadline, is_before):
        self.__items, found = items, False
        while ${condition}:
            ${step}
            found = found or True
        return self
`;
    const test = `from dataclasses import make_dataclass
from datetime import datetime, timedelta
from a import Search

def test_ends():
    turns = (True for _ in range(2_000_000))
    bounds = make_dataclass("Bounds", ["left", "turns", "ask"], slots=True)(2_000_000, turns, lambda: next(turns, None))
    assert Search().run(bounds, [0] * 2_000_000, datetime.now() + timedelta(seconds=1.5), lambda end: datetime.now() < end)
`;
    const commands = { test: `${await installPython()} -m pytest {tests}`, coverage: coverageOfAnyLine("a.py") };
    const app = gitRepository({ ".gitignore": "lcov.info\n", "a.py": source });
    const options = { source: "a.py", commands, verification: { minCaughtPercent: 1 } };

    const proof = await proveChange(app, { "test_a.py": test }, options);

    expect(outcomeOf(proof, "found = found or False")).toBe("survived");
  });

  it("survives in Python, whatever the values in its scope would do if they were looked at", async () => {
    const source = `def find(limit, touchy, mock, endless, table):
    found = False
    while limit and not found:
        found, limit = True, limit - 1
    return limit is not None
`;
    const test = `from unittest.mock import Mock
from a import find

class Touchy:
    __slots__ = ()
    def __getattr__(self, name): raise KeyError(name)
    def __str__(self): raise KeyError()

class Endless(list):
    def __len__(self): raise KeyError()

def test_finds():
    assert find(2_000_000, Touchy(), Mock(spec=dict), Endless(), {Touchy(): 1})
`;
    const [python, tests] = [await installPython(), { "test_a.py": test }];
    const commands = { test: `${python} -m pytest {tests}`, coverage: coverageOfAnyLine("a.py") };
    const app = gitRepository({ ".gitignore": "lcov.info\n", "a.py": source });

    const proof = await proveChange(app, tests, { source: "a.py", commands, verification: { minCaughtPercent: 1 } });

    expect(verdictsOf(proof)).toEqual(plainly("a.py", source, tests, [python, "-m", "pytest", "test_a.py"]));
  });
});

describe("a loop that looks endless and is not", () => {
  const source = "def drain(n, turns):\n    while turns and n > 1:\n        n = 0\n    return n\n";
  // Nothing in the source shows that `turns` is true only so many times.
  const tests = {
    "test_a.py": `from a import drain

class Turns:
    left = iter(range(2_000_000, 0, -1))
    def __bool__(self): return next(Turns.left, 0) > 0

def test_drains():
    assert drain(9, Turns()) < 2
`,
  };
  const LONG = "while turns and True:";
  const earlier = (expected, alsoCaught) => ({
    testsAdded: 1,
    assertionsAdded: 1,
    mutants: findFaults("a.py", source).map((fault, at) => ({
      ...fault,
      outcome: expected[at][1] || fault.mutated === alsoCaught ? "killed" : "survived",
    })),
  });
  // The time limit waits for ten faults, so here it is up just as the last has been tried.
  const justShort = (expected) => ({
    minCaughtPercent: 10 * expected.filter(([, isCaught]) => isCaught).length + 10,
    mutantMinutes: 0.0001,
  });

  it.each([
    ["the threshold, even after the time is up", (expected) => ({ verification: justShort(expected) }), ["weak-tests"]],
    ["whether a repair has lost a fault", (expected) => ({ floor: earlier(expected, "n = 1") }), ["weak-tests"]],
    ["the best round", (expected) => ({ best: earlier(expected) }), []],
  ])("is waited for where it decides %s", async (_, optionsFor, codes) => {
    const python = await installPython();
    const commands = { test: `${python} -m pytest {tests}`, coverage: coverageOfAnyLine("a.py") };
    const expected = plainly("a.py", source, tests, [python, "-m", "pytest", "test_a.py"]);
    const options = { source: "a.py", commands, verification: { minCaughtPercent: 1 }, ...optionsFor(expected) };

    const proof = await proveChange(gitRepository({ ".gitignore": "lcov.info\n", "a.py": source }), tests, options);

    expect(expected).toHaveLength(10);
    expect(expected).toContainEqual([LONG, false]);
    expect(verdictsOf(proof)).toEqual(expected);
    expect(proof.codes).toEqual(codes);
  });
});

it("stops old tests at their first failure, and lets the new ones go on", async () => {
  const testOf = (name) => `const { next } = require("./a.js");
let hasFailed = false;
it("${name} checks", () => {
  hasFailed = true;
  require("node:assert").equal(next(1), 2);
  hasFailed = false;
});
it("${name} goes on", () => {
  require("node:assert").ok(next(5) !== 9);
  if (hasFailed) require("node:fs").appendFileSync("went-on", "${name}\\n");
});
`;
  const app = gitRepository({
    ".gitignore": "lcov.info\nwent-on\n",
    "a.js": "exports.next = (n) => n + 1;\n",
    "a.test.js": testOf("old"),
  });
  const test = "node_modules/.bin/vitest run --globals {tests}";
  const commands = { setup: OWN_PACKAGES, test, coverage: coverageOfAnyLine("a.js") };

  const { evidence, root } = await proveChange(app, { "b.test.js": testOf("new") }, { source: "a.js", commands });

  expect(evidence.strength.caughtBefore).toBeGreaterThan(0);
  expect(readFileSync(path.join(root, "went-on"), "utf8")).toMatch(/^(new\n)+$/);
});

describe("several runners side by side", () => {
  const numbers = Array.from({ length: 10 }, (_, n) => n);
  const source = numbers.map((n) => `exports.f${n} = (a) => (a > ${n} ? a + 1 : a * 2);\n`).join("");
  const checks = numbers.map((n) => `it("f${n}", () => assert.ok(a.f${n}(${n + 1}) === ${n + 2}));\n`).join("");
  const test = `const assert = require("node:assert");\nconst a = require("./a.js");\nrequire("./helper.js");\n${checks}`;
  const NOTES_ITSELF = `const fs = require("node:fs");
globalThis.name ??= String(Math.random());
if (globalThis.coverloopProbe) fs.appendFileSync("runners", name + "\\n");
`;
  // Like a database of which there is only one. Nothing in the test file gives it away.
  const TAKES_A_LOCK = `${NOTES_ITSELF}
beforeAll(async () => { fs.mkdirSync("lock"); globalThis.hasLock = true; await new Promise((done) => setTimeout(done, 40)); });
afterAll(() => { if (globalThis.hasLock) fs.rmdirSync("lock"); globalThis.hasLock = false; });
`;

  it.each([
    ["share the faults", NOTES_ITSELF, 2],
    ["leave them to one, once they get in each other's way", TAKES_A_LOCK, 3],
  ])("%s, and give the verdicts of the plain way", async (_, helper, fewestRunners) => {
    const app = gitRepository({ ".gitignore": "lcov.info\nrunners\nlock\n", "a.js": source, "helper.js": helper });
    const commands = {
      setup: OWN_PACKAGES,
      test: "node_modules/.bin/vitest run --globals {tests}",
      coverage: coverageOfAnyLine("a.js"),
    };

    const proof = await proveChange(app, { "a.test.js": test }, { source: "a.js", commands });

    const plainTests = { "a.test.js": `const it = (_, check) => check();\n${test}`, "helper.js": "" };
    expect(verdictsOf(proof)).toEqual(plainly("a.js", source, plainTests, [process.execPath, "a.test.js"]));
    const runners = new Set(readFileSync(path.join(proof.root, "runners"), "utf8").trim().split("\n"));
    expect(runners.size).toBeGreaterThanOrEqual(availableParallelism() > 1 ? fewestRunners : 1);
    expect(count(proof.ran, "test")).toBeLessThanOrEqual(6);
  });
});

describe.each([
  ["a runner that stays open", "node --test {tests}"],
  ["the test command", "true && node --test {tests}"],
])("in %s", (_, command) => {
  const source = "src/next.js";
  const STALLS = "Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0)";

  it.each([
    ["stalls once", `if (isFirst) ${STALLS}`, "survived"],
    ["is killed once", 'if (isFirst) process.kill(process.pid, "SIGKILL")', "survived"],
    ["has a case that times out once", "if (isFirst) await new Promise(() => setTimeout(() => {}, 2500))", "survived"],
    ["always stalls", STALLS, "timeout"],
  ])("a fault under which the run %s", async (_, trouble, outcome) => {
    const test = `const assert = require("node:assert/strict");
const fs = require("node:fs");
const { it } = require("node:test");
const { next } = require("../src/next.js");
it("counts on", { timeout: 2000 }, async () => {
  assert.ok(next(5));
  if (next(5) !== 4) return;
  const isFirst = !fs.existsSync("seen");
  fs.writeFileSync("seen", "");
  ${trouble};
});`;
    const app = gitRepository({ ".gitignore": "lcov.info\nseen\n", [source]: "exports.next = (n) => n + 1;\n" });
    const commands = { test: command, coverage: coverageOfAnyLine(source) };

    const { evidence } = await proveChange(app, { "test/next.test.js": test }, { source, commands });

    expect(evidence.mutants.map((fault) => fault.outcome)).toEqual(["killed", outcome]);
  });
});

it.each([
  ["has waited", "pass", "time.sleep(0.01)"],
  ["uses a file", "os.listdir()", "pass"],
])("gives no credit for a failure of pytest that does not repeat, in a case that %s", async (_, always, onFailure) => {
  const test = `import os, time
from count import next_of

def test_counts_on():
    ${always}
    assert next_of(5)
    if next_of(5) == 4 and not os.path.exists("seen"):
        os.mkdir("seen")
        ${onFailure}
        raise AssertionError("Not yet.")
`;
  const app = gitRepository({ ".gitignore": "lcov.info\nseen\n", "count.py": "def next_of(n):\n    return n + 1\n" });
  const commands = { test: `${await installPython()} -m pytest {tests}`, coverage: coverageOfAnyLine("count.py") };

  const { evidence } = await proveChange(app, { "test_count.py": test }, { source: "count.py", commands });

  expect(evidence.mutants.map((fault) => fault.outcome)).toEqual(["killed", "survived"]);
});

it("does not take a slow import for a hang, where pytest has to repeat it for a fault", async () => {
  const source = "import time\n\ntime.sleep(6)\nRETRIES = 3\n";
  const test = "import limits\n\ndef test_retries():\n    assert limits.RETRIES\n";
  const app = gitRepository({ ".gitignore": "lcov.info\n", "limits.py": source });
  const commands = { test: `${await installPython()} -m pytest {tests}`, coverage: coverageOfAnyLine("limits.py") };

  const { evidence } = await proveChange(app, { "test_limits.py": test }, { source: "limits.py", commands });

  expect(evidence.mutants).toMatchObject([{ mutated: "RETRIES = 4", outcome: "survived" }]);
});

describe("each case is credited with what a shared set-up has worked out for it", () => {
  const creditsOf = ({ evidence }) =>
    evidence.behaviours.map(({ faults }) => faults.map((index) => evidence.mutants[index].function).includes("rate"));

  it("with Jest", async () => {
    const source = "src/rates.js";
    const test = `const { rate, steps } = require("../src/rates.js");
it("gives a rate", () => expect(rate("a")).toBe(1));
describe("tea", () => {
  let tea;
  beforeAll(() => { tea = rate("tea"); });
  for (const n of [4, 5]) it("counts " + n, () => expect([tea, steps(n)]).toEqual([3, n - 3]));
});`;
    const app = gitRepository({ "package.json": "{}", ".gitignore": "lcov.info\n", [source]: JAVASCRIPT });
    const [setup, coverage] = [installing("jest@29.7.0"), coverageOfAnyLine(source)];
    const commands = { setup, test: "node_modules/.bin/jest {tests}", coverage };
    const target = [{ path: source, functions: ["rate"] }];

    const proof = await proveChange(app, { "test/rates.test.js": test }, { source, commands, target });

    expect(creditsOf(proof)).toEqual([true, true]);
  });

  it("with pytest", async () => {
    const test = `import pytest
from rates import rate, steps

@pytest.fixture(scope="module")
def tea(): return rate("tea")

class TestFirst:
    @pytest.mark.parametrize("row", [1, 2])
    def test_first(self, tea, row): assert tea == 3

def test_second(tea): assert (tea, steps(4)) == (3, 1)
`;
    const python = await installPython();
    const app = gitRepository({ ".gitignore": "lcov.info\n", "rates.py": PYTHON });
    const commands = { test: `${python} -m pytest {tests}`, coverage: coverageOfAnyLine("rates.py") };

    const proof = await proveChange(
      app,
      { "test_rates.py": test },
      { source: "rates.py", commands, target: [{ path: "rates.py", functions: ["rate"] }] },
    );

    expect(creditsOf(proof)).toEqual([true, true]);
  });
});
