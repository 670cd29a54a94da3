import { expect, it } from "vitest";
import { describeEvidence } from "../describe-evidence";
import { emptyEvidence } from "../verdict";
import { belowFaultFloor } from "./floor";
import { isStrongEnough, joinPasses, strengthOf } from "./score";

const OUTCOMES = { k: "killed", s: "survived", u: "unreached", t: "timeout", x: "did-not-build" };
/** One letter for each fault's outcome. */
const faultsOf = (letters) =>
  [...letters].map((letter, line) => ({ path: "a.js", line, mutated: "", outcome: OUTCOMES[letter] }));

it.each([
  ["kkkkkkksuu", 70, true],
  ["kkkkkkksuuu", 70, false],
  ["kkts", 70, true],
  ["kks", 70, true],
  ["ks", 70, false],
  ["kku", 70, false],
  ["s", 70, false],
  ["kss", 70, false],
  ["kks", 80, false],
  ["kkkxxxxx", 100, true],
])("takes %s at a threshold of %i as strong enough: %s", (letters, threshold, expected) => {
  const faults = faultsOf(letters);

  expect(isStrongEnough(strengthOf(faults, faults.length, "time"), faults, threshold)).toBe(expected);
});

it("gives a sample its margin, and calls nothing else a sample", () => {
  const faults = faultsOf("k".repeat(80) + "s".repeat(20));

  expect(strengthOf(faults, 1000, "time").sample).toEqual({ of: 1000, marginPercent: 9, cause: "time" });
  expect(strengthOf(faultsOf("kx"), 2, "time").sample).toBeNull();
  expect(strengthOf(faultsOf("xx"), 2, "time")).toBeNull();
});

it.each([
  [10, 51],
  [20, 51],
  [10, 200],
  [40, 200],
])("gives a sample of %i in %i a margin that holds 19 times in 20, whatever the strength", (size, whole) => {
  const ways = (n, k) => (k === 0 ? 1 : (ways(n - 1, k - 1) * n) / k);
  const chanceToHold = (all) =>
    Array.from({ length: size + 1 }, (_, caught) => {
      const { sample } = strengthOf(faultsOf("k".repeat(caught) + "s".repeat(size - caught)), whole, "time");
      const holds = Math.abs(caught / size - all / whole) <= sample.marginPercent / 100;
      return holds ? (ways(all, caught) * ways(whole - all, size - caught)) / ways(whole, size) : 0;
    }).reduce((sum, chance) => sum + chance);

  expect(Math.min(...Array.from({ length: whole + 1 }, (_, all) => chanceToHold(all)))).toBeGreaterThanOrEqual(0.95);
});

it("counts unreached faults only as far as the others were tried", () => {
  const [a, b, c, d] = faultsOf("uuuu");
  const pass = { faults: [b, d], trials: new Map([[b, { outcome: "killed" }]]), isInHead: true, isInBase: false };

  expect(joinPasses([a, b, c, d], [pass]).map(({ outcome }) => outcome)).toEqual(["unreached", "killed"]);
});

it("does not take a fault that the compiler refused for the last one that was tried", () => {
  const [a, b, c, d] = faultsOf("uuuu");
  const trials = new Map([
    [a, { outcome: "killed" }],
    [d, { outcome: "did-not-build" }],
  ]);

  expect(joinPasses([a, b, c, d], [{ faults: [a, b, d], trials, isInHead: true }])).toHaveLength(1);
});

it.each([
  ["kks", "kss", 1],
  ["kks", "kuk", 0],
  ["kkk", "k", 0],
])("refuses a repair from %s to %s only for a net loss", (before, after, failures) => {
  const proof = { floor: { mutants: faultsOf(before) }, evidence: { mutants: faultsOf(after) } };

  expect(belowFaultFloor(proof)).toHaveLength(failures);
});

it("does not show the evidence of version 0.1 as strength", () => {
  const { strength: _, ...released } = { ...emptyEvidence("full"), mutants: faultsOf("kk"), mutantsPlanned: 2 };

  expect(describeEvidence(released)).toContain("2 of 2 on covered lines only, so this is not the tests' strength");
});
