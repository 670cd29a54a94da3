import fc from "fast-check";
import { afterAll, beforeAll, describe, expect, it, vi } from "vitest";
import { addGeneratedHistory } from "@/cli/history/add-generated-history";
import { periodOf } from "@/lib/insights/range";
import { Split } from "@/lib/insights/selector/outcomes";
import { layersOf } from "@/lib/layers/groups";
import { db } from "@/lib/platform/database";
import { FLAKE_CAMPAIGNS } from "@/lib/settings/campaign-names";
import { asToken, repositoryApi } from "./support/api";
import { useDatabase } from "./support/database";
import { anyGroup, anyRange, dayAgo, readCsv, sumOf } from "./support/figures";
import { reportedRepository } from "./support/reported-repository";

useDatabase();

const SEEDED = { seed: 17, numRuns: 25 };

let admin = {};
let history = "";

async function read(path, query, repositoryId = history) {
  const { status, body } = await repositoryApi(repositoryId, admin)("GET", `${path}?${new URLSearchParams(query)}`);
  expect(status, JSON.stringify(body)).toBe(200);
  return typeof body === "string" ? readCsv(body) : body;
}

beforeAll(async () => {
  vi.setSystemTime("2026-08-20T15:00:00Z");
  admin = await asToken("admin");
  // With so few files, many are tried more than once.
  history = (await addGeneratedHistory({ files: 400, pullRequests: 150 })).id;
  await db().$executeRaw`update "PullRequest" set paths = paths || (paths[1] || '.small') where number % 7 = 0`;
});
afterAll(() => void vi.useRealTimers());

function expectToAddUp(funnel) {
  const goingOn = funnel.slice(0, -1).map(({ count, underWay, lost }) => count - underWay - sumOf(lost, "count"));
  expect(goingOn).toEqual(funnel.slice(1).map(({ count }) => count));
}

