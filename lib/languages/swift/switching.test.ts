import { expect, it } from "vitest";
import { findFaults } from "../faults/find-faults";
import { switchedSource } from "../faults/switched-source";
import { switching } from "./switching";

// contracts/swift.test.ts compiles such sources.

const rows = (count, row) => Array.from({ length: count }, (_, n) => row(n + 100)).join("\n");

it.each([
  ["a switch", (count) => `func f() -> Int { switch a {\n${rows(count, (n) => `case "c${n}": return b * ${n}`)}\n} }`],
  ["a table of lists", (count) => `let a = [\n${rows(count, (n) => `"c${n}": [b, ${n}],`)}\n]`],
  ["a table of values", (count) => `let a = [\n${rows(count, (n) => `Rate(cents: 2 * ${n}),`)}\n]`],
  ["a run of assignments", (count) => `func f() {\n${rows(count, (n) => `rates["code ${n}"] = b * ${n}`)}\n}`],
  [
    "a table in a function",
    (count) => `func f() {\nlet a = [\n${rows(count, (n) => `"the code of country ${n}",`)}\n]\n}`,
  ],
  ["a long loop", (count) => `func f() { for a in b {\n${rows(count, (n) => `if a > ${n} { g(a * ${n}) }`)}\n} }`],
  [
    "a switch with an `#if` and a `fallthrough`",
    (count) =>
      `func f() { switch a {\ncase 0: fallthrough\ncase 1:\n#if DEBUG\ng()\n#endif\nh()\n${rows(count, (n) => `case ${n}: g(b * ${n})`)}\n} }`,
  ],
])("grows only as fast as %s does", (_, sourceOf) => {
  const sizeOf = (text) => switchedSource(text, findFaults("A.swift", text), switching).text.length;

  expect(sizeOf(sourceOf(200)) / sizeOf(sourceOf(50))).toBeLessThan(4.5);
});

it("asks no switch inside a short loop", () => {
  const text = 'func f() { for a in b { switch a { case "cd": g(a * 2)\ndefault: break } } }';

  expect(findFaults("A.swift", text).filter(({ site }) => site.start > text.indexOf("for"))).toEqual([]);
});

const ROW = '["id": 1, "name": "Anna", "tags": ["staff", "berlin"]]';
const sitesIn = (text) => new Set(findFaults("A.swift", text).map(({ site }) => text.slice(site.start, site.end)));

it.each([
  ...["% c", "<< c", "| c", "..< c", "is C", "// Why.\n> c"].map((rest) => `a = b * 2\n${rest}`),
  `outer: // Why.\nfor a in b * 2 {\n${rows(30, (n) => `let a${n} = one.value, b${n} = other.value`)}\nlet c = a * 2\ncontinue outer }`,
  `let a: [Any] = [${ROW}]`,
])("in a long block, takes no part of %j for a site of its own", (code) => {
  const text = `func f() -> D {\n${rows(30, (n) => `let a${n} = one.value, b${n} = other.value`)}\n${code}\nreturn d\n}`;

  expect(
    [...sitesIn(text)].filter((site) => site.includes("b * 2") || ROW.includes(site) || site.includes(ROW)),
  ).toEqual([text.slice(text.indexOf("{") + 1, -1)]);
});

it("switches each row of a table of `Any` as a whole", () => {
  expect(sitesIn(`let a: [Any] = [${ROW}]`)).toContain(ROW);
  expect(sitesIn(`let a: [Any] = [${ROW}]`)).not.toContain('"staff"');
});
