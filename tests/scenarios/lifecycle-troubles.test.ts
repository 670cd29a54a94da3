// The lifecycle's ways out of trouble, on every forge.
import { afterEach, describe, expect, it, onTestFinished, vi } from "vitest";
import { DEFAULT_CAMPAIGN } from "@/lib/campaigns";
import { db } from "@/lib/platform/database";
import { DAY_MS, fromNow } from "@/lib/platform/time";
import { startCooldown } from "@/lib/records/files/cooldowns";
import { listStuckPullRequests } from "@/lib/records/pulls/stuck";
import { queueWriteRun } from "@/lib/records/runs/runs";
import { eachForge, githubSite, localSite } from "../support/forges";
import { useGitHub } from "../support/github/loop";
import { deleteJobs, listJobs } from "../support/queue";
import { CART, CONFIG, GOOD_TEST, SOURCE, TEST } from "../support/tiny-app";

const github = useGitHub();

afterEach(async () => {
  const waitsForEver = { state: "open", deadline: null, OR: [{ action: null }, { action: { not: "needs-person" } }] };
  expect(await db().pullRequest.findMany({ where: waitsForEver, select: { reason: true } })).toEqual([]);
});

async function openedOn(start, { change, ...options } = {}) {
  const site = await start(options);
  await site.open(change);
  return Object.assign(site, {
    async ci(state, check) {
      await site.report(state, check);
      await site.reconcile();
    },
    stuck: async () => (await listStuckPullRequests(site.repository.id)).map(({ stuck }) => stuck),
    calls: async () => (await site.comments()).filter((body) => body.includes("This needs a person.")),
  });
}

describe.each(eachForge(github))("on %s", (_, start) => {
  const opened = (options) => openedOn(start, options);

  it.each(["reconcile", "sweep"])(
    "needs a person while a %s cannot reach the repository, then goes on",
    async (job) => {
      const site = await opened();
      await site.report("passed");
      site.setReachable(false);

      await site[job]();
      expect(await site.record()).toMatchObject({
        action: "needs-person",
        reason: expect.stringMatching(/Cannot fetch|refused|no longer/),
      });
      expect([await site.stuck(), await listJobs({ job: "reconcile" })]).toEqual([["needs-person"], []]);

      site.setReachable(true);
      await site.sweep();
      expect([await site.stuck(), (await site.record()).reviewers.length]).toEqual([[], 1]);
    },
  );

  it.each([
    ["by itself", () => {}],
    ["after a new connect", (site) => site.connect("trunk")],
  ])("follows a renamed default branch %s, with its claims, cooldowns and queued runs", async (_, connect) => {
    const site = await opened();
    await site.ci("passed");
    const where = { repositoryId: site.repository.id };
    const queued = { campaign: DEFAULT_CAMPAIGN, paths: ["src/queued.mjs"], baseBranch: "main", brief: "" };
    const run = await queueWriteRun(db(), site.repository, queued);
    await deleteJobs();
    await startCooldown(db(), { ...where, ...queued, paths: ["src/cold.mjs"] }, { until: fromNow(DAY_MS), reason: "" });
    site.renameMain("trunk");
    await connect(site);

    await site.review("approved");

    expect(await site.record()).toMatchObject({ state: "merged", baseBranch: "trunk" });
    expect(site.git("show", `trunk:${TEST}`)).toBe(GOOD_TEST.trim());
    expect(await db().claim.findMany({ where })).toMatchObject([{ path: "src/queued.mjs", baseBranch: "trunk" }]);
    expect(await db().run.findUnique({ where: { id: run.id } })).toMatchObject({ baseBranch: "trunk" });
    expect(await site.cooldowns()).toMatchObject([{ path: "src/cold.mjs" }]);
  });

  it("moves onto an unrelated history that has its source, also while a run was queued", async () => {
    const site = await opened();
    await site.ci("passed");
    const { id: pullRequestId, repositoryId, campaign, paths } = await site.record();
    await db().run.create({
      data: { pullRequestId, repositoryId, campaign, paths, baseBranch: "main", task: "verify", brief: "" },
    });
    site.replaceMain({ ".coverloop.yml": CONFIG, [SOURCE]: CART, "new.txt": "" });

    await site.review("approved");

    const { state, head } = await site.record();
    expect([state, site.git("rev-parse", `${head}^`)]).toEqual(["open", site.tip("main")]);
  });

  it("closes with the reason, and no cooldown, when an unrelated history lacks its source", async () => {
    const site = await opened();
    await site.ci("passed");
    site.replaceMain({ ".coverloop.yml": CONFIG });

    await site.review("approved");

    expect(await site.record()).toMatchObject({
      state: "closed",
      closeComment: expect.stringContaining("no longer on its base"),
    });
    expect(await site.cooldowns()).toEqual([]);
  });

  it("does not try a repair again that changed nothing, and does not close", async () => {
    const site = await opened({ settings: { lifecycle: { repairAttempts: 1 } } });
    await site.ci("failed", { log: "Something timed out." });
    await site.ci("failed", { log: "Something timed out." });
    const { decisions, ...record } = await site.record();
    expect(decisions.map(({ action }) => action).filter((action) => action !== "wait")).toEqual([
      "repair",
      "rerun",
      "needs-person",
    ]);
    expect(record).toMatchObject({ state: "open", clockStoppedAt: expect.any(Date) });

    await site.ci("passed");
    expect([await site.stuck(), await site.tasks()]).toEqual([[], ["write succeeded", "repair rejected"]]);
  });

  it("runs CI again once, at no attempt, when its log shows that only someone else's test failed", async () => {
    const site = await opened({
      files: { "test/checkout.test.mjs": "" },
      settings: { lifecycle: { repairAttempts: 0 } },
    });
    const log = "$ make test/cart-view-model.test.mjs\nFAIL test/checkout.test.mjs > pays\nError: timed out";
    await site.ci("failed", { log });
    await site.reconcile();
    const { decisions } = await site.record();
    expect(decisions.map(({ action }) => action)).toContain("rerun");
    expect(decisions.at(-1).reason).toMatch(/^CI (is running|has not reported yet)/);

    await site.ci("failed", { log });
    expect(await site.record()).toMatchObject({ state: "open", action: "needs-person" });
    expect(await site.tasks()).toEqual(["write succeeded"]);
  });
});