describe("for any range and layer", () => {
  it("the results agree with the records and the export, and the funnels add up", async () => {
    const layers = new Map((await db().reportedPath.findMany()).map(({ path, layer }) => [path, layer]));
    const where = { campaign: { notIn: FLAKE_CAMPAIGNS } };
    const [runs, pulls] = [await db().run.findMany({ where }), await db().pullRequest.findMany({ where })];

    const property = fc.asyncProperty(anyRange, anyGroup, async (range, group) => {
      const results = await read("/results", { ...range, group });
      const rows = await read("/exports/results", { ...range, group });
      const { from, until } = periodOf(range);
      const during = (records, time) =>
        records
          .filter((record) => record[time] && record[time] >= from && record[time] < until)
          .filter(({ paths }) => group === "app" || layersOf(group).includes(layers.get(paths[0])));

      expect(results.costUsd ?? 0).toBeCloseTo(sumOf(during(runs, "createdAt"), "costUsd"), 6);
      expect(results.costUsd ?? 0).toBeCloseTo(sumOf(rows, "costUsd"), 6);
      for (const state of ["merged", "closed"]) {
        const ended = during(pulls, "endedAt").filter((pull) => pull.state === state);
        const exported = rows.filter(({ outcome }) => outcome === state);
        expect([results[state], sumOf(results.series, state), exported.length]).toEqual(Array(3).fill(ended.length));
      }
      for (const column of ["testLines", "testFiles", "testCases", "linesCovered", "greenAtFirstTry"])
        expect(sumOf(rows, column), column).toBe(results[column]);
      for (const column of ["lostTestLines", "lostTestFiles", "lostTestCases", "lostLinesCovered"])
        expect(sumOf(rows, column), column).toBe(results[column]);
      expect(rows.filter(({ greenAtFirstTry }) => greenAtFirstTry !== null)).toHaveLength(results.ciFinished);
      expect(rows.filter(({ reviewMs }) => reviewMs !== null)).toHaveLength(results.reviewed);

      const { funnel, attemptFunnel } = results;
      const filesOf = (some) => new Set(some.flatMap(({ paths }) => paths.split("\n"))).size;
      const lostAlone = during(runs, "endedAt").filter(({ pullRequestId }) => !pullRequestId);
      expectToAddUp(funnel);
      expectToAddUp(attemptFunnel);
      expect([funnel[0].count, funnel[4].count]).toEqual([
        filesOf(rows),
        filesOf(rows.filter(({ stage }) => stage === "merged")),
      ]);
      expect([attemptFunnel[0].count, attemptFunnel[4].count]).toEqual([rows.length, results.merged]);
      expect(
        sumOf(
          attemptFunnel.flatMap(({ lost }) => lost),
          "count",
        ),
      ).toBe(results.closed + lostAlone.length);
      expect(rows.filter(({ reason }) => reason)).toHaveLength(results.closed + lostAlone.length);
    });
    await fc.assert(property, SEEDED);
  });

  it("the trend, the modules, the tree and their exports show the same lines", async () => {
    const linesOf = (rows) => [sumOf(rows, "coveredLines"), sumOf(rows, "executableLines")];

    const property = fc.asyncProperty(anyRange, anyGroup, async (range, group) => {
      const { points } = await read("/coverage/trend", range);
      const trend = points.flatMap(({ commit, groups }) => (groups[group] ? { commit, group, ...groups[group] } : []));
      const modules = (await read("/coverage/modules", { ...range, group, limit: 200 })).items;
      const atEnd = linesOf([points.at(-1)?.groups[group] ?? {}]);

      expect(await read("/exports/coverage", { ...range, group })).toMatchObject(trend);
      expect(linesOf(modules)).toEqual(atEnd);
      expect(linesOf(modules.map(({ before }) => before ?? {}))).toEqual(linesOf([points[0]?.groups[group] ?? {}]));
      expect(linesOf(await read("/exports/modules", { ...range, group }))).toEqual(atEnd);
      expect(linesOf((await read("/coverage/tree", { ...range, group })).items)).toEqual(atEnd);
    });
    await fc.assert(property, SEEDED);
  });

  it("each split of the unit tests adds up to their results, and a layer's part is that layer's results", async () => {
    const property = fc.asyncProperty(anyRange, fc.constantFrom(...Split.options), async (range, by) => {
      const parts = (await read("/results/split", { ...range, by, limit: 200 })).items;
      const rows = (await read("/exports/results", range)).filter(({ campaign }) => campaign === "unit-tests");
      const expectToAgree = (some, attempts) => {
        for (const state of ["merged", "closed"])
          expect(sumOf(some, state), state).toBe(attempts.filter(({ outcome }) => outcome === state).length);
        for (const figure of ["costUsd", "greenAtFirstTry"])
          expect(sumOf(some, figure), figure).toBeCloseTo(sumOf(attempts, figure), 6);
      };

      expectToAgree(parts, rows);
      for (const part of by === "layer" ? parts : [])
        expectToAgree(
          [part],
          rows.filter(({ layer }) => layer === part.name),
        );
      if (by !== "model") return;
      const versions = (await read("/results/versions", { ...range, by })).items;
      expect(versions.filter(({ campaign }) => campaign === "unit-tests")).toEqual(
        expect.arrayContaining(
          parts
            .filter(({ name }) => name !== null)
            .map(({ name, costUsd: _, ...figures }) => expect.objectContaining({ version: name, ...figures })),
        ),
      );
    });
    await fc.assert(property, { ...SEEDED, numRuns: 15 });
  });

  it("strength by layer, by module and in the exports is the same", async () => {
    const figuresOf = (rows) =>
      ["faultsCaught", "faultsPossible", "measuredFiles", "files"].map((name) => sumOf(rows, name));

    const property = fc.asyncProperty(anyRange, anyGroup, async (range, group) => {
      const { groups, modules } = await read("/coverage/strength", { ...range, group });
      const exported = (await read("/exports/strength", range)).filter((row) => row.group === group);

      for (const rows of [modules, exported, await read("/exports/modules", { ...range, group })])
        expect(figuresOf(rows)).toEqual(figuresOf([groups[group] ?? {}]));
    });
    await fc.assert(property, { ...SEEDED, numRuns: 10 });
    expect((await read("/coverage/strength", {})).groups.mvvm.faultsCaught).toBeGreaterThan(0);
  });

  it("the versions add up to the results, and each count of rejections or failures is that of its list", async () => {
    const property = fc.asyncProperty(anyRange, async (range) => {
      const results = await read("/results", range);
      const versions = (await read("/results/versions", range)).items;
      for (const figure of ["merged", "closed", "ciFinished", "greenAtFirstTry", "costUsd"])
        expect(sumOf(versions, figure), figure).toBeCloseTo(results[figure] ?? 0, 6);

      const { totals, buckets, rules, judgeCauses } = await read("/rejections/summary", range);
      expect([sumOf(buckets, "checked"), sumOf(judgeCauses, "count")]).toEqual([totals.checked, totals.judge]);
      for (const { count, ...filter } of [...rules.slice(0, 1), ...judgeCauses])
        expect((await read("/rejections", { ...range, ...filter, limit: 1 })).total).toBe(count);

      const { failures, jobs } = await read("/ci-failures/summary", range);
      expect([(await read("/ci-failures", range)).total, sumOf(jobs, "count")]).toEqual([failures, failures]);
    });
    await fc.assert(property, { ...SEEDED, numRuns: 12 });
  });
});

