import { afterAll, beforeAll, describe, expect, it, vi } from "vitest";
import { loadHistory } from "@/lib/coverage/history/load-history";
import { remember } from "@/lib/forge/cached-answers";
import { db } from "@/lib/platform/database";
import { DAY_MS, fromNow, HOUR_MS } from "@/lib/platform/time";
import { refreshAfterMerge } from "@/lib/records/after-merge/state";
import { recordBatch } from "@/lib/records/campaigns/batches";
import { provenFigures, saveDigest } from "@/lib/records/pulls/digests";
import { emptyEvidence, faultScore } from "@/lib/verification/verdict";
import { asToken, repositoryApi } from "./support/api";
import { useDatabase } from "./support/database";
import { readCsv } from "./support/figures";
import { reportedRepository } from "./support/reported-repository";

useDatabase();

const [CART, LIST, PRICE] = ["App/Cart/CartViewModel.swift", "App/List/ListViewModel.swift", "App/Cart/Price.swift"];

let admin = {};
beforeAll(async () => {
  vi.setSystemTime("2026-08-20T15:00:00Z");
  admin = await asToken("admin");
});
afterAll(() => void vi.useRealTimers());

const daysAgo = (days) => fromNow(-days * DAY_MS);

/** A report for each entry of `weeks`, which has the view model's covered and executable lines. The last is today's. */
async function team(weeks = [[0, 100]], { lastDaysAgo = 0 } = {}) {
  const { id: repositoryId } = await reportedRepository();
  const others = [LIST, PRICE].map((path) => ({ path, coveredLines: 0, executableLines: 100 }));
  const steps = weeks.flatMap((lines, index) => {
    const takenAt = daysAgo(lastDaysAgo + 7 * (weeks.length - 1 - index));
    const changed = lines && [{ path: CART, coveredLines: lines[0], executableLines: lines[1] }, ...others];
    return lines ? { commit: `commit-${index}`, takenAt, changed } : [];
  });
  await loadHistory(repositoryId, { steps });
  const api = repositoryApi(repositoryId, admin);
  const work = { repositoryId, campaign: "unit-tests", paths: [CART], baseBranch: "main" };
  let number = 0;
  return {
    repositoryId,
    api,
    read: async (path) => (await api("GET", path)).body,
    configure: (changes) => api("PATCH", "/settings", { changes }),
    run(days, data = {}) {
      const times = { createdAt: daysAgo(days), startedAt: daysAgo(days), endedAt: daysAgo(days) };
      const run = { task: "write", status: "succeeded", brief: "", agent: "claude" };
      return db().run.create({ data: { ...work, ...run, ...times, ...data } });
    },
    pull(data) {
      const text = { number: ++number, title: "", body: "", diff: "", branch: "tests", head: "" };
      return db().pullRequest.create({ data: { ...work, ...text, ...data } });
    },
  };
}

const steady = (count) => Array.from({ length: count }, (_, week) => [100 * week, 1900]);

async function goalOf(app, percent = 50) {
  await app.configure({ goals: { view_model: percent } });
  return (await app.read("/goals")).items[0];
}

