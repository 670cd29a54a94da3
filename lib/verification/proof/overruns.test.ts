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
