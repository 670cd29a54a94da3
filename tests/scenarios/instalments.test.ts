import { expect, it } from "vitest";
import { db } from "@/lib/platform/database";
import { clearBlocker } from "@/lib/records/blockers/blockers";
import { unfinishedFiles } from "@/lib/records/files/unfinished";
import { recordRenamed } from "@/lib/records/repositories";
import { candidatesOf } from "@/lib/selection/candidates";
import { DEFAULT_SETTINGS } from "@/lib/settings/settings";
import { useDatabase } from "../support/database";
import { lcov, reportedRepository } from "../support/intake";
import { drain, localLoop } from "../support/loop";
import { CART, SOURCE, TEST } from "../support/tiny-app";

useDatabase();

const TAX = "\nexport function tax(sum) {\n  if (sum > 10) {\n    return sum * 2;\n  }\n  return 1;\n}\n";
const IMPORTS = `import assert from "node:assert/strict";\nimport { test } from "node:test";\nimport * as cart from "../${SOURCE}";\n`;
const CHECKS = { total: "cart.total([2, 3]), 5", shipping: "cart.shipping(50), 0", tax: "cart.tax(11), 22" };
const tests = (...names) => ({
  files: { [TEST]: IMPORTS + names.map((name) => `test("${name}", () => assert.equal(${CHECKS[name]}));\n`).join("") },
});

it("does a large file in parts, goes on after a merge, and passes over a part that was rejected", async () => {
  const loop = await localLoop({
    files: { [SOURCE]: CART + TAX },
    script: { write: [tests("total"), tests("total", "shipping"), tests("total", "tax")] },
    settings: { agent: { instalmentFaults: 8 }, verification: { level: "ci-only" }, lifecycle: { cooldownDays: 1e-9 } },
  });

  for (const verdict of ["approved", "rejected", "approved"]) {
    await loop.backfill();
    await loop.review(verdict, "A comment.");
  }

  const pulls = await Promise.all([1, 2, 3].map(loop.pullRequest));
  expect(pulls.map(({ title, state, target }) => [title.split(", ")[1], state, target[0].functions])).toEqual([
    ["part 1", "merged", ["total"]],
    ["part 2", "closed", ["shipping"]],
    ["part 3", "merged", ["tax"]],
  ]);
  expect(pulls[0].body).toContain("Part 1 tests `total`. Later pull requests will test `shipping`, `tax`.");
  expect(loop.agent.calls("write")[1].prompt).toContain("leave the rest alone: `shipping` in");
  expect(await unfinishedFiles(db(), loop.repository)).toEqual(new Set());
});

/** Two files with five uncovered lines each. The first has had an instalment on this branch. */
async function begunOn(baseBranch) {
  const [path, sibling] = ["src/large.mjs", "src/small.mjs"];
  const app = await reportedRepository([path, sibling]);
  await app.send(lcov({ [path]: "1111100000", [sibling]: "1111100000" }));
  const target = [{ path, functions: ["load"], instalment: { number: 1, later: ["save"] } }];
  const run = { repositoryId: app.id, campaign: "unit-tests", task: "write", status: "rejected", brief: "" };
  await db().run.create({ data: { ...run, paths: [path], baseBranch, target } });
  return app.repository;
}

it("never lets a file that is begun share a run, however little of it is uncovered", async () => {
  const query = { repository: await begunOn("main"), settings: DEFAULT_SETTINGS, campaign: "unit-tests" };

  expect((await candidatesOf("coverage", query)).selected).toMatchObject([
    { path: "src/large.mjs", isSmall: false },
    { path: "src/small.mjs", isSmall: true },
  ]);
});

it("counts no instalment of another branch for the default branch", async () => {
  expect(await unfinishedFiles(db(), await begunOn("work"))).toEqual(new Set());
});

it("goes on with a file after the default branch is renamed", async () => {
  const { id, name, location } = await begunOn("main");

  const renamed = await recordRenamed(id, { name, location, defaultBranch: "trunk" });

  expect(await unfinishedFiles(db(), renamed)).toEqual(new Set(["src/large.mjs"]));
});

it("takes the same part again once its blocker is cleared", async () => {
  const loop = await localLoop({
    files: { [SOURCE]: CART + TAX },
    script: { write: [{ say: '{"blocker": {"name": "Clock", "reason": "It is global."}}' }, tests("total")] },
    settings: { agent: { instalmentFaults: 8 }, verification: { level: "ci-only" } },
  });
  const repositoryId = loop.repository.id;
  await loop.backfill();

  await clearBlocker(repositoryId, (await db().blocker.findFirstOrThrow({ where: { repositoryId } })).id, "", "admin");
  await drain(repositoryId);

  const target = [{ functions: ["total"], instalment: { number: 1, later: ["shipping", "tax"] } }];
  expect(await loop.runs()).toMatchObject([
    { status: "blocked", target },
    { status: "succeeded", target },
  ]);
});