describe("a goal", () => {
  it("is a versioned setting", async () => {
    const app = await team();
    expect(await app.read("/goals")).toEqual({ items: [], total: 0 });
    expect((await app.configure({ goals: { mvvm: 101 } })).status).toBe(400);

    await app.configure({ goals: { mvvm: 60, repository: 10 } });
    expect((await app.read("/goals")).items).toMatchObject([
      { group: "mvvm", percent: 60, shortfallLines: 120 },
      { group: "repository", status: "no-files" },
    ]);

    await app.api("POST", "/settings/versions/1/revert");
    expect((await app.read("/goals")).items).toEqual([]);
  });

  it("gets its date from the pace, and its cost from the unit tests' runs on its layer", async () => {
    const app = await team(steady(5));
    await app.run(28.5, { costUsd: 1000 });
    for (const days of [1, 8, 15, 22]) await app.run(days, { costUsd: 5 });
    await app.run(2, { costUsd: 1000, paths: [PRICE] });
    await app.run(2, { costUsd: 1000, campaign: "other" });

    const date = daysAgo(-42).toISOString();
    expect(await goalOf(app)).toMatchObject({
      status: "forecast",
      shortfallLines: 600,
      pace: { weeks: 4, gainedLines: 100, unpricedRuns: 0 },
      date: { earliest: date, likely: date, latest: date },
      costUsd: { least: 30, likely: 30, most: 30 },
    });
  });

  it("moves away as the app grows", async () => {
    const app = await team([0, 1, 2, 3, 4].map((week) => [100 * week, 1500 + 100 * week]));

    expect(await goalOf(app)).toMatchObject({
      pace: { coveredLines: 100, executableLines: 100, gainedLines: 50 },
      date: { likely: daysAgo(-84).toISOString() },
      costUsd: null,
    });
  });

  it("says how many runs reported no cost", async () => {
    const app = await team(steady(5));
    for (const days of [30, 3, 10]) await app.run(days);
    expect(await goalOf(app)).toMatchObject({ status: "forecast", costUsd: null, pace: { unpricedRuns: 2 } });

    await app.run(1, { costUsd: 4 });
    expect(await goalOf(app)).toMatchObject({ costUsd: { likely: 6 }, pace: { unpricedRuns: 2 } });
  });

  it.each([
    ["it is met", steady(5), 20, { status: "met", limit: null }],
    ["there are three weeks", steady(4), 50, { status: "too-little-history", reportedWeeks: 3 }],
    ["a long gap comes before them", [[0, 1900], null, null, null, ...steady(4)], 50, { reportedWeeks: 3 }],
    ["coverage is flat", Array(6).fill([100, 1900]), 50, { status: "too-slow", pace: { gainedLines: 0 } }],
    ["coverage falls", steady(6).reverse(), 50, { status: "too-slow", pace: { gainedLines: -100 } }],
  ])("has no date if %s", async (_, weeks, percent, expected) => {
    expect(await goalOf(await team(weeks), percent)).toMatchObject({ ...expected, date: null, costUsd: null });
  });

  it("has no date from old reports, or from the weeks before the agents began", async () => {
    expect(await goalOf(await team(steady(8), { lastDaysAgo: 15 }))).toMatchObject({ status: "old-report" });

    const app = await team(steady(8));
    await app.run(16);
    expect(await goalOf(app)).toMatchObject({ status: "too-little-history", reportedWeeks: 2 });
  });
});

