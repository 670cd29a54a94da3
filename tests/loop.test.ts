import { existsSync } from "node:fs";
import path from "node:path";
import { expect, it, vi } from "vitest";
import { coverageTrend } from "@/lib/coverage/snapshots";
import { RunLog } from "@/lib/records/runs/run-log";
import { useDatabase } from "./support/database";
import { fullLoop } from "./support/loop";
import { CART, GOOD_TEST, SOURCE, TEST } from "./support/tiny-app";

useDatabase();

const writesGoodTest = { write: [{ files: { [TEST]: GOOD_TEST } }] };

it("takes a file from the coverage report to a merged pull request and higher coverage", async () => {
  const loop = await fullLoop({ script: writesGoodTest, settings: { verification: { level: "full", repeats: 1 } } });

  const counted = vi.spyOn(RunLog.prototype, "countFaults");

  await loop.backfill();
  expect(counted).toHaveBeenLastCalledWith({ tried: 12, caught: 12, total: 12, areOldTests: false });
  expect(await loop.pullRequest()).toMatchObject({ state: "open", paths: [SOURCE], assigned: ["admin"] });
  expect((await loop.pullRequest()).body).toContain("**Faults caught:** 12 of 12 (100%); 0 before this change");
  expect(existsSync(path.join(loop.folder, TEST))).toBe(false);

  await loop.review("approved");
  expect(await loop.pullRequest()).toMatchObject({ state: "merged" });
  expect(existsSync(path.join(loop.folder, TEST))).toBe(true);
  expect(loop.git("status", "--porcelain")).toBe("");
  expect(loop.git("branch", "--list", "coverloop/*")).toBe("");
  const [before, after] = (await coverageTrend(loop.repository.id)).map(({ totals }) => totals.view_model.coveredLines);
  expect(after).toBeGreaterThan(before);
});

it("repairs a pull request whose changed fake breaks another test in CI", async () => {
  const loop = await fullLoop({
    script: {
      write: [{ files: { [TEST]: GOOD_TEST, "test/fakes/prices.mjs": "export const PRICES = [1, 2, 3];\n" } }],
      repair: [{ files: { "test/fakes/prices.mjs": "export const PRICES = [1, 2];\n" } }],
    },
  });

  await loop.backfill();

  expect((await loop.runs()).map(({ task, status }) => `${task} ${status}`)).toEqual([
    "write succeeded",
    "repair succeeded",
  ]);
  expect(loop.agent.calls("repair")[0].prompt).toContain("3 !== 2");
  expect(await loop.pullRequest()).toMatchObject({ ownership: "ours", assigned: ["admin"] });
});

it("rejects an agent that keeps editing the app, and cools the file down", async () => {
  const loop = await fullLoop({
    script: { write: [{ files: { [TEST]: GOOD_TEST, [SOURCE]: `${CART}// edited\n` } }] },
  });

  await loop.backfill();
  await loop.backfill();

  expect(await loop.runs()).toMatchObject([{ status: "rejected", reason: expect.stringContaining("production-edit") }]);
  expect(loop.agent.calls("write").map(({ prompt }) => prompt.includes("production-edit"))).toEqual([
    false,
    true,
    true,
  ]);
  expect(await loop.cooldowns()).toMatchObject([{ path: SOURCE }]);
  expect(loop.git("branch", "--list", "coverloop/*")).toBe("");
});