describe("two dates", () => {
  let repositoryId = "";
  beforeAll(async () => {
    repositoryId = (await reportedRepository()).id;
    const work = { repositoryId, campaign: "unit-tests", paths: ["Cart.swift"], baseBranch: "main" };
    const times = ["2025-12-31T23:59:59.999Z", "2026-01-01T00:00Z", "2026-03-31T23:59:59.999Z", "2026-04-01T00:00Z"];
    await db().run.createMany({
      data: times.map((time, index) => ({
        ...{ ...work, task: "write", status: "failed", brief: "", costUsd: 10 ** index },
        ...{ createdAt: new Date(time), endedAt: new Date(time) },
      })),
    });
  });

  it.each([
    [{ from: "2026-01-01", to: "2026-03-31" }, 110],
    [{ from: "2026-03-31", to: "2026-03-31" }, 100],
    [{ from: "2026-01-01" }, 1110],
    [{ to: "2026-01-01" }, 11],
    [{ from: "0000-01-01", to: "9999-12-31" }, 1111],
    [{ range: "last-quarter" }, 1000],
    [{ range: "last-year" }, 1],
  ])("include both days: %o", async (range, costUsd) => {
    expect(await read("/results", range, repositoryId)).toMatchObject({ costUsd });
  });

  it("count a file that was tried twice as one file and two attempts", async () => {
    const { funnel, attemptFunnel } = await read("/results", { from: "2026-01-01", to: "2026-03-31" }, repositoryId);

    expect([funnel[0].count, attemptFunnel[0].count]).toEqual([1, 2]);
  });

  it("show a pull request as it stood then", async () => {
    const { number, openedAt } = await db().pullRequest.findFirstOrThrow({ where: { closeReason: "stale" } });
    const day = new Date(openedAt.getTime() + 2 * 86_400_000).toISOString().slice(0, 10);

    expect(await read("/exports/results", { from: day, to: day })).toContainEqual(
      expect.objectContaining({ number, outcome: "under-way", stage: "green", reason: null, costUsd: null }),
    );
  });

  it.each([
    ["from=2026-02-30", "Give a day of the calendar"],
    ["from=2026-04-01&to=2026-03-31", "is after the last"],
    ["range=7d&from=2026-01-01", "both a range and dates"],
  ])("are refused as %s", async (query, cause) => {
    expect(await repositoryApi(repositoryId, admin)("GET", `/results?${query}`)).toMatchObject({
      status: 400,
      body: { error: { message: expect.stringContaining(cause) } },
    });
  });
});

