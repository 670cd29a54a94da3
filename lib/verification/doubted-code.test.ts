import { expect, it } from "vitest";
import { findFaults } from "@/lib/languages/faults/find-faults";
import { doubtedCode } from "./doubted-code";
import { isInTarget, withDoubted } from "./target";

const path = "a.ts";
const text = `function f(x) {\n${Array.from({ length: 59 }, (_, index) => `  g(x, ${index});\n`).join("")}}\n`;
const calling = (name) => [{ testCase: { body: { text: `expect(${name}(1)).toBe(2);` } } }];
const doubt = (target, from, to) =>
  doubtedCode(target, new Map([[path, text]]), {
    lines: [{ file: path, from, to }],
    failing: calling("f"),
    passing: [],
  });

it("leaves out the named lines, and finds them again after they have moved", () => {
  const [file] = withDoubted([{ path }], doubt([{ path }], 10, 11));

  const leftOut = findFaults(path, `// New.\n${text}`).filter((fault) => !isInTarget(file, fault));

  expect(file.doubted).toMatchObject([{ function: "f", from: 10, to: 11 }]);
  expect(leftOut.map(({ line }) => line)).toEqual([11, 12]);
});

it("leaves out nothing that would make more than a third of the target, counting earlier bugs", () => {
  const third = doubt([{ path }], 10, 29);

  expect(third).toHaveLength(1);
  expect(doubt([{ path }], 10, 30)).toEqual([]);
  expect(doubt(withDoubted([{ path }], third), 40, 40)).toEqual([]);
});

it("leaves out named lines of a later instalment too, within the same third", () => {
  const texts = new Map([[path, `${text}${text.replace("f(x)", "later(x)")}`]]);
  const doubtUpTo = (to) =>
    doubtedCode([{ path, functions: ["f"] }], texts, {
      lines: [{ file: path, from: 70, to }],
      failing: calling("later"),
      passing: [],
    });

  expect(doubtUpTo(71)).toMatchObject([{ path, doubted: [{ function: "later", from: 70, to: 71 }] }]);
  expect(doubtUpTo(90)).toEqual([]);
});

it.each([
  ["a", ["a", "near", "far"]],
  ["b", ["b"]],
  ["nothing", []],
])("leaves out only the named lines that a failing test of %s uses", (name, expected) => {
  const bodies = { a: "near(x)", near: "far(x)", far: "near(x)", b: "x" };
  const small = Object.entries(bodies).map(([each, body]) => `function ${each}(x) {\n  return ${body} + 1;\n}\n`);
  const texts = new Map([[path, `${small.join("")}const LIMIT = 1 + 2;\n${text}`]]);

  const left = doubtedCode([{ path }], texts, {
    lines: [{ file: path, from: 1, to: 13 }],
    failing: calling(name),
    passing: [],
  });

  expect(left.flatMap(({ doubted }) => doubted.map((code) => code.function))).toEqual(expected);
});