describe("the pace is limited by", () => {
  /** Marked as generated, it needs no worker. */
  async function working() {
    const app = await team(steady(5));
    await app.configure({ agent: { kind: "claude" }, backfill: { enabled: true, maxOpen: 6 } });
    const change = (data) => db().repository.update({ where: { id: app.repositoryId }, data });
    await change({ generated: true });
    for (const days of [40, 1, 2]) await app.run(days);
    return { ...app, change };
  }
  async function block(app, path) {
    const { id: runId } = await app.run(30, { status: "blocked" });
    const files = { create: { campaign: "unit-tests", path, reason: "", runId } };
    await db().blocker.create({ data: { repositoryId: app.repositoryId, name: "Clock", key: "clock", files } });
  }
  const spend = ({ repositoryId }, days) =>
    db().dailySpending.createMany({ data: days.map((ago) => ({ repositoryId, day: daysAgo(ago), costUsd: 200 })) });
  const crowd = (app, days) =>
    Promise.all([1, 2].map(() => app.pull({ state: "merged", openedAt: daysAgo(20), endedAt: daysAgo(14 - days) })));
  const late = { startedAt: new Date("2026-08-19T17:00:00Z"), endedAt: new Date("2026-08-19T17:30:00Z") };

  it.each([
    ["schedule", "at most 5 runs every 2 hours", (app) => Promise.all([spend(app, [1, 20, 21, 22]), crowd(app, 2)])],
    ["pause", "is paused", (app) => app.change({ pausedAt: new Date() })],
    ["pause", "halted. No key.", (app) => app.change({ haltReason: "No key.", haltCause: "outage" })],
    ["set-up", "switched off", (app) => app.configure({ backfill: { enabled: false } })],
    ["workers", "No worker", (app) => app.change({ generated: false })],
    ["workers", "1 of 3 runs waited", (app) => app.run(1, late)],
    ["budget", "$200 was spent on 4 days in the last 14", (app) => spend(app, [0, 1, 2, 3])],
    ["reviewers", "For 50% of the last 14 days", (app) => Promise.all([spend(app, [0, 1, 2, 3]), crowd(app, 7)])],
    ["blockers", "1 of 3 runs on these files", (app) => app.run(1, { status: "blocked" })],
    ["blockers", "1 file, with which coverage could reach 100%", (app) => block(app, CART)],
    [
      "selector",
      "0 of 2 runs went to these files",
      (app) => db().run.updateMany({ where: { repositoryId: app.repositoryId }, data: { paths: [PRICE] } }),
    ],
  ])("%s: %s", async (kind, evidence, arrange) => {
    const app = await working();
    await arrange(app);

    expect((await goalOf(app)).limit).toEqual({ kind, evidence: expect.stringContaining(evidence) });
  });

  it("reviewers who have no room", async () => {
    const app = await working();
    const { repositoryId } = app;
    await remember({ repositoryId, about: ["reviewers-full"], keepMs: HOUR_MS }, [CART]);
    await recordBatch(db(), { repositoryId, campaign: "unit-tests", runs: 1, message: "" });

    expect((await goalOf(app)).limit).toEqual({
      kind: "reviewers",
      evidence: "The last backfill started 1 of 5 runs, and passed over 1 file whose reviewers had no room.",
    });
  });

  it("the files, if the eligible ones cannot give enough", async () => {
    const app = await working();
    await app.api("POST", "/files/exclude", { paths: [CART], reason: "Being rewritten" });

    expect(await goalOf(app)).toMatchObject({
      status: "out-of-reach",
      reachablePercent: 25,
      date: null,
      limit: { kind: "files" },
    });
  });
});

