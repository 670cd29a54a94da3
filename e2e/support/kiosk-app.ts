import { appWith, CONFIG } from "./till-app";

export const SOURCE = "src/kiosk-view-model.mjs";
export const TEST = "test/kiosk-view-model.test.mjs";

const KIOSK = `export function total(prices) {
  let sum = 0;
  for (const price of prices) {
    sum += price;
  }
  return sum;
}

export function shipping(sum) {
  if (sum >= 50) {
    return 0;
  }
  return 5;
}

export function isOpen(time) {
  return time.getHours() >= 9;
}

export function label(sum) {
  return (process.env.CURRENCY ?? "$") + sum;
}
`;

// The third case depends on the time zone, and the fourth on a variable that only CI sets.
const TESTS = `import assert from "node:assert/strict";
import { test } from "node:test";
import * as kiosk from "../${SOURCE}";

test("adds the prices", () => {
  assert.equal(kiosk.total([2, 3]), 5);
});

test("ships free from 50", () => {
  assert.equal(kiosk.shipping(49), 5);
  assert.equal(kiosk.shipping(50), 0);
});

test("opens at nine", () => {
  assert.equal(kiosk.isOpen(new Date("2026-01-05T08:59Z")), false);
  assert.equal(kiosk.isOpen(new Date("2026-01-05T09:00Z")), true);
});

test("labels a sum", () => {
  assert.equal(kiosk.label(5), "$5");
});
`;

const AGENT = `
import fs from "node:fs";
const test = ${JSON.stringify(TEST)};
if (process.env.COVERLOOP_TASK === "judge") console.log('{"verdict": "accept", "reason": "Scripted."}');
else if (fs.existsSync(test)) fs.writeFileSync(test, fs.readFileSync(test, "utf8").replaceAll('Z")', '")'));
else fs.writeFileSync(test, ${JSON.stringify(TESTS)});
`;

/** One untested view model, and a scripted agent that writes flaky tests for it and later fixes one of them. */
export function kioskApp() {
  return appWith("kiosk", AGENT, {
    [SOURCE]: KIOSK,
    // With more repeat runs, the proof would refuse the case that depends on the time zone.
    ".coverloop.yml": `${CONFIG}settings:
  verification: { repeats: 1 }
  flakes: { reproductionRuns: 3 }
`,
    "test/smoke.test.mjs": `import assert from "node:assert/strict";
import { test } from "node:test";

test("loads", async () => {
  assert.ok(await import("../${SOURCE}"));
});
`,
  });
}
