import { readFileSync } from "node:fs";
import { Readable } from "node:stream";
import { gzipSync } from "node:zlib";
import { describe, expect, it } from "vitest";
import { printCases } from "@/lib/languages/printed-cases";
import { listTestCases } from "@/lib/languages/test-cases";
import { observe } from "./observations";
import { readResults, startsLikeResults } from "./read-results";

const fixture = (name) => readFileSync(new URL(`fixtures/${name}`, import.meta.url), "utf8");
const read = (...chunks) => readResults(Readable.from(chunks.map((chunk) => Buffer.from(chunk))));

/** What the report says about each case, with a word for each row. */
async function statuses(report, cases, folder) {
  const ours = cases.map((each, id) => ({ ...each, id }));
  const { observations, ambiguous } = observe((await read(report)).cases, ours, folder);
  const found = {};
  for (const { caseId, status } of observations) {
    const title = [...ours[caseId].suites, ours[caseId].name].join("/");
    found[title] = [...(found[title]?.split(" ") ?? []), status].sort().join(" ");
  }
  return { ...found, ...(ambiguous > 0 && { ambiguous }) };
}

const casesIn = (path, source) => listTestCases(path, fixture(source)).map((each) => ({ ...each, path }));
const suite = (...cases) => `<testsuite name="a">${cases.join("")}</testsuite>`;
const result = (classname, name, inner = "") => `<testcase classname="${classname}" name="${name}">${inner}</testcase>`;
const FAILURE = '<failure message="no"/>';

// Each of these reports was written by the program that it is named after. Only paths, host names and long stack traces were edited.
describe("real reports", () => {
  const JAVASCRIPT = {
    "cart/adds": "passed",
    'cart/refuses <b> & "quotes"': "failed",
    "cart/when empty/adds": "passed",
    "cart/ships ${cents} cents": "failed passed",
  };

  // Another file has a case named "rounds" too.
  it.each([
    ["vitest.xml", { rounds: "passed" }, 1],
    ["mocha.xml", { rounds: "passed" }, 0],
    ["mocha-junit-reporter.xml", { rounds: "passed" }, 0],
    ["jest-junit.xml", { ambiguous: 1 }, 0],
    ["node-test.xml", { rounds: "passed" }, 1],
  ])("matches %s", async (name, rounds, brokenFiles) => {
    expect(await statuses(fixture(name), casesIn("test/cart.test.js", "cart.js.txt"))).toEqual({
      ...JAVASCRIPT,
      ...rounds,
    });
    const { errors, cases } = await read(fixture(name));
    expect(errors).toHaveLength(brokenFiles);
    expect(cases.find((each) => each.name.includes("refuses")).message).toContain("no money");
  });

  it("matches pytest's, with the reruns of pytest-rerunfailures", async () => {
    expect(await statuses(fixture("pytest.xml"), casesIn("tests/test_cart.py", "cart.py.txt"))).toEqual({
      test_adds: "passed",
      test_pays: "failed",
      test_ships: "failed passed",
      test_settles: "flaky",
      "TestEmpty/test_adds": "passed",
    });
  });

  it("matches SwiftPM's two, of XCTest and Swift Testing", async () => {
    const report = fixture("swiftpm.xml") + fixture("swiftpm-swift-testing.xml");

    expect(await statuses(report, casesIn("Tests/ShopTests/CartTests.swift", "cart.swift.txt"))).toEqual({
      "CartTests/testAdds": "passed",
      "CartTests/testPays": "failed",
      "ShippingTests/shipsFree": "passed",
      "ShippingTests/ships": "failed",
      "ShippingTests/Abroad/shipsFree": "passed",
      rounds: "passed",
    });
  });

  it("does not take pytest's rerun for a pass when another worker's case stands between the attempts", async () => {
    const attempts = [["test_adds"], ["test_pays"], ["test_adds", FAILURE]].map((each) => result("test_cart", ...each));
    const report = `<testsuite name="pytest">${attempts.join("")}</testsuite>`;

    expect(await statuses(report, [{ path: "test_cart.py", suites: [], name: "test_adds" }])).toEqual({
      test_adds: "failed",
    });
  });

  it("matches Gradle's files, joined", async () => {
    const path = "app/src/test/kotlin/com/shop/CartTest.kt";
    const cases = [
      ...["adds", "pays", "waits"].map((name) => ({ path, suites: ["CartTest"], name })),
      { path, suites: ["CartTest", "Shipping"], name: "ships" },
    ];

    expect(await statuses(fixture("gradle.xml"), cases)).toEqual({
      "CartTest/adds": "passed",
      "CartTest/pays": "failed",
      "CartTest/Shipping/ships": "failed passed",
    });
  });

  it("matches JUnit 5's display names in Gradle's, and no row that lacks its case's name", async () => {
    const { cases } = await printCases("app/src/test/kotlin/com/shop/CartTest.kt", fixture("cart.kt.txt"));

    expect(await statuses(fixture("gradle-junit5.xml"), cases)).toEqual({
      "CartTest/adds twice": "passed",
      "CartTest/pays": "failed",
      "CartTest/Empty/isFree": "passed",
    });
  });
});

