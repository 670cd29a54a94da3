import { expect, it } from "vitest";
import { DEFAULT_SETTINGS } from "@/lib/settings/settings";
import { emptyEvidence } from "@/lib/verification/verdict";
import { describeWeaknesses } from "./weaknesses";

const SURVIVOR = {
  path: "a.js",
  line: 1,
  operator: "boundary",
  outcome: "survived",
  original: "a > b",
  mutated: "a >= b",
};

function weaknessesAt(caught) {
  const strength = { caught, possible: 100, caughtBefore: 0, sample: null };
  return describeWeaknesses(
    { ...emptyEvidence("full"), strength, mutants: [SURVIVOR] },
    DEFAULT_SETTINGS.agent.aimPercent,
  );
}

it("hands survivors back until the tests catch 95% of the faults", () => {
  expect(weaknessesAt(94)).toContain("+ a >= b");
  expect(weaknessesAt(95)).toBeUndefined();
});
