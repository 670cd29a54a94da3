import { expect, it } from "vitest";
import { db } from "@/lib/platform/database";
import { lastResults } from "@/lib/test-results/receipts";
import { useDatabase } from "../support/database";
import { temporaryFolder } from "../support/folders";
import { localLoop } from "../support/loop";
import { CART, GOOD_TEST, SOURCE, TEST } from "../support/tiny-app";
import { testOf, xcodeLoop } from "../support/xcode/shop";

useDatabase();

const BROKEN = CART.replace(">= 50", "> 50");

async function merged(loop) {
  await loop.backfill();
  await loop.review("approved");
  await loop.sweep();
  return { where: { repositoryId: loop.repository.id }, include: { case: true }, orderBy: { id: "asc" } };
}

it("runs a local repository's merged tests on its new commits, with or without a sweep between them", async () => {
  const loop = await localLoop({ script: { write: [{ files: { [TEST]: GOOD_TEST } }] } });
  const all = await merged(loop);
  expect(await lastResults(loop.repository.id)).toMatchObject({
    source: "command",
    state: "recorded",
    cases: 2,
    failed: 0,
  });
  expect(await db().mergedCase.count({ where: { ...all.where, durationMs: { gt: 0 } } })).toBe(2);

  const first = [loop.commit({ [SOURCE]: BROKEN }), loop.commit({ [SOURCE]: CART })];
  const second = loop.commit({ [SOURCE]: BROKEN });
  await loop.sweep();
  const name = "ships free from 50";
  expect(await db().caseFailure.findMany(all)).toMatchObject([
    { outcome: "regression", failedOn: first[0], passedOn: first[1], case: { name } },
    { outcome: "failing", failedOn: second },
  ]);

  loop.commit({ [TEST]: null });
  await loop.sweep();
  expect(await db().caseFailure.findMany(all)).toMatchObject([{ outcome: "regression" }, { outcome: "upkeep" }]);
  expect(await db().flake.findMany(all)).toEqual([]);
});

it("runs a failed case again, so that a flake is not taken for a regression", async () => {
  const loop = await localLoop({ script: { write: [{ files: { [TEST]: GOOD_TEST } }] } });
  const all = await merged(loop);
  const mark = JSON.stringify(`${temporaryFolder()}/has-run`);
  const failsOnce = CART.replace("return 5;", `return existsSync(${mark}) ? 5 : writeFileSync(${mark}, "");`);
  // The coverage command would use up the one failure.
  await loop.set({ coverage: { source: "upload" } });

  const commit = loop.commit({ [SOURCE]: `import { existsSync, writeFileSync } from "node:fs";\n${failsOnce}` });
  await loop.sweep();

  expect(await db().flake.findMany(all)).toMatchObject([{ commit, case: { name: "ships free from 50" } }]);
  expect(await db().caseFailure.findMany(all)).toEqual([]);
});

it("takes the results of its merged tests from the checks of a later pull request", async () => {
  const [otherSource, otherTest] = [SOURCE, TEST].map((file) => file.replace("cart", "till"));
  const loop = await localLoop({ script: { write: [{ files: { [TEST]: GOOD_TEST } }] } });
  const { where } = await merged(loop);
  loop.agent.rescript({ write: [{ files: { [otherTest]: GOOD_TEST.replace("cart-", "till-") } }] });
  loop.commit({ [otherSource]: `${CART}export const twice = (sum) => 2 * sum;\n` });
  await loop.sweep();

  await loop.backfill();

  const { branch } = await db().pullRequest.findFirstOrThrow({ where: { ...where, state: "open" } });
  expect(await db().receivedResults.findMany({ where: { ...where, branch } })).toMatchObject([
    { state: "recorded", cases: 2, failed: 0 },
  ]);
});

it("reads every case from Xcode's result bundle", async () => {
  const settings = { verification: { level: "tests", repeats: 1 } };
  const loop = await xcodeLoop({ script: { write: [testOf("CartViewModel")] }, settings });

  await merged(loop);

  expect(await lastResults(loop.repository.id)).toMatchObject({ state: "recorded", cases: 1, failed: 0 });
});