const KOTLIN = { path: "src/test/kotlin/shop/CartTest.kt", suites: ["CartTest"], name: "adds (twice)" };
const SCRIPT = { path: "web/src/cart.test.ts", suites: ["cart"], name: "adds" };
const kotlin = (inner, classname = "shop.CartTest") => result(classname, "adds (twice)()", inner);
const script = (inner, file = "src/cart.test.ts") => result(file, "cart > adds", inner);

it.each([
  ["a retry as a repeated case", KOTLIN, suite(kotlin(FAILURE), kotlin()), "flaky"],
  ["a merged retry", KOTLIN, suite(kotlin('<flakyFailure message="no"/>')), "flaky"],
  ["retries that all failed", KOTLIN, suite(kotlin(`${FAILURE}<rerunFailure/>`)), "failed"],
  ["two build variants", KOTLIN, suite(kotlin(FAILURE)) + suite(kotlin()), "failed"],
  ["a namesake in another package", KOTLIN, suite(kotlin(FAILURE, "bank.CartTest"), kotlin()), "passed"],
  ["a namesake in another class", KOTLIN, suite(kotlin("", "shop.TaxTest")), undefined],
  ["a namesake in another file", SCRIPT, suite(script(FAILURE, "lib/cart.test.ts"), script()), "passed"],
  ["a path on Windows", SCRIPT, suite(script("", "D:\\a\\shop\\web\\src\\cart.test.ts")), "passed"],
  ["a compiled copy", SCRIPT, suite(script("", "dist/cart.test.js")), "passed"],
  ["rows of one title", SCRIPT, suite(script(), script(FAILURE)), "failed"],
  ["what may be rows or retries", SCRIPT, suite(script(FAILURE), script()), undefined],
  [
    "a title with placeholders",
    { ...SCRIPT, name: "%s $count" },
    suite(result("src/cart.test.ts", "cart > a 2")),
    "passed",
  ],
  [
    "AVA's title",
    { ...SCRIPT, suites: [] },
    "TAP version 13\nok 1 - cart › adds\nnot ok 2 - tax › adds\n\n1..2\n",
    "passed",
  ],
  [
    "Quick's title",
    { path: "Tests/CartSpec.swift", suites: ["a cart"], name: "adds" },
    suite(result("Tests.CartSpec", "a cart, adds")),
    "passed",
  ],
])("reads %s", async (_, testCase, report, status) => {
  expect((await statuses(report, [testCase]))[[...testCase.suites, testCase.name].join("/")]).toBe(status);
});

it.each([
  ["cart › when empty adds", "cart › when empty adds"],
  ["cart › when empty", "adds"],
  ["cart › when empty-adds", "cart › when empty-adds"],
])("matches jest-junit's class %s and name %s, with its ancestorSeparator set", async (classname, name) => {
  const cases = [SCRIPT, { ...SCRIPT, suites: ["cart", "when empty"] }];

  expect(await statuses(suite(result(classname, name)), cases)).toEqual({ "cart/when empty/adds": "passed" });
});

it("needs a module's folder to tell its test from another module's", async () => {
  const cases = [SCRIPT, { ...SCRIPT, path: "admin/src/cart.test.ts" }];

  expect(await statuses(suite(script()), cases)).toEqual({ ambiguous: 2 });
  expect(await statuses(suite(script()), cases, "web/")).toEqual({ "cart/adds": "passed" });
});