describe("on a local repository alone", () => {
  const opened = (options) => openedOn(localSite, options);

  it("says once what is wrong with a broken config", async () => {
    const site = await opened();
    site.push("main", { ".coverloop.yml": "commands: 5\n" });

    await site.reconcile();
    await site.reconcile();

    expect(await site.calls()).toEqual([expect.stringContaining(".coverloop.yml")]);
  });

  it("uses a campaign's own fix command for red lint", async () => {
    const tidy = 'campaigns:\n  tidy:\n    files: [src/**]\n    prompt: Tidy it.\n    commands: { fix: "true" }\n';
    const site = await opened({
      files: { ".coverloop.yml": CONFIG + tidy },
      change: { campaign: "tidy" },
      settings: { verification: { level: "tests" }, lifecycle: { repairAttempts: 1 } },
    });
    await site.ci("failed", { name: "lint" });

    expect((await site.tasks())[1]).toBe("fix rejected");
  });

  it("names the command that keeps a local repository's CI from running, and goes on once it works", async () => {
    const broken = CONFIG.replace("commands:", "commands:\n  setup: exit 3");
    const site = await opened({ ci: "real", files: { ".coverloop.yml": broken } });
    expect(await site.record()).toMatchObject({ action: "needs-person", reason: expect.stringContaining("setup") });

    site.commit({ ".coverloop.yml": CONFIG });
    await site.sweep();
    expect((await site.record()).reviewers).toEqual(["admin"]);
  });
});

