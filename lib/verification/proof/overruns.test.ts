import { expect, it } from "vitest";
import { findFaults } from "@/lib/languages/faults/find-faults";
import { switchOf } from "@/lib/languages/faults/switches";
import { Overruns } from "./overruns";

const SOURCE = "function scan(reader) {\n  while (!reader.token && reader.pos < END) reader.next();\n}";

it.each([
  [{ pos: 9, END: 20 }, true],
  [{ pos: 9, END: 3e7 }, false],
  [{ pos: 9 }, false],
])("with the sizes %j, a loop whose whole condition is the fault's copy looks endless: %s", (sizes, does) => {
  const faults = findFaults("a.js", SOURCE);
  const fault = faults.find(({ operator }) => operator === "logic");
  const overrun = { lastSwitches: [switchOf(fault)], isRecursing: false, sizesBefore: sizes, sizes };

  expect(new Overruns(new Map([["a.js", SOURCE]]), faults).looksEndless(fault, overrun)).toBe(does);
});

it("pays no heed to a comparison that the fault has removed", () => {
  const source = "function scan(n) {\n  while (n < 9) {\n    if (n < END) go();\n    n = next(n);\n  }\n}";
  const faults = findFaults("a.js", source);
  const fault = faults.find(({ mutated }) => mutated === "while (n < 9) {}");
  const overrun = { lastSwitches: [switchOf(fault)], isRecursing: false, sizesBefore: { n: 1 }, sizes: { n: 1 } };

  expect(new Overruns(new Map([["a.js", source]]), faults).looksEndless(fault, overrun)).toBe(true);
});

it.each([
  ["isDone(n)", [], true],
  ["isDone(n)", ["isDone"], false],
  ["isDone(n)", ["report"], true],
  ["scan(isDone)", ["isDone"], false],
  ["scan(n)", ["scan"], true],
  ["Math.floor(time / job.now)", [], true],
  ['date.has(choice, "random")', [], true],
  ["isPast(new Date(n))", [], true],
  ["isPast(new Date())", [], false],
  ["Math.random()", [], false],
  ["isPast(Date.now())", [], false],
])("a loop that waits for `%s`, with the callbacks %j, looks endless: %s", (call, opaque, does) => {
  const source = `function scan(n) {\n  while (!${call}) report(n + 1);\n}`;
  const faults = findFaults("a.js", source);
  const fault = faults.find(({ operator }) => operator === "arithmetic");
  const overrun = { lastSwitches: [switchOf(fault)], isRecursing: false, sizesBefore: {}, sizes: {}, opaque };

  expect(new Overruns(new Map([["a.js", source]]), faults).looksEndless(fault, overrun)).toBe(does);
});
