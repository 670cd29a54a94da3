import { expect, it } from "vitest";
import { fixFlakyTest, removeFlakyTest } from "@/lib/campaigns/flaky-tests";
import { readTestSource } from "@/lib/languages/test-source";
import { Settings } from "@/lib/settings/settings";
import { committedChange } from "@/tests/support/committed-change";
import { findCase, printOf } from "./flaky-case";
import { checkScope } from "./scope";

const PATH = "test/cart.test.ts";
const FLAKY = `it("flaky", async () => {
  const cart = makeCart(fakeClock(ours()));
  await vi.waitFor(() => cart.isReady, { timeout: 200 });
  expect(day(cart)).toBe(15);
  expect(cart.size).toBe(SIZE);
});
`;
const TESTS = `import { beforeEach, expect, it, vi } from "vitest";
import { day, total } from "../src/cart";
import { fakeClock } from "./fakes/clock";
import { makeCart } from "./fakes/cart";

const SIZE = 2;
const ours = () => new Date();
const shared = () => [SIZE, 3];
beforeEach(() => vi.resetAllMocks());

${FLAKY}
it("also ours", () => expect(day(ours())).toBe(1));

it("a person's", () => expect(total(shared())).toBe(5));
`;
const CLOCK = "export const fakeClock = (now) => ({ now });\n";
const FILES = {
  [PATH]: TESTS,
  "src/cart.ts": "export const day = 1;\n",
  "test/fakes/clock.ts": CLOCK,
  "test/fakes/cart.ts": "export const makeCart = () => [];\n",
  "test/other.test.ts":
    'import { makeCart } from "./fakes/cart";\nit("theirs", () => expect(makeCart()).toEqual([]));\n',
};

const edit = (from, to) => ({ [PATH]: TESTS.replace(from, to) });
const FIX = edit("fakeClock(ours())", "fakeClock(new Date(0))");

/** Verifies at the level ci-only, where nothing is run. Returns the codes of its failures, or else what the judge said. */
async function verified(campaign, after, { before = FILES, guard, ours = ["also ours"] } = {}) {
  const { git, base, head } = committedChange(before, after);
  const print = (name) => printOf(readTestSource(PATH, TESTS).cases.find((testCase) => testCase.name === name));
  const flaky = { name: "flaky", print: print("flaky"), ours: ours.map(print), history: "" };
  const agent = { run: async () => ({ ending: "done", text: '{"verdict": "accept", "reason": "judged"}' }) };
  const { failures, evidence } = await campaign.verify({
    commands: { workspace: { git, commit: head }, config: { testPaths: [] } },
    settings: Settings.parse({ verification: { level: "ci-only" }, guard }),
    ...{ base, head, sources: ["src/cart.ts", PATH], target: [{ path: "src/cart.ts" }, { path: PATH, flaky }] },
    ...{ judge: { agent }, onStep() {} },
  });
  return failures.length > 0 ? [...new Set(failures.map(({ code }) => code))].join() : evidence.judgeReason;
}

it.each([
  ["the case", FIX, "judged"],
  ["a helper that only our cases use", edit("() => new Date()", "() => new Date(0)"), "judged"],
  ["an import that no person's case uses", edit("{ day, total }", "{ day, total, utc }"), "judged"],
  ["a new double", { ...FIX, "test/fakes/time.ts": "export const NOON = 12;\n" }, "judged"],
  ["nothing", {}, "no-change"],
  ["a person's case", edit("toBe(5)", "toBe(6)"), "outside-case,existing-test-changed"],
  ["another case of ours", edit("toBe(1)", "toBe(2)"), "outside-case,existing-test-changed"],
  ["a helper of a person's case", edit("[SIZE, 3]", "[3, SIZE]"), "outside-case"],
  ["a value that such a helper uses", edit("SIZE = 2", "SIZE = 1 + 1"), "outside-case"],
  ["the hooks", edit("beforeEach(", "beforeEach(() => vi.useFakeTimers());\nbeforeEach("), "outside-case"],
  ["the environment", edit("const SIZE", 'process.env.TZ = "UTC";\nconst SIZE'), "outside-case"],
  ["a comment", edit("const SIZE", "// Two items.\n$&"), "judged"],
  // With a plain space, Vitest would take the directive for this file's own.
  ["the file's directives", { [PATH]: `// @vitest-environment\u0020jsdom\n${TESTS}` }, "outside-case"],
  ["them from inside the case", edit("  const cart", "  /** @jest-environment\u0020jsdom */\n$&"), "outside-case"],
  ["a double of a person's test", { "test/fakes/cart.ts": "export const makeCart = () => [1];\n" }, "outside-case"],
  ["a set-up file", { ...FIX, "test/setup.ts": 'process.env.TZ = "UTC";\n' }, "outside-case"],
  ["the source", { "src/cart.ts": "export const day = 2;\n" }, "outside-case,production-edit"],
  ["its name", edit('"flaky"', '"steady"'), "outside-case"],
  ["it into two", edit(FLAKY, FLAKY + FLAKY.replace("flaky", "more")), "outside-case"],
  ["it to be skipped", edit('it("flaky"', 'it.skip("flaky"'), "disabled-test"],
  ["it to be retried", edit('"flaky",', '"flaky", { retry: 2 },'), "retried-test"],
  ["it to sleep", edit("  expect(day(cart", "  await new Promise((go) => setTimeout(go, 9));\n$&"), "long-wait"],
  ["its timeout", edit("timeout: 200", "timeout: 400"), "long-wait"],
  ["it to assert less", edit("  expect(day(cart)).toBe(15);\n", ""), "fewer-assertions"],
])("a fix that changes %s", async (_, after, outcome) => {
  expect(await verified(fixFlakyTest, after)).toBe(outcome);
});