// Only here does a sweep pass over the pull requests that it takes to be settled.
describe("on GitHub alone", () => {
  const opened = (options) => openedOn((given) => githubSite(github, given), options);

  it("leaves a passing error to the queue, until it has gone on for too long", async () => {
    const site = await opened();
    const read = vi.spyOn(Object.getPrototypeOf(site.forge), "read").mockRejectedValue(new Error("It hung up."));
    onTestFinished(() => read.mockRestore());
    await expect(site.reconcile()).rejects.toThrow("It hung up.");
    expect(await site.stuck()).toEqual([]);

    await site.age({ failingSince: fromNow(-DAY_MS) });
    await site.settle();
    expect(await site.record()).toMatchObject({
      action: "needs-person",
      reason: expect.stringContaining("It hung up."),
    });

    read.mockRestore();
    await site.sweep();
    expect(await site.record()).toMatchObject({ action: "wait", failingSince: null });
  });

  it("finds a wait that is past its deadline, asks for a person once, and still goes on", async () => {
    const site = await opened();
    await site.report("passed");
    const { id: pullRequestId, repositoryId, campaign, paths } = await site.record();
    const work = { pullRequestId, repositoryId, campaign, paths, baseBranch: "main", task: "verify", brief: "" };
    const neverComes = await db().run.create({ data: work });
    await site.reconcile();
    await site.age({ headSince: fromNow(-3 * DAY_MS), causeSince: fromNow(-2 * DAY_MS), deadline: fromNow(-DAY_MS) });
    expect(await site.stuck()).toEqual(["overdue"]);

    await site.sweep();
    await site.sweep();
    expect([await site.stuck(), await site.calls()]).toEqual([["needs-person"], [expect.stringContaining("worker")]]);

    await db().run.delete({ where: { id: neverComes.id } });
    await site.sweep();
    expect(await site.stuck()).toEqual([]);
  });

  it("does not comment again on a pull request that needed a person before causes were stored", async () => {
    const site = await opened();
    await site.age({ action: "needs-person", reason: "CI never started.", headSince: fromNow(-DAY_MS) });
    await db().$executeRaw`update "PullRequest" set cause = null where "repositoryId" = ${site.repository.id}`;

    await site.sweep();
    await site.reconcile();

    expect([await site.stuck(), await site.calls()]).toEqual([["needs-person"], []]);
  });

  it("updates an approved branch that must be up to date, and merges on a new approval", async () => {
    const rule = {
      type: "required_status_checks",
      parameters: { required_status_checks: [], strict_required_status_checks_policy: true },
    };
    const site = await opened({ prepare: (remote) => remote.rules.push(rule) });
    await site.ci("passed");
    site.push("main", { "notes.txt": "" });

    await site.review("approved");
    expect(await site.tasks()).toEqual(["write succeeded", "replay succeeded"]);

    await site.ci("passed");
    expect((await site.record()).state).toBe("open");
    await site.review("approved");
    expect((await site.record()).state).toBe("merged");
  });

  it.each([
    ["was deleted", (site) => site.deleteBranch("release")],
    [
      "was deleted",
      (site) => {
        site.deleteBranch("release");
        site.push("release", { "version.txt": "2" });
      },
    ],
    [
      "was replaced",
      ({ remote }) => {
        remote.setBranch("release", remote.bare.commitFiles(null, { "new.txt": "" }, "bob@example.com"), "bob");
        remote.close(remote.pulls[0], "bob");
      },
    ],
  ])("takes it for no rejection when GitHub closes it because its base %s", async (words, loseBase) => {
    const site = await opened();
    site.push("release", { "version.txt": "1" });
    site.remote.retarget(site.remote.pulls[0], "release", "bob");
    loseBase(site);

    await site.settle();

    expect(await site.record()).toMatchObject({
      state: "closed",
      closedBy: null,
      closeComment: expect.stringContaining(words),
    });
    expect(await site.cooldowns()).toEqual([]);
  });

  it("takes it for no rejection when whoever replaced the base had commented, and then renames it", async () => {
    const site = await opened();
    const { remote } = site;
    remote.note(remote.pulls[0], "IssueComment", "bob", { body: "Looks fine." });
    remote.setBranch("main", remote.bare.commitFiles(null, { ".coverloop.yml": CONFIG }, "bob@example.com"), "bob");
    remote.close(remote.pulls[0], "bob");
    remote.renameDefaultBranch("trunk");

    await site.settle();

    expect(await site.record()).toMatchObject({ state: "closed", closedBy: null, closeReason: null });
    expect(await site.cooldowns()).toEqual([]);
  });

  it("counts a merge for the default branch when that is renamed before Coverloop has seen it", async () => {
    const site = await opened();
    site.remote.merge(site.remote.pulls[0], { by: "alice" });
    site.remote.renameDefaultBranch("trunk");

    await site.settle();

    expect(await site.record()).toMatchObject({ state: "merged", baseBranch: "trunk" });
  });

  it.each([
    ["renamed", (site) => site.remote.renameDefaultBranch("trunk")],
    ["replaced", (site) => site.replaceMain({ ".coverloop.yml": CONFIG, [SOURCE]: CART })],
    ["deleted by somebody else", ({ remote }) => remote.note(remote.pulls[0], "BaseRefDeletedEvent", "bob")],
  ])("keeps a person's rejection when the base is %s before Coverloop has seen it", async (_, loseBase) => {
    const site = await opened();
    site.remote.close(site.remote.pulls[0], "alice");
    loseBase(site);

    await site.settle();

    expect(await site.record()).toMatchObject({ state: "closed", closedBy: "alice", closeReason: "rejected" });
    expect(await site.cooldowns()).toMatchObject([{ path: SOURCE }]);
  });
});
