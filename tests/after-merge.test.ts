import { expect, it } from "vitest";
import { describeLastAttempt } from "@/lib/generation/last-attempt";
import { pullRequestsCsv, resultsCsv } from "@/lib/insights/exports";
import { readResults } from "@/lib/insights/results/results";
import { weeklySummary } from "@/lib/insights/slack/summaries";
import { findCases } from "@/lib/languages/find-cases";
import { recurringCauses } from "@/lib/lessons/causes";
import { lessonsPrompt } from "@/lib/lessons/prompt";
import { db } from "@/lib/platform/database";
import { refreshAfterMerge } from "@/lib/records/after-merge/state";
import { loadOurCases } from "@/lib/test-results/our-cases";
import { Git } from "@/lib/workspace/git";
import { repositoryApi } from "./support/api";
import { useDatabase } from "./support/database";
import { readCsv } from "./support/figures";
import { CART_TEST, followedApp, suite } from "./support/merged-tests";

useDatabase();

const OURS = { [CART_TEST]: suite("Cart", "adds", "empties") };
const KEPT = "kept: adds kept, empties kept";

it.each(["merge", "squash", "rebase"])("follows a %s through a revert, and the revert of that", async (method) => {
  const app = await followedApp({ [CART_TEST]: suite("Cart", "old") });
  const pull = await app.merge({ [CART_TEST]: suite("Cart", "old", "adds", "empties") }, { method });
  const api = repositoryApi(app.repository.id);
  expect((await api("GET", "/pulls/1")).body.afterMerge).toMatchObject({ state: "kept", isNew: true });
  expect(await app.states(pull)).toBe(KEPT);

  app.git("revert", "--no-edit", ...(method === "merge" ? ["-m", "1"] : []), pull.commit);
  expect(await app.states(pull)).toBe("reverted: adds removed, empties removed");
  expect((await api("GET", "/pulls?state=merged")).body.items).toMatchObject([{ afterMerge: { state: "reverted" } }]);

  app.git("revert", "--no-edit", "HEAD");
  expect(await app.states(pull)).toBe(KEPT);
  expect((await app.changes(pull)).map(({ kind }) => kind)).toEqual(["reverted", "restored", "reverted", "restored"]);
});