describe("strength", () => {
  /** Merges a pull request. Each function has a mark for each fault: 1 caught, 0 missed, - did not build. */
  async function merge(app, days, marks, { path = CART, isWhole = true, isOld = false, ...data } = {}) {
    const outcomes = { 1: "killed", 0: "survived", "-": "did-not-build" };
    const mutants = Object.entries(marks).flatMap(([name, faults]) =>
      [...faults].map((mark) => ({ path, function: name, outcome: outcomes[mark] })),
    );
    const { caught, built: possible } = faultScore(mutants);
    const evidence = {
      ...{ ...emptyEvidence("full"), mutants, target: [{ path, functions: isWhole ? undefined : Object.keys(marks) }] },
      strength: isOld ? undefined : { caught, possible, sample: null },
    };
    const times = { openedAt: daysAgo(days), endedAt: daysAgo(days) };
    const { id } = await app.pull({ state: "merged", paths: [path], ...times, ...data });
    await saveDigest(id, {
      ...{ facts: {}, checks: [], seenAt: new Date(), everGreen: true, measuredFor: "", sources: [], sourceId: "" },
      ...{ additions: 1, deletions: 0, testFiles: 1, testLines: 1, ...provenFigures(evidence), testCases: 2 },
    });
    return id;
  }
  const summary = (each) =>
    `${each.faultsCaught}/${each.faultsPossible} in ${each.measuredFiles} of ${each.files}, ${each.partlyMeasuredFiles} in part`;
  const ofViewModels = async (app, query = "") =>
    summary((await app.read(`/coverage/strength${query}`)).groups.view_model);

  it("adds up faults, and not percentages, by layer and by module, as its exports do", async () => {
    const app = await team();
    await merge(app, 0, { add: "1" });
    await merge(app, 0, { round: "1000-", constructor: "00" }, { path: PRICE });

    const { groups, modules } = await app.read("/coverage/strength");
    expect([groups.app, groups.mvvm].map(summary)).toEqual(["2/7 in 2 of 3, 0 in part", "1/1 in 1 of 2, 0 in part"]);
    expect(modules.map(summary)).toEqual(["2/7 in 2 of 2, 0 in part", "0/0 in 0 of 1, 0 in part"]);
    expect((await app.read("/coverage/strength?group=other")).modules).toMatchObject([{ faultsPossible: 6 }]);
    expect(readCsv(await app.read("/exports/modules?sort=name"))).toMatchObject(modules);
    expect(readCsv(await app.read("/exports/strength"))).toContainEqual({ group: "app", ...groups.app });
  });

  it("takes the latest measurement of each function, so that instalments add up", async () => {
    const app = await team(steady(5));
    await merge(app, 20, { add: "10", pay: "100" }, { isWhole: false });
    await merge(app, 10, { load: "1111" }, { isWhole: false });
    expect(await ofViewModels(app)).toBe("6/9 in 1 of 2, 1 in part");

    await merge(app, 5, { pay: "111" }, { isWhole: false });
    expect(await ofViewModels(app)).toBe("8/9 in 1 of 2, 1 in part");

    await merge(app, 1, { add: "11", rest: "0" });
    expect(await ofViewModels(app)).toBe("2/3 in 1 of 2, 0 in part");
    expect(await ofViewModels(app, "?to=2026-08-05")).toBe("2/5 in 1 of 2, 1 in part");
  });

  it.each([
    ["old evidence", { isOld: true }],
    ["a closed pull request", { state: "closed" }],
    ["tests on another branch", { baseBranch: "feature" }],
    ["another campaign", { campaign: "other" }],
    ["a file that is gone", { path: "App/Cart/GoneViewModel.swift" }],
  ])("leaves out %s", async (_, options) => {
    const app = await team();
    await merge(app, 0, { add: "1" }, options);

    expect(await ofViewModels(app)).toBe("0/0 in 0 of 2, 0 in part");
  });

  it.each([
    [["removed", "removed"], "1/2", 1],
    [["kept", "removed"], "1/2", 1],
    [["kept", "edited"], "2/2", 2],
  ])("after a pull request whose cases are %j is %s", async (states, faults, measured) => {
    const app = await team();
    const { repositoryId } = app;
    await merge(app, 2, { add: "10" });
    const pullRequestId = await merge(app, 1, { add: "11" });
    const create = states.map((state) => ({ repositoryId, path: "CartTests.swift", name: "adds", state }));
    await db().afterMerge.create({ data: { pullRequestId, repositoryId, state: "kept", cases: { create } } });
    await refreshAfterMerge(db(), [pullRequestId]);

    expect(await ofViewModels(app)).toContain(faults);
    expect((await app.read("/results/split")).items).toMatchObject([{ merged: 2, measured }]);
  });
});

it("splits the unit tests' results, and marks small samples and missing costs", async () => {
  const app = await team([[0, 300]]);
  for (let count = 0; count < 20; count++) {
    const { id } = await app.pull({
      state: count < 15 ? "merged" : "closed",
      openedAt: daysAgo(1),
      endedAt: daysAgo(1),
    });
    await app.run(1, { pullRequestId: id, model: "large", costUsd: 2 });
  }
  await app.run(1, { paths: [PRICE], status: "rejected", agent: "codex" });
  await app.run(1, { paths: ["Gone.swift"], status: "cancelled", agent: null });
  await app.run(1, { campaign: "other", status: "rejected", costUsd: 99 });
  const split = async (by) => (await app.read(`/results/split?by=${by}`)).items;

  expect(await split("layer")).toMatchObject([
    { name: "view_model", merged: 15, closed: 5, runs: 20, costUsd: 40, unpriced: 0, isSmallSample: false },
    { name: "other", runs: 1, opened: 0, costUsd: null, unpriced: 1, isSmallSample: true },
    { name: null, runs: 0 },
  ]);
  const names = async (by) => (await split(by)).map(({ name }) => name);
  expect(await names("size")).toEqual(["50–149", "300–999", null]);
  expect(await names("module")).toEqual(["App/Cart", ""]);
  expect(await names("agent")).toEqual(["claude", "codex", null]);
  expect(await names("model")).toEqual(["claude large", "codex", null]);
});
