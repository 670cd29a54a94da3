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