it("takes no move, new name, new layout or new neighbour for an edit, and finds the case in any commit", async () => {
  const app = await followedApp({ "test/shop.test.ts": suite("Shop", "opens") });
  const pull = await app.merge(OURS);
  const renamed = suite("Basket", "theirs", "adds", "empties").replace('it("adds"', '// Sums.\n  it("sums"');
  app.commit({ [CART_TEST]: null, "spec/basket.test.ts": OURS[CART_TEST] });
  app.commit({ "spec/basket.test.ts": renamed.replaceAll("\n", "\r\n").replaceAll('"', "'") });
  app.commit({
    "spec/basket.test.ts": renamed.replace(/ {2}it\("empties".*\n.*\n.*\n/, ""),
    "test/shop.test.ts": suite("Shop", "opens", "empties"),
  });

  expect(await app.states(pull)).toBe("kept: sums kept, empties kept");
  expect((await app.afterMerge(pull)).cases).toMatchObject([
    { path: "spec/basket.test.ts", suites: ["Basket"], changes: [] },
    { path: "test/shop.test.ts", suites: ["Shop"], changes: [] },
  ]);
  const stored = await db().mergedCase.findMany({ where: { pullRequestId: pull.id }, orderBy: { id: "asc" } });
  const earlier = await findCases(new Git(app.folder), app.git("rev-parse", "HEAD~2"), stored);
  expect(earlier.get(stored[0])).toMatchObject({ name: "adds", fingerprint: stored[0].fingerprint });
});

it("keeps the name by which reports know a case", async () => {
  const file = "app/src/test/kotlin/CartTest.kt";
  const titled = (title) => ({
    [file]: `class CartTest {\n  @Test @DisplayName("${title}") fun adds() = check(1)\n}\n`,
  });
  const app = await followedApp();
  await app.merge(titled("adds up"));
  await app.follow();
  expect(await loadOurCases(app.repository.id)).toMatchObject([{ name: "adds", displayName: "adds up" }]);

  app.commit(titled("sums up"));
  await app.follow();

  expect(await loadOurCases(app.repository.id)).toMatchObject([{ name: "adds", displayName: "sums up" }]);
});

it("says who changed a case, counts only what is left, and learns from it", async () => {
  const app = await followedApp();
  const repositoryId = app.repository.id;
  const pull = await app.merge(OURS);
  await app.follow();
  app.git("checkout", "--quiet", "-b", "tidy");
  const weaker = OURS[CART_TEST].replace("toBe(addsOutput)", "toBeDefined()");
  const edit = app.commitAs("Ada <ada@example.com>", { [CART_TEST]: weaker }, "Loosen a check\n\nIt was too strict.");
  app.commit({ [CART_TEST]: `// The cart.\n${weaker}` }, "Add a comment");
  app.git("checkout", "--quiet", "main");
  app.git("merge", "--quiet", "--no-ff", "--no-edit", "tidy");

  expect(await app.states(pull)).toBe("edited: adds edited, empties kept");
  expect(await app.changes(pull)).toMatchObject([
    { kind: "edited", commit: edit, author: "Ada", subject: "Loosen a check" },
  ]);
  expect(await db().cooldown.count({ where: { repositoryId } })).toBe(0);

  app.commit({ [CART_TEST]: weaker.replace('it("empties"', 'it.skip("empties"') }, "Skip a slow test");
  expect(await app.states(pull)).toBe("edited: adds edited, empties removed");
  const partly = { testCases: 1, testLines: 5, testFiles: 1, linesCovered: 30, lostTestCases: 1, lostTestLines: 3 };
  expect(await readResults(repositoryId, { range: "7d" })).toMatchObject({ ...partly, lostPullRequests: 0 });
  for (const csv of [resultsCsv, pullRequestsCsv])
    expect(readCsv(await csv(repositoryId, { range: "7d" }))).toMatchObject([{ ...partly, afterMerge: "edited" }]);
  expect(await weeklySummary(app.repository)).toContain("1 test case in 5 lines · 1 more lost");

  const causes = await recurringCauses(repositoryId, 1);
  expect(causes.map(({ cause }) => cause).sort()).toEqual(["merged:edited", "merged:removed"]);
  expect(
    lessonsPrompt(
      causes.find(({ cause }) => cause === "merged:edited"),
      [],
    ),
  ).toContain(`Loosen a check

It was too strict.

 it("adds", () => {
-  expect(cart.adds(addsInput)).toBe(addsOutput);
+  expect(cart.adds(addsInput)).toBeDefined();
 })`);

  app.commit({ [CART_TEST]: null }, "These only test the mock");
  expect(await app.states(pull)).toBe("removed: adds removed, empties removed");
  expect(await readResults(repositoryId, { range: "7d" })).toMatchObject({
    ...{ merged: 1, testCases: 0, testLines: 0, testFiles: 0, linesCovered: 0, lostPullRequests: 1 },
    ...{ lostTestCases: 2, lostTestLines: 8, lostTestFiles: 1, lostLinesCovered: 60 },
  });
  expect(await db().cooldown.findMany({ where: { repositoryId } })).toMatchObject([
    { path: "src/cart.ts", reason: expect.stringMatching(/^Test Person \w+ tests of #1: /) },
  ]);
  const work = {
    repositoryId,
    campaign: "unit-tests",
    task: "write",
    paths: pull.paths,
    baseBranch: "main",
    brief: "",
  };
  const last = await db().run.create({ data: { ...work, status: "succeeded", pullRequestId: pull.id } });
  const next = { ...last, createdAt: new Date(last.createdAt.getTime() + 1) };
  expect(await describeLastAttempt(next)).toContain("These only test the mock");
});

it.each(["merge", "squash"])("ends a flake with our own fix or removal by %s, and learns nothing", async (method) => {
  const app = await followedApp();
  const repositoryId = app.repository.id;
  const pull = await app.merge(OURS);
  await app.follow();
  const cases = await db().mergedCase.findMany({ where: { repositoryId } });
  await db().$transaction(async (tx) => {
    await tx.flake.createMany({
      data: cases.map(({ id }) => ({ repositoryId, caseId: id, commit: pull.commit, message: "" })),
    });
    await refreshAfterMerge(tx, [pull.id]);
  });

  const fixed = (text) => ({ [CART_TEST]: text.replace("addsInput", "fixedInput") });
  const fix = await app.merge(fixed(OURS[CART_TEST]), { method, title: "Fix a flaky test" });
  expect(await app.states(pull)).toBe("flaky: adds kept, empties flaky");
  await app.merge(fixed(suite("Cart", "adds")), { method, title: "Remove a flaky test" });

  expect(await app.states(pull)).toBe("edited: adds kept, empties removed");
  expect(await app.afterMerge(fix)).toMatchObject({ state: "kept", cases: [] });
  expect(await app.changes(pull)).toMatchObject([{ byCoverloop: true }, { byCoverloop: true }]);
  expect(await db().flake.count({ where: { repositoryId, endedAt: null } })).toBe(0);
  expect([await recurringCauses(repositoryId, 1), await db().cooldown.count({ where: { repositoryId } })]).toEqual([
    [],
    0,
  ]);
});
