import { createRequire } from "node:module";
import { expect, it } from "vitest";
import { packagePath } from "@/lib/platform/paths";

const { createProbe } = createRequire(import.meta.url)(packagePath("runners", "session", "probe.cjs"));

it("ends a loop at the step limit, but not a recursion that has lost its cache", () => {
  const [looping, recursing] = [createProbe({ stepLimit: 100 }), createProbe({ stepLimit: 100 })];
  const ways = (n) => (recursing.isOn(1) || n < 2 ? 1 : ways(n - 1) + ways(n - 2));
  ways(15);

  expect(() => {
    while (!looping.isOn(1));
  }).toThrow("does not come to an end");
  // It is already past the limit, and past the time that a loop gets after that.
  expect(ways(28)).toBe(514_229);
  expect([looping, recursing].map((probe) => probe.findings().isEndless)).toEqual([true, false]);
});
