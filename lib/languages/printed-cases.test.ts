import { expect, it } from "vitest";
import { IN_ONE_CHANGE, matchCases } from "./match-cases";
import { mayHide, printCases } from "./printed-cases";

const FILES = {
  ts: [
    "test/cart.test.ts",
    `import { describe, expect, it } from "vitest";
describe("Cart", () => {
  it("adds", () => {
    expect(add(1, 2)).toBe(3);
  });
  it("empties", () => {
    expect(empty("cart")).toEqual([]);
  });
});
`,
  ],
  swift: [
    "Tests/CartTests.swift",
    `import XCTest
final class CartTests: XCTestCase {
  func testAdds() throws {
    XCTAssertEqual(add(1, 2), 3)
  }
  func testEmpties() {
    XCTAssertTrue(empty().isEmpty)
  }
}
`,
  ],
  kotlin: [
    "app/src/test/kotlin/CartTest.kt",
    `import org.junit.Test
class CartTest {
  @Test
  fun \`adds up\`() {
    assertEquals(3, add(1, 2))
  }
  @Test
  fun empties() {
    assertTrue(empty().isEmpty())
  }
}
`,
  ],
  python: [
    "tests/test_cart.py",
    `import pytest

def test_adds():
    assert add(1, 2) == 3

def test_empties():
    assert empty("cart") == []
`,
  ],
};

async function versions(language, from, to) {
  const [path, text] = FILES[language];
  const changed = text.replaceAll(from, to);
  expect(changed).not.toBe(text);
  return [await printCases(path, text), await printCases(path, changed)];
}

async function fates(language, from, to) {
  const [before, after] = await versions(language, from, to);
  const became = matchCases(before.cases, after.cases, IN_ONE_CHANGE);
  return before.cases
    .map((old) => {
      const now = became.get(old);
      if (now ? now.isGarbled : mayHide(after, old)) return "unsure";
      return !now ? "gone" : !now.runs ? "off" : now.fingerprint === old.fingerprint ? "same" : "edited";
    })
    .join(" ");
}

it.each([
  ["ts", "\n", "\r\n", "same same"],
  ["ts", '"', "'", "same same"],
  ["ts", "add(1, 2)", "add(\n// One and two.\n1,\n2,\n)", "same same"],
  ["ts", '"adds"', '"adds two numbers"', "same same"],
  ["ts", '"Cart"', '"The cart"', "same same"],
  ["ts", "toBe(3)", "toBeGreaterThan(0)", "edited same"],
  ["ts", 'it("adds"', 'it.skip("adds"', "off same"],
  ["ts", 'it("adds"', 'it.skipIf(isWindows)("adds"', "edited same"],
  ["ts", 'it("adds"', 'it.only("adds"', "edited off"],
  ["ts", 'describe("', 'describe.skip("', "off off"],
  ["ts", /^ {2}it\("adds".*\n.*\n.*/gm, "/* $& */", "gone same"],
  ["ts", /"adds".*\n.*/g, '"rounds", () => {\n    expect(round(2.5)).toBe(4);', "gone same"],
  ["swift", "\n", "\r\n", "same same"],
  ["swift", "testAdds", "testAddsTwoNumbers", "same same"],
  ["swift", "CartTests", "BasketTests", "same same"],
  ["swift", "testAdds", "disabled_testAdds", "off same"],
  ["swift", "throws {", 'throws {\n    throw XCTSkip("Fails if slow")', "off same"],
  ["swift", "throws {", "throws {\n    try XCTSkipIf(isCI)", "edited same"],
  ["swift", "throws {", "throws {\n    guard hasKey else { throw XCTSkip() }", "edited same"],
  ["swift", "), 3)", "), 4)", "edited same"],
  ["kotlin", "\n", "\r\n", "same same"],
  ["kotlin", "`adds up`", "addsUp", "same same"],
  ["kotlin", "  fun empties", "  @Ignore\n  fun empties", "same off"],
  ["python", "\n", "\r\n", "same same"],
  ["python", "test_adds():", 'test_sums():\n    """It sums."""', "same same"],
  ["python", "def test_adds", "@pytest.mark.skip\ndef test_adds", "off same"],
  ["python", "def test_adds", "@pytest.mark.xfail\ndef test_adds", "off same"],
  ["python", "== 3", "> 0", "edited same"],
])("in %s, replacing %j with %j leaves the cases %s", async (language, from, to, expected) => {
  expect(await fates(language, from, to)).toBe(expected);
});

it.each([
  ["ts", "toBe(3);\n  });", "toBe(3);"],
  ["ts", '  it("adds"', '<<<<<<< HEAD\n  it("adds"'],
  ["ts", '"adds"', '"adds'],
  ["swift", "3)\n  }", "3)"],
  ["kotlin", "2))\n  }", "2))"],
  ["python", "add(1, 2)", "add(1, 2"],
])("in %s, the syntax error of %j as %j changes no case for sure", async (language, from, to) => {
  expect(await fates(language, from, to)).toMatch(/^(unsure|same) (unsure|same)$/);
});

it("tells a change of the code that the cases share from a new case", async () => {
  const shared = async (from, to) => (await versions("ts", from, to)).map(({ cases }) => cases[0].sharedFingerprint);

  expect(new Set(await shared('  it("adds"', '  it("is new", () => {});\n  it("adds"')).size).toBe(1);
  expect(new Set(await shared('  it("adds"', '  beforeEach(reset);\n  it("adds"')).size).toBe(2);
});