it("lets a fix change a double or a directive only if all the cases that could use it are ours", async () => {
  const after = { "test/fakes/clock.ts": CLOCK.replace("{ now }", "{ now: 0 }") };
  const directive = { [PATH]: `// @vitest-environment\u0020jsdom\n${TESTS}` };

  expect(await verified(fixFlakyTest, directive, { ours: ["also ours", "a person's"] })).toBe("judged");
  expect(await verified(fixFlakyTest, after, { ours: ["also ours", "a person's"] })).toBe("judged");
  expect(await verified(fixFlakyTest, after)).toBe("outside-case");
});

it.each([
  ["inherits a suite", "StoreTests", { "Tests/StoreTests.swift": "class StoreTests: XCTestCase { func testA() {} }" }],
  ["has cases in another file", "XCTestCase", { "Tests/More.swift": "extension DiskTests { func testA() {} }" }],
])("leaves the hooks alone in a class that %s", async (_, parent, others) => {
  const path = "Tests/DiskTests.swift";
  const text = `class DiskTests: ${parent} {
  override func setUp() { start(1) }
  func testFlaky() { XCTAssertEqual(day(2), 3) }
}
`;
  const refusals = async (from, to) => {
    const { git, base, head } = committedChange({ [path]: text, ...others }, { [path]: text.replace(from, to) });
    const before = await findCase(git, base, path, "DiskTests › testFlaky");
    const flaky = { name: "DiskTests › testFlaky", print: printOf(before.testCase), ours: [] };
    return (await checkScope({ git, base, head, testPaths: [], flaky, before })).map(({ code }) => code);
  };

  expect(await refusals("day(2)", "day(4)")).toEqual([]);
  expect(await refusals("start(1)", "start(4)")).toEqual(["outside-case"]);
  expect(await refusals("  func testF", "  override func tearDown() { stop() }\n$&")).toEqual(["outside-case"]);
});

it("refuses a retry even where the team has turned that rule off", async () => {
  const after = edit('"flaky",', '"flaky", { retry: 2 },');

  expect(await verified(fixFlakyTest, after, { guard: { off: ["retried-test"] } })).toBe("retried-test");
});

it("refuses to touch a case that has changed on the base since the work began", async () => {
  const before = { ...FILES, ...edit("toBe(15)", "toBe(16)") };

  expect(await verified(fixFlakyTest, FIX, { before })).toBe("case-changed");
  expect(await verified(removeFlakyTest, edit(FLAKY, ""), { before })).toBe("case-changed");
});

it.each([
  ["just the case and its imports", { [PATH]: TESTS.replace(FLAKY, "").replace(/import.*fakes.*\n/g, "") }, null],
  ["the case, in another way than Coverloop would", edit(FLAKY, ""), "judged"],
  ["only a line of the case", edit("  expect(day(cart)).toBe(15);\n", ""), "outside-case"],
  ["the whole file", { [PATH]: null }, "outside-case,existing-test-changed"],
])("a removal of %s", async (_, after, outcome) => {
  expect(await verified(removeFlakyTest, after)).toBe(outcome);
});
