import { describe, expect, it } from "vitest";
import { HEADER, proofOf, testOf } from "@/tests/support/cart-proof";
import { coverageOfAnyLine } from "@/tests/support/proof";
import { CART, GOOD_TEST, SOURCE, TEST } from "@/tests/support/tiny-app";
import { describeEvidence } from "../describe-evidence";
import { emptyEvidence } from "../verdict";

// contracts/fast-paths.test.ts compares the quick ways with the plain one. tests/scenarios/staying-green.test.ts has the repeats.

const HOLLOW = testOf("cart.total([1]); cart.shipping(1); cart.shipping(99); assert.ok(cart.total);");
const TOTAL = testOf("assert.equal(cart.total([2, 3]), 5);");
const ONLY_TOTAL = [{ path: SOURCE, functions: ["total"] }];

describe("strength", () => {
  it("proves good tests in one session, and leaves the source as it was", async () => {
    const progress = [];
    const { outcome, evidence, sourceAfter, ran } = await proofOf({ onFaults: (count) => progress.push(count) });

    expect(outcome).toBe("passed");
    expect(evidence).toMatchObject({ testsAdded: 2, assertionsAdded: 3, runs: { passed: 1, total: 1 } });
    expect(evidence.coverage[0].newlyCovered).toContain(4);
    expect(evidence.behaviours).toEqual([
      { name: "adds the prices", file: TEST, catches: 4, faults: [0, 1, 2, 3] },
      { name: "ships free from 50", file: TEST, catches: 8, faults: [4, 5, 6, 7, 8, 9, 10, 11] },
    ]);
    expect(describeEvidence(evidence)).toContain("**Faults caught:** 12 of 12 (100%); 0 before this change\n");
    expect(progress.map(({ tried, caught, total }) => [tried, caught, total])).toEqual(
      Array.from({ length: 12 }, (_, index) => [index + 1, index + 1, 12]),
    );
    expect([sourceAfter, ran]).toEqual([CART, ["test", "test", "coverage", "coverage"]]);
  });

  it("lists each fault for every case that catches it, though cases in two files have one name", async () => {
    const more = { "test/copy.test.mjs": TOTAL, "test/idle.test.mjs": testOf("assert.ok(cart.total);") };
    const { evidence } = await proofOf({ test: TOTAL, more, target: ONLY_TOTAL });

    expect(Object.fromEntries(evidence.behaviours.map(({ file, faults }) => [file, faults]))).toEqual({
      [TEST]: [0, 1, 2, 3],
      "test/copy.test.mjs": [0, 1, 2, 3],
      "test/idle.test.mjs": [],
    });
  });

  it("refuses tests that compare no result, though they reach the threshold", async () => {
    const test = testOf("assert.ok(cart.shipping(49)); assert.ok(!cart.shipping(50)); assert.ok(!cart.shipping(51));");
    const target = [{ path: SOURCE, functions: ["shipping"] }];

    const { failures, evidence } = await proofOf({ test, target });

    expect(evidence.strength.caught / evidence.strength.possible).toBeGreaterThan(0.7);
    expect(failures).toMatchObject([{ code: "weak-tests", message: expect.stringContaining("result of `shipping`") }]);
    expect((await proofOf({ test, target, verification: { minCaughtPercent: 60 } })).codes).toEqual([]);
  });

  it("says so if the settings allow no fault", async () => {
    const { evidence } = await proofOf({ verification: { mutants: 0 } });

    expect(describeEvidence(evidence)).toContain("**Faults caught:** not measured");
  });

  it("counts the faults that no test reaches as missed, and shows the agent what is left", async () => {
    const { codes, failures } = await proofOf({ test: testOf("assert.ok(cart.total([1]));") });

    expect(codes).toEqual(["weak-tests"]);
    expect(failures[0].message).toContain("caught 2 of 12 (16%)");
    expect(failures[0].message).toContain("@@ total\n- sum += price;\n+ sum -= price;");
    expect(failures[0].message).toContain(`\`shipping\` in \`${SOURCE}\`, at lines 10, 11, 13`);
  });

  it.each([
    ["in another file", { base: { "test/old.test.mjs": testOf("assert.ok(cart.total([1]));") }, test: TOTAL }],
    [
      "in the file that it adds to",
      {
        base: { [TEST]: testOf("assert.ok(cart.total([1]));") },
        test: `${testOf("assert.ok(cart.total([1]));")}test("sums", () => assert.equal(cart.total([2]), 2));`,
      },
    ],
  ])("accepts a case that covers nothing new but catches what old tests %s miss", async (_, change) => {
    const { outcome, evidence } = await proofOf({ ...change, target: ONLY_TOTAL });

    expect([outcome, evidence.coverage[0].newlyCovered]).toEqual(["passed", []]);
    expect(evidence.strength).toEqual({ caught: 4, possible: 4, caughtBefore: 2, sample: null });
  });

  describe("among many old tests, none of which imports the source", () => {
    const through = (entry, call) =>
      `import assert from "node:assert/strict";\nimport { test } from "node:test";\nimport * as shop from "../src/${entry}.mjs";\ntest("case", () => assert.equal(${call}, 5));\n`;
    const others = Object.fromEntries([..."abcdefg", "smoke"].map((name) => [`test/${name}.test.mjs`, ""]));
    const test = testOf("assert.deepEqual([cart.shipping(49), cart.shipping(50)], [5, 0]);");

    it("counts those that call it through an index file", async () => {
      const index = 'export * from "./cart-view-model.mjs";\n';
      const base = { ...others, "src/index.mjs": index, "test/shop.test.mjs": through("index", "shop.total([2, 3])") };
      const { evidence } = await proofOf({ base, test });

      expect(evidence.strength).toEqual({ caught: 12, possible: 12, caughtBefore: 4, sample: null });
    });

    it("does not say what they caught before if they reach it through other code", async () => {
      const till = 'import { total } from "./cart-view-model.mjs";\nexport const due = () => total([2, 3]);\n';
      const base = { ...others, "src/till.mjs": till, "test/till.test.mjs": through("till", "shop.due()") };
      const { evidence } = await proofOf({ base, test });

      expect(evidence.strength).toMatchObject({ caught: 8, caughtBefore: null });
    });
  });

  it("refuses tests that catch only what the old ones do", async () => {
    const { codes } = await proofOf({ base: { "test/old.test.mjs": TOTAL }, test: TOTAL, target: ONLY_TOTAL });

    expect(codes).toEqual(["no-gain"]);
  });

  it("plants no more faults than a team has set, and says that they are a sample", async () => {
    const { codes, evidence } = await proofOf({ test: HOLLOW, verification: { mutants: 2 } });

    expect(codes).toEqual(["weak-tests"]);
    expect(describeEvidence(evidence)).toMatch(
      /0 of 2 \(0% ± \d+\), an even sample of all 12 because the settings limit/,
    );
  });

  it("tries ten faults however short the time, and says that they are a sample", async () => {
    const commands = { test: "true && node {tests}" };
    const { evidence } = await proofOf({ commands, verification: { mutantMinutes: 0.0001 } });

    expect(describeEvidence(evidence)).toMatch(
      /10 of 10 \(100% ± \d+\), an even sample of all 12 because time ran out/,
    );
  });

  it("ends a fault that loops for ever", async () => {
    const text = "export function total(n) {\n  while (n > 0) n -= 1;\n  return n;\n}\n";
    const { evidence } = await proofOf({ base: { [SOURCE]: text }, test: testOf("assert.equal(cart.total(2), 0);") });

    expect(evidence.mutants).toContainEqual(
      expect.objectContaining({ mutated: "while (n > 0) n += 1;", outcome: "timeout" }),
    );
  });

  it("lets a fault survive that makes a loop long, but not endless", async () => {
    const text =
      "export function total(n) {\n  let i = 0;\n  while (i < Math.min(n, 200000)) i += 1;\n  return i;\n}\n";
    const { evidence } = await proofOf({ base: { [SOURCE]: text }, test: testOf("assert.ok(cart.total(2));") });

    expect(evidence.mutants.find(({ mutated }) => mutated.includes("Math.max")).outcome).toBe("survived");
  });

  it("writes in each fault where switches do not work, and keeps every other byte", async () => {
    const source = Buffer.from("// café\r\nexport const total = (n) => n + 1;\r\n", "latin1");
    const commands = {
      test: [
        `! grep -q coverloop ${SOURCE}`,
        `LC_ALL=C grep -q "$(printf 'caf\\351\\r')" ${SOURCE}`,
        `if grep -q undefined ${SOURCE}; then echo "a.ts(1,1): error TS2322: no"; exit 1; fi`,
        "node {tests}",
      ].join(" && "),
      coverage: coverageOfAnyLine(SOURCE),
    };
    const { evidence } = await proofOf({
      base: { [SOURCE]: source },
      test: testOf("assert.ok(cart.total(5));"),
      commands,
    });

    expect(evidence.mutants.map(({ outcome }) => outcome)).toEqual(["did-not-build", "survived"]);
    expect(describeEvidence(evidence)).toContain("0 of 1 (0%); 0 before this change; 1 more did not build");
  });

  const ONE_LINE = { [SOURCE]: "export const total = (n) => n + 1;\n" };
  const readsText = testOf('cart.total(1); assert.equal(String(cart.total), "(n) => n + 1");');

  it("refuses a case that reads a function's text", async () => {
    const { failures } = await proofOf({ base: ONE_LINE, test: readsText });

    expect(failures).toMatchObject([{ code: "flaky", message: expect.stringContaining("read its text") }]);
  });

  it("proves a case beside an old one that reads the text, and gives that one no credit", async () => {
    const test = `${readsText}test("adds one", () => assert.equal(cart.total(1), 2));`;
    const { outcome, evidence } = await proofOf({ base: { ...ONE_LINE, [TEST]: readsText }, test });

    expect([outcome, evidence.strength]).toEqual(["passed", { caught: 2, possible: 2, caughtBefore: 0, sample: null }]);
  });

  it("gives no credit to a case that looks for a switch among its variables", async () => {
    const test = testOf('cart.total(1); assert.ok(!Object.keys(process.env).join().includes("_SWITCH_"));');
    const { evidence } = await proofOf({ base: ONE_LINE, test });

    expect(evidence.mutants.map(({ outcome }) => outcome)).toEqual(["survived", "survived"]);
  });

  it.each([
    ["node --test {tests}", "Not yet."],
    ["true && node --test {tests}", "Exceeded timeout of 1 seconds."],
  ])(
    "gives no credit for a failure that a busy machine could cause, if %j does not repeat it",
    async (test, message) => {
      const once = `if (!fs.existsSync("seen")) { fs.writeFileSync("seen", ""); throw new Error("${message}"); }`;
      const { evidence } = await proofOf({
        base: ONE_LINE,
        test: testOf(`assert.ok(cart.total(5)); if (cart.total(5) === 4) { ${once} }`),
        commands: { test, coverage: coverageOfAnyLine(SOURCE) },
      });

      expect(evidence.mutants.map(({ outcome }) => outcome)).toEqual(["killed", "survived"]);
    },
  );

  it("gives no score to a file in which no fault can be planted", async () => {
    const base = { [SOURCE]: "export function total() {\n  console.log(1 + 1);\n}\n" };
    const { outcome, evidence } = await proofOf({ base, test: testOf("assert.equal(cart.total(), undefined);") });

    expect([outcome, evidence.strength]).toEqual(["passed", null]);
    expect(describeEvidence(evidence)).toContain("no fault is possible");
  });
});