it("counts work on a file that no report holds in that file's layer", async () => {
  const { id: repositoryId } = await reportedRepository();
  const path = "Wallet/WalletViewModel.swift";
  const lines = { executableLines: 10, coveredLines: 0, gaps: [] };
  await db().sourceFile.create({
    data: { repositoryId, path, layer: "view_model", ...lines, hasTests: false, reported: false },
  });
  const run = { repositoryId, campaign: "unit-tests", task: "write", status: "failed", brief: "", costUsd: 2 };
  await db().run.create({
    data: { ...run, paths: [path], baseBranch: "main", createdAt: new Date(), endedAt: new Date() },
  });

  expect(await read("/results", { group: "view_model" }, repositoryId)).toMatchObject({ costUsd: 2 });
  expect(await read("/results", { group: "repository" }, repositoryId)).toMatchObject({ costUsd: null });
  expect(await read("/exports/results", {}, repositoryId)).toMatchObject([{ layer: "view_model" }]);
});

it("lists first the finding of the rule that is asked for", async () => {
  const { id } = await db().verification.findFirstOrThrow({ where: { outcome: "failed" }, orderBy: { id: "asc" } });
  const failures = ["long-wait", "secret"].map((code) => ({ stage: "guard", code, message: `About ${code}.` }));
  await db().verification.update({ where: { id }, data: { failures } });

  expect((await read("/rejections", { range: "all", code: "secret" })).items).toMatchObject([
    { failures: [{ code: "secret" }, { code: "long-wait" }] },
  ]);
});

it("counts a campaign's progress in files, as it counts what is left", async () => {
  const [{ done, left }] = (await read("/campaigns", {})).items;
  const candidates = (await read("/campaigns/unit-tests/candidates", { limit: 200 })).items.map(({ path }) => path);
  const merged = (await db().pullRequest.findMany({ where: { state: "merged", campaign: "unit-tests" } })).flatMap(
    ({ paths }) => paths,
  );

  expect(left).toBe(candidates.length);
  expect(done + left).toBe(new Set([...merged, ...candidates]).size);
});

it("groups the judge's reasons by cause", async () => {
  const { judgeCauses } = await read("/rejections/summary", { range: "all" });

  expect(judgeCauses.map(({ cause }) => cause).sort()).toEqual(["mirrors-the-code", "tests-the-mock"]);
});

it("replays a shorter timeout that would have fallen between two decisions", async () => {
  const changes = { lifecycle: { staleDays: 10 } };
  const { body } = await repositoryApi(history, admin)("POST", `/decisions/replay?to=${dayAgo(0)}`, { changes });
  const stale = await db().pullRequest.findMany({ where: { closeReason: "stale" }, orderBy: { endedAt: "desc" } });

  expect(stale).not.toEqual([]);
  for (const { number, endedAt } of stale) {
    const item = body.items.find((item) => item.number === number);
    expect(item).toMatchObject({ before: { action: expect.not.stringMatching("close") }, after: { action: "close" } });
    expect(new Date(item.decidedAt).getTime()).toBeLessThan(endedAt.getTime());
  }
});

it("counts no review and no CI result that came after the end of the range", async () => {
  const dayOf = (time) => time.toISOString().slice(0, 10);
  const merged = await db().pullRequest.findMany({
    where: { repositoryId: history, state: "merged", reviews: { some: {} } },
    include: { reviews: true },
    orderBy: { number: "asc" },
  });
  const { id, number, openedAt, endedAt } = merged.find(({ openedAt, reviews }) =>
    reviews.every(({ seenAt }) => dayOf(seenAt) > dayOf(openedAt)),
  );
  await db().decision.updateMany({ where: { pullRequestId: id }, data: { createdAt: endedAt } });
  const rowUpTo = async (time) =>
    (await read("/exports/results", { from: dayOf(openedAt), to: dayOf(time) })).find((row) => row.number === number);

  expect(await rowUpTo(openedAt)).toMatchObject({ greenAtFirstTry: null, reviewMs: null });
  expect(await rowUpTo(endedAt)).toMatchObject({ greenAtFirstTry: expect.anything(), reviewMs: expect.any(Number) });
});
