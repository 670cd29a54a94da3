import { expect, it } from "vitest";
import { afterRun } from "./flake-steps";

const FIX = { campaign: "fix-flaky-test", status: "succeeded", reason: null, pullRequest: null };
const REMOVAL = { ...FIX, campaign: "remove-flaky-test" };
const ENDED = new Date(0);
const withPull = (run, pull) => ({ ...run, pullRequest: { number: 7, state: "closed", endedAt: ENDED, ...pull } });
const removes = (text) => ({ stage: "waiting", runId: null, whyRemove: expect.stringContaining(text) });
const stops = (text) => ({ stage: "stopped", reason: expect.stringContaining(text) });
const AFRESH = { stage: "waiting", runId: null, setbacks: 1 };

it.each([
  [{}, withPull(FIX, { state: "merged" }), { stage: "fixed", endedAt: ENDED }],
  [{}, withPull(REMOVAL, { state: "merged" }), { stage: "removed", endedAt: ENDED }],
  [{}, { ...FIX, status: "rejected", reason: "flaky: It still fails.\nThe log" }, removes("It still fails.\n```")],
  [{}, { ...REMOVAL, status: "rejected" }, stops("No removal passed")],
  [{}, { ...FIX, status: "failed" }, AFRESH],
  [{ setbacks: 1 }, { ...FIX, status: "failed" }, removes("The run for a fix failed.")],
  [{}, { ...FIX, status: "cancelled" }, stops("cancelled")],
  [{}, withPull(FIX, { closedBy: "ann", closeReason: "rejected" }), stops("ann closed #7")],
  [{}, withPull(REMOVAL, { closedBy: "ann", closeReason: "rejected" }), stops("ann closed #7")],
  [{}, withPull(FIX, { closeReason: "stale" }), stops("Nobody approved #7")],
  [{}, withPull(REMOVAL, { closeReason: "conflict" }), AFRESH],
  [{ setbacks: 1 }, withPull(FIX, { closeReason: "repairs-exhausted" }), removes("The fix in #7")],
  [{ setbacks: 1 }, withPull(REMOVAL, { closeReason: "conflict" }), stops("The removal in #7")],
  [{ endedAt: ENDED }, withPull(FIX, { closeReason: "conflict" }), stops("The case has changed")],
  [{ stage: "stopped" }, withPull(FIX, { state: "open" }), { stage: "fixing" }],
])("takes a flake with %o on from %o", (flake, run, change) => {
  expect(afterRun({ stage: "fixing", setbacks: 0, endedAt: null, ...flake }, run)).toMatchObject(change);
});

it.each([
  ["fixing", { ...FIX, status: "waiting" }],
  ["fixing", withPull(FIX, { state: "open" })],
  ["stopped", withPull(FIX, { closeReason: "conflict" })],
])("leaves a flake %s with %o", (stage, run) => {
  expect(afterRun({ stage, setbacks: 0, endedAt: null }, run)).toBeUndefined();
});