it("reads Xcode's repetitions, arguments and devices", async () => {
  const node = (nodeType, name, result, ...children) => ({ nodeType, name, result, children });
  const testCase = (id, ...rest) => ({
    ...node("Test Case", "A display name", ...rest),
    nodeIdentifier: id,
    duration: "1m 0,5s",
  });
  const message = node("Failure Message", "CartTests.swift:6: no money");
  const cases = [
    testCase(
      "CartTests/testAdds()",
      "Passed",
      node("Repetition", "First Run", "Failed", message),
      node("Repetition", "Retry 1", "Passed"),
    ),
    testCase(
      "CartTests/testPays()",
      "Failed",
      node("Device", "iPad", "Failed", message),
      node("Device", "iPhone", "Passed"),
    ),
    testCase(
      "ShippingTests/ships(cents:)",
      "Failed",
      node("Arguments", "1", "Passed"),
      node("Arguments", "2", "Failed"),
    ),
    testCase("ShippingTests/shipsFree()", "Expected Failure"),
    testCase("rounds()", "Passed"),
  ];
  const report = JSON.stringify({
    devices: [],
    testNodes: [node("Test Plan", "Shop", "Failed", node("Unit test bundle", "ShopTests", "Failed", ...cases))],
  });

  expect(await statuses(report, casesIn("ShopTests/CartTests.swift", "cart.swift.txt"))).toEqual({
    "CartTests/testAdds": "flaky",
    "CartTests/testPays": "failed passed",
    "ShippingTests/ships": "failed passed",
    rounds: "passed",
  });
  expect((await read(report)).cases[0]).toMatchObject({
    retriedAfter: "CartTests.swift:6: no money",
    durationMs: 60_500,
  });
});

const REPORT = `<?xml version="1.0"?>\n<!-- a <note> -->\n${suite(result("Cart", "wäscht &amp; &#x2713;", "<failure><![CDATA[a <b>]]></failure>"))}`;
const utf16 = Buffer.from(`\uFEFF${REPORT}`, "utf16le");

it.each([
  ["a byte order mark", Buffer.from(`\uFEFF${REPORT}`)],
  ["UTF-16", utf16],
  ["big-endian UTF-16", Buffer.from(utf16).swap16()],
  ["gzip", gzipSync(REPORT)],
])("reads a report with %s, in pieces that end anywhere", async (_, bytes) => {
  expect(startsLikeResults(bytes)).toBe(true);
  expect((await read(...[...bytes].map((byte) => [byte]))).cases).toMatchObject([
    { name: "Cart.wäscht & ✓", message: "a <b>" },
  ]);
});

it("never takes a report that is cut short for a whole one", async () => {
  for (const whole of [REPORT, gzipSync(REPORT), '{"testResults": []}'])
    for (let length = 0; length < whole.length; length++)
      await expect(read(whole.slice(0, length))).rejects.toMatchObject({ code: "bad-input" });
  await expect(read(REPORT.slice(0, -12), REPORT)).rejects.toThrow("truncated");
});

it.each(
  [
    ["", "it is empty"],
    ['<?xml version="1.0"?>\n<coverage/>', 'no known format: it starts with "<coverage/>"'],
    ["PK\x03\x04\0\0", "an archive"],
    ['<!DOCTYPE a><testsuite><testcase name="&a;"/></testsuite>', "malformed XML on line 1: undefined entity"],
    ["<testsuite>".repeat(101), "nested more than 100 levels"],
    ['{"testNodes": [{}]}', "testNodes.0.nodeType"],
    [`{"testNodes": ${'[{"nodeType": "", "children": '.repeat(20_000)}[]${"}]".repeat(20_000)}}`, "nested too deeply"],
  ].map(([report, cause]) => ({ report, cause })),
)("refuses a report with the cause: $cause", async ({ report, cause }) => {
  await expect(read(report)).rejects.toThrow(cause);
});

it("refuses a small gzip file that unpacks to more than the limit", async () => {
  const mebibyte = gzipSync(" ".repeat(2 ** 20));

  await expect(read(gzipSync("<testsuite>"), ...Array(256).fill(mebibyte))).rejects.toMatchObject({
    code: "too-large",
    message: expect.stringContaining("larger than 256 MiB"),
  });
});
