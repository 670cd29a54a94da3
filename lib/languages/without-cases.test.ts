import { expect, it } from "vitest";
import { readTestSource } from "./test-source";
import { withoutCases } from "./without-cases";

// What stands between « and » has to go.
it.each([
  [
    "a.test.ts",
    'describe("a", () => {\n  it("good", () => {});«\n\n  // Why.\n  it.each([1])("bad", () => {});»\n});\n',
  ],
  [
    "a.test.ts",
    'it("good", () => {});«\n\ndescribe("a", () => {\n  it("bad", () => {});\n  it("bad 2", () => {});\n});»\n',
  ],
  ["a.test.ts", 'describe("a", () => {«\n  it("bad", () => {});\n»\n  it("good", () => {});\n});\n'],
  ["a.test.ts", 'import "a";«\r\n\r\nit("bad", () => {});»\r\n\r\nit("good é", () => {});\r\n'],
  [
    "test_a.py",
    "def test_good():\n    pass«\n\n\nclass TestA:\n    @mark.slow\n    def test_bad(self):\n        pass»\n",
  ],
  ["Tests/ATests.swift", "import Testing\nstruct ATests {\n  @Test func good() {}«\n\n  @Test func bad() {}»\n}\n"],
  ["src/test/ATest.kt", "class ATest {«\n  @Test\n  fun `bad one`() {\n  }»\n  @Test\n  fun good() {\n  }\n}\n"],
])("cuts the bad cases out of %s", (path, marked) => {
  const source = readTestSource(path, marked.replace(/[«»]/g, ""));
  const bad = new Set(source.cases.filter(({ name }) => name.includes("bad")));

  expect(withoutCases(source, bad)).toBe(marked.replace(/«.*»/s, ""));
  expect(withoutCases(source, new Set(source.cases))).toBeNull();
});
