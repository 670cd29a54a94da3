import { expect, it } from "vitest";
import { leadsOnPresumption, restsOnPresumption } from "./presumption";

it.each([
  ["lifts the tests over the threshold", 70, [], true],
  ["is the only gain that the whole old suite might leave", 10, ["killed", "presumed"], true],
  ["stands beside a fault that is surely new", 10, ["presumed"], false],
])("waits for a presumed timeout if it matters, and not otherwise: it %s", (_, minPercent, inDoubt, waits) => {
  const trials = new Map([
    ["killed", { outcome: "killed" }],
    ["presumed", { outcome: "timeout", isPresumed: true }],
    ["survived", { outcome: "survived" }],
  ]);
  const faults = [...trials.keys()];
  const passes = [{ faults, trials, isInHead: true, isInBase: false }];

  expect(restsOnPresumption(faults, new Set(inDoubt), passes, minPercent)).toBe(waits);
});

const TRIALS = { k: { outcome: "killed" }, s: { outcome: "survived" }, p: { outcome: "timeout", isPresumed: true } };

it.each([
  ["kss", "kps", true],
  ["kss", "sps", true],
  ["kss", "kpk", false],
  ["kps", "kpk", false],
  ["kks", "ssp", false],
])("from the outcomes %s to %s, the comparison rests on a presumed timeout: %s", (before, now, does) => {
  const faults = [1, 2, 3].map((line) => ({ line }));
  const earlier = { mutants: faults.map((fault, index) => ({ ...fault, ...TRIALS[before[index]] })) };
  const trials = new Map(faults.map((fault, index) => [fault, TRIALS[now[index]]]));

  expect(leadsOnPresumption(faults, [{ faults, trials, isInHead: true }], earlier)).toBe(does);
});