describe("a change that adds no case of its own", () => {
  const sums = `${HEADER}export function sums(prices) { test("sums", () => assert.equal(cart.total(prices), 5)); }\n`;
  const use = 'import { sums } from "./sums.mjs";\n';
  const table = (rows) =>
    `${HEADER}for (const n of [${rows}]) test("sums " + n, () => assert.equal(cart.total([n]), n));`;

  it.each([
    ["uses a shared suite", { "test/sums.mjs": sums }, `${use}sums([2, 3]);`, []],
    ["uses one where it never runs", { "test/sums.mjs": sums }, `${use}if (false) sums([5]);`, ["no-tests-ran"]],
    ["adds a row to a table", { [TEST]: table("0") }, table("0, 2"), []],
    ["adds a comment", { [TEST]: TOTAL }, `${TOTAL}// More.`, ["no-tests-ran"]],
  ])("%s", async (_, base, test, codes) => {
    expect((await proofOf({ base, test, verification: { level: "tests" } })).codes).toEqual(codes);
  });
});

it.each([
  ["tests-fail", { test: testOf("assert.equal(cart.total([]), 1);") }],
  ["lint", { commands: { lint: "! grep -q shipping {tests}" } }],
  ["build", { test: `${GOOD_TEST}const a = 1, a = 2;`, commands: { build: "node --check {tests}" } }],
  ["no-tests-ran", { commands: { test: "node --test test/smoke.test.mjs" } }],
  ["no-tests-ran", { commands: { test: "node --test --test-name-pattern=adds {tests}" } }],
  ["weak-tests", { floor: { ...emptyEvidence("full"), testsAdded: 2, assertionsAdded: 4 } }],
])("fails with %s (%#)", async (code, change) => {
  expect(await proofOf(change)).toMatchObject({ outcome: "failed", codes: [code] });
});

it.each([
  ["a missing runner", { test: "no-such-runner" }],
  ["a command that fails on the base too", { lint: "false" }],
  ["a report that is not written", { coverage: "true" }],
  ["no coverage command at the full level", { coverage: undefined }],
  ["a runner that breaks during the faults", { test: "test ! -e lcov.info && node --test {tests}" }],
])("is inconclusive with %s", async (_, commands) => {
  expect((await proofOf({ commands })).outcome).toBe("inconclusive");
});

it.each([
  [[], { verification: { level: "ci-only" } }],
  [["test", "test"], { verification: { level: "tests" } }],
  [["test"], { renews: emptyEvidence("full") }],
])("runs only %j for %j", async (ran, change) => {
  expect(await proofOf(change)).toMatchObject({ outcome: "passed", ran });
});
