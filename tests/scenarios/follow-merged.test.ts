import { rmSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { recurringCauses } from "@/lib/lessons/causes";
import { db } from "@/lib/platform/database";
import { repositoryFolder } from "@/lib/platform/paths";
import { recordEnd } from "@/lib/records/pulls/pull-requests";
import { recordRenamed } from "@/lib/records/repositories";
import { useDatabase } from "../support/database";
import { useGitHub } from "../support/github/loop";
import { CART_TEST, followedApp, suite } from "../support/merged-tests";
import { TEST } from "../support/tiny-app";

const TEXT = suite("Cart", "adds", "empties");
const OURS = { [CART_TEST]: TEXT };
const KEPT = "kept: adds kept, empties kept";
const REMOVED = "removed: adds removed, empties removed";

async function merged(options) {
  const app = await followedApp();
  const pull = await app.merge(OURS, options);
  expect(await app.states(pull)).toBe(KEPT);
  return { app, pull };
}

describe("in a git repository", () => {
  useDatabase();

  it("keeps instalments in one file apart", async () => {
    const { app, pull } = await merged({ method: "squash" });
    const second = await app.merge({ [CART_TEST]: suite("Cart", "adds", "empties", "rounds") }, { method: "squash" });
    expect([await app.states(pull), await app.states(second)]).toEqual([KEPT, "kept: rounds kept"]);

    app.git("revert", "--no-edit", "HEAD");
    expect([await app.states(pull), await app.states(second)]).toEqual([KEPT, "reverted: rounds removed"]);
  });

  it.each([
    ["its merge", null],
    ["a squash with its title", 'Revert "Add tests for the cart" (#9)'],
  ])("knows GitHub's revert pull request by %s", async (_, message) => {
    const { app, pull } = await merged();
    app.git("checkout", "--quiet", "-b", "revert-1");
    app.git("revert", "--no-edit", "-m", "1", pull.commit);
    app.git("checkout", "--quiet", "main");
    if (message) app.commit({ [CART_TEST]: null }, message);
    else app.git("merge", "--quiet", "--no-ff", "-m", "Merge pull request #9", "revert-1");

    expect(await app.states(pull)).toBe("reverted: adds removed, empties removed");
  });

  it("takes the number in GitHub's revert message for none of its own", async () => {
    const { app, pull } = await merged();
    app.commit({ [CART_TEST]: null }, "Undo that (#9)\n\nReverts acme/shop#1");

    expect(await app.states(pull)).toBe(REMOVED);
  });

  it.each(["merge", "squash", "rebase"])(
    "follows the %s of a change with no case through its reverts",
    async (method) => {
      const app = await followedApp();
      const pull = await app.merge({ "docs/testing.md": "Rules\n" }, { method });
      expect(await app.states(pull)).toBe("kept: ");
      app.git("revert", "--no-edit", ...(method === "merge" ? ["-m", "1"] : []), "HEAD");
      expect(await app.states(pull)).toBe("reverted: ");
      app.git("revert", "--no-edit", "HEAD");
      expect(await app.states(pull)).toBe("kept: ");
    },
  );

  it("waits for a file that does not parse, and then compares it with the last that did", async () => {
    const { app, pull } = await merged();
    app.commit({ [CART_TEST]: TEXT.replace("  });\n", "") });
    expect(await app.states(pull)).toBe(KEPT);
    app.commit({ [CART_TEST]: TEXT.replace("emptiesOutput", "nothing") });

    expect(await app.states(pull)).toBe("edited: adds kept, empties edited");
    expect(await app.changes(pull)).toHaveLength(1);
  });

  it("takes back an edit that is undone, and a case that is commented in again", async () => {
    const { app, pull } = await merged();
    app.commit({ [CART_TEST]: TEXT.replace("addsOutput", "more").replace(/ {2}it\("empties".*\n.*\n.*/, "/* $& */") });
    expect(await app.states(pull)).toBe("edited: adds edited, empties removed");
    app.commit(OURS);

    expect(await app.states(pull)).toBe(KEPT);
    expect(await recurringCauses(app.repository.id, 1)).toEqual([]);
  });

  it.each([
    ["copied first", [{ "test/moved.test.ts": TEXT }, { [CART_TEST]: null }]],
    ["deleted first", [{ [CART_TEST]: null }, { "test/moved.test.ts": TEXT }]],
  ])("follows a move in two commits, %s", async (_, commits) => {
    const { app, pull } = await merged();
    for (const changes of commits) app.commit(changes);

    expect(await app.states(pull)).toBe(KEPT);
    expect((await app.afterMerge(pull)).cases).toMatchObject(Array(2).fill({ path: "test/moved.test.ts" }));
  });

  it("does not take a person's new file for the tests that they removed", async () => {
    const { app, pull } = await merged();
    app.commit({ [CART_TEST]: null });
    app.commit({ [CART_TEST]: TEXT.replaceAll("Output", "Own") });

    expect(await app.states(pull)).toBe(REMOVED);
  });

  it("gives the same tests, written again and recorded late, to the newer pull request alone", async () => {
    const { app, pull } = await merged({ method: "squash" });
    app.git("revert", "--no-edit", "HEAD");
    const again = await app.open(OURS);
    app.land(again);
    app.commit({ [CART_TEST]: suite("Cart", "adds") });
    await app.follow();
    await recordEnd(again, { state: "merged" });

    expect(await app.states(again)).toBe("edited: adds kept, empties removed");
    expect(await app.states(pull)).toBe("reverted: adds removed, empties removed");
  });

  it.each([
    ["has", false],
    ["has never had", true],
  ])("follows a force-push on a worker that %s the old commits, and blames nobody", async (_, isFresh) => {
    const { app, pull } = await merged();
    app.git("reset", "--quiet", "--hard", "HEAD~");
    app.commit({ "README.md": "Shop\n" });
    if (isFresh) rmSync(repositoryFolder(app.repository.id), { recursive: true });

    expect(await app.states(pull)).toBe(REMOVED);
    expect(await app.changes(pull)).toMatchObject(Array(2).fill({ kind: "removed", author: null }));
    expect(await db().cooldown.count({ where: { repositoryId: app.repository.id } })).toBe(0);
    app.git("reset", "--quiet", "--hard", pull.commit);
    expect(await app.states(pull)).toBe(KEPT);
  });

  it("sees no change in a branch that had the default branch merged into it, or in a new name", async () => {
    const { app, pull } = await merged();
    app.git("checkout", "--quiet", "-b", "trunk", "HEAD~");
    app.commit({ "README.md": "Shop\n" });
    app.git("merge", "--quiet", "--no-edit", "main");
    app.git("branch", "--quiet", "-D", "main");
    const { id, name, location } = app.repository;
    await recordRenamed(id, { name, location, defaultBranch: "trunk" });
    expect([await app.states(pull), await app.changes(pull)]).toEqual([KEPT, []]);

    app.commit({ [CART_TEST]: null });
    expect(await app.states(pull)).toBe(REMOVED);
  });

  it("reads the cases of a squash whose commits it never had, into a file that had changed meanwhile", async () => {
    const filler = ["a", "b", "c", "d"];
    const app = await followedApp({ [CART_TEST]: suite("Cart", ...filler) });
    const pull = await app.open({ [CART_TEST]: suite("Cart", ...filler, "adds", "empties") });
    app.commit({ [CART_TEST]: suite("Cart", "theirs", ...filler) });
    app.land(pull, "squash");
    await recordEnd(pull, { state: "merged" });

    expect(await app.states(pull)).toBe(KEPT);
  });

  it.each([
    ["leaves out the cases that a person pushed", suite("Cart", "adds", "empties", "theirs"), KEPT],
    ["knows a case that a person rewrote", TEXT.replace("addsOutput", "own"), "edited: adds edited, empties kept"],
  ])("%s before the merge", async (_, text, states) => {
    const app = await followedApp();
    const opened = await app.open(OURS);
    app.git("checkout", "--quiet", opened.branch);
    const head = app.commit({ [CART_TEST]: text });
    const data = { head, ownership: "theirs", diff: app.git("diff-tree", "-p", "main", head) };
    const pull = await db().pullRequest.update({ where: { id: opened.id }, data });
    app.land(pull, "squash");
    await recordEnd(pull, { state: "merged" });

    expect(await app.states(pull)).toBe(states);
  });

  it("does not take an older test that is just like a reverted one for a copy of it", async () => {
    const app = await followedApp({ "test/basket.test.ts": TEXT });
    const pull = await app.merge(OURS);
    await app.follow();

    app.git("revert", "--no-edit", "-m", "1", pull.commit);

    expect(await app.states(pull)).toBe("reverted: adds removed, empties removed");
  });

  it("follows a move that first makes a copy, but not into the place of another pull request's case", async () => {
    const { app, pull } = await merged();
    await app.merge({ "test/basket.test.ts": suite("Cart", "adds") });
    await app.follow();
    app.commit({ "test/till.test.ts": suite("Cart", "empties") });
    app.commit({ [CART_TEST]: null });

    expect(await app.states(pull)).toBe("edited: adds removed, empties kept");
  });

  describe("a draft that was merged into an engineer's branch", () => {
    async function drafted() {
      const app = await followedApp();
      app.git("branch", "feature");
      const pull = await app.merge(OURS, { baseBranch: "feature", parentNumber: 7, ownership: "draft" });
      expect(await app.states(pull)).toBe(KEPT);
      expect((await app.afterMerge(pull)).cases).toMatchObject(Array(2).fill({ isAwaited: true }));
      return { app, pull };
    }

    it("is followed on that branch, and then on the default branch", async () => {
      const { app, pull } = await drafted();
      const files = { [CART_TEST]: suite("Cart", "adds", "theirs") };
      app.commit(files);
      expect(await app.states(pull)).toBe("edited: adds kept, empties removed");
      app.git("checkout", "--quiet", "main");
      app.commit(files, "The feature (#7)");
      app.git("branch", "--quiet", "-D", "feature");
      expect(await app.states(pull)).toBe("edited: adds kept, empties removed");

      app.commit({ [CART_TEST]: suite("Cart", "theirs") });
      expect(await app.states(pull)).toBe(REMOVED);
      expect(await db().cooldown.count({ where: { repositoryId: app.repository.id } })).toBe(0);
    });

    it("is lost with that branch", async () => {
      const { app, pull } = await drafted();
      app.git("checkout", "--quiet", "main");
      app.git("branch", "--quiet", "-D", "feature");

      expect(await app.states(pull)).toBe(REMOVED);
    });
  });
});

describe("on GitHub", () => {
  const github = useGitHub();

  it("knows a squashed revert pull request by its description", async () => {
    const loop = await github.green();
    await loop.review("alice", "APPROVED");
    await loop.later();
    const { bare, branches } = loop.remote;
    const { tree, parents } = bare.objects.readCommit(
      bare.commitFiles(branches.get("main"), { [TEST]: "" }, "bob@example.com"),
    );
    const message = "Undo that (#9)\n\nReverts acme/shop#1";
    loop.remote.setBranch("main", bare.commitTree(tree, parents, "bob@example.com", message), "bob");

    await loop.settle();

    expect(await db().afterMerge.findMany({ where: { repositoryId: loop.repository.id } })).toMatchObject([
      { state: "reverted" },
    ]);
  });

  it("follows a merge and a push with no request to the API, and a sweep adds none at all", async () => {
    const loop = await github.green();
    const where = { repositoryId: loop.repository.id };
    const state = async () => (await db().afterMerge.findFirstOrThrow({ where })).state;
    const requestsOf = async (job) => {
      const before = loop.requests().length;
      await loop.perform(job, { webhooks: false });
      return loop
        .requests()
        .slice(before)
        .map(({ name }) => name);
    };
    await loop.review("alice", "APPROVED");
    await loop.later();
    expect([await state(), await db().mergedCase.count({ where: { ...where, isAwaited: false } })]).toEqual([
      "kept",
      2,
    ]);

    const text = loop.file(TEST, "main");
    loop.remote.push("main", { [TEST]: "// Nothing is left.\n" });
    await loop.settle();
    expect(await state()).toBe("removed");
    expect((await requestsOf("follow-merged")).filter((name) => !/git/.test(name))).toEqual([]);

    loop.remote.push("main", { "README.md": "Shop\n" });
    const usual = await requestsOf("sweep");
    loop.remote.push("main", { [TEST]: text });
    expect(await requestsOf("sweep")).toEqual(usual);
    expect(await state()).toBe("kept");
    expect(usual.length).toBeLessThanOrEqual((await requestsOf("sweep")).length + 1);
  });
});
