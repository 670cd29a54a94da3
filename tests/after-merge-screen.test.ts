import fc from "fast-check";
import { beforeAll, describe, expect, it } from "vitest";
import { addGeneratedHistory } from "@/cli/history/add-generated-history";
import { periodOf } from "@/lib/insights/range";
import { weeklySummary } from "@/lib/insights/slack/summaries";
import { db } from "@/lib/platform/database";
import { DAY_MS, fromNow } from "@/lib/platform/time";
import { asToken, repositoryApi } from "./support/api";
import { useDatabase } from "./support/database";
import { anyRange, readCsv, sumOf } from "./support/figures";
import { reportedRepository } from "./support/reported-repository";

useDatabase();

let viewer = {};
beforeAll(async () => {
  viewer = await asToken("viewer");
});

async function read(repositoryId, path, query = {}) {
  const { status, body } = await repositoryApi(repositoryId, viewer)("GET", `${path}?${new URLSearchParams(query)}`);
  expect(status, JSON.stringify(body)).toBe(200);
  return typeof body === "string" ? readCsv(body) : body;
}

describe("the generated history", () => {
  let id = "";
  beforeAll(async () => {
    ({ id } = await addGeneratedHistory({ files: 600, pullRequests: 80 }));
  });

  it("has every state and event, each after its merge and agreeing with its pull request", async () => {
    const { regressions, upkeep, failing, flakes, merged, ciTime } = await read(id, "/after-merge", { range: "all" });
    const results = await read(id, "/results", { range: "all" });
    const { open, fixed, removed } = flakes;

    expect([regressions, upkeep, failing, open, fixed, removed, ...Object.values(merged.pullRequests)]).not.toContain(
      0,
    );
    expect([merged.cases - merged.lostCases, merged.lostCases]).toEqual([results.testCases, results.lostTestCases]);
    expect([ciTime.timedCases, sumOf([ciTime], "durationMs") > 0]).toEqual([results.testCases, true]);
    expect(sumOf(await read(id, "/exports/merged-tests", { range: "all" }), "durationMs")).toBe(ciTime.durationMs);
    expect(await db().pullRequest.count({ where: { state: "merged", afterMerge: null } })).toBe(0);
    const include = { afterMerge: { include: { pullRequest: true } }, changes: true, failures: true, flakes: true };
    for (const { afterMerge, changes, failures, flakes } of await db().mergedCase.findMany({ include }))
      for (const event of [...changes, ...failures, ...flakes]) {
        expect(event.seenAt.getTime()).toBeGreaterThan(afterMerge.pullRequest.endedAt.getTime());
        expect((event.passedAt ?? event.endedAt ?? event.seenAt).getTime()).toBeLessThan(Date.now());
      }
    for (const { remedy, name } of (await read(id, "/flakes", { range: "all" })).items.filter(({ endedAt }) => endedAt))
      expect(await read(id, `/pulls/${remedy.number}`)).toMatchObject({ title: expect.stringContaining(name) });
  });

  it("shows the same figures in the totals, the lists, the exports and the results, for any range", async () => {
    const failures = await db().caseFailure.findMany({ where: { repositoryId: id } });
    const commitsOf = (rows) => new Set(rows.map(({ failedOn, passedOn }) => failedOn + passedOn)).size;

    const property = fc.asyncProperty(anyRange, async (range) => {
      const { from, until } = periodOf(range);
      const totals = await read(id, "/after-merge", range);
      const exported = await read(id, "/exports/failures", range);
      const shown = { regression: totals.regressions ?? 0, upkeep: totals.upkeep, failing: totals.failing };
      for (const [outcome, count] of Object.entries(shown)) {
        const rows = failures.filter(
          (row) => row.outcome === outcome && (!row.passedAt || (row.passedAt >= from && row.passedAt < until)),
        );
        const { items, total } = await read(id, "/after-merge/failures", { ...range, outcome });
        expect([count, total, commitsOf(exported.filter((row) => row.outcome === outcome))]).toEqual(
          Array(3).fill(commitsOf(rows)),
        );
        expect(sumOf(items, "caseCount")).toBe(rows.length);
      }
      expect((await read(id, "/results", range)).regressionsCaught).toBe(totals.regressions);

      const pulls = await read(id, "/exports/merged-tests", range);
      for (const column of ["cases", "editedCases", "lostCases"])
        expect(sumOf(pulls, column)).toBe(totals.merged[column]);
      const edited = await read(id, "/after-merge/pulls", { ...range, state: "edited" });
      expect([edited.total, edited.items.length]).toEqual(Array(2).fill(totals.merged.pullRequests.edited));
      const { open, fixed, removed } = totals.flakes;
      expect(await read(id, "/exports/flakes", range)).toHaveLength(open + fixed + removed);
    });
    await fc.assert(property, { seed: 18, numRuns: 6 });
  });

  it("lists the flake that needs a person with the other stuck work", async () => {
    const { items, flakesNeedingPerson } = await read(id, "/stuck");

    expect(items).toContainEqual(
      expect.objectContaining({ kind: "flake", reason: expect.stringContaining("if an admin asks") }),
    );
    expect([flakesNeedingPerson, (await read(id, "/counts")).stuck]).toEqual([1, items.length]);
  });
});

/** A repository with one merged pull request of three cases, of which the last is removed. */
async function withMergedCases(name = "adds") {
  const repository = await reportedRepository();
  const { id: repositoryId } = repository;
  const { id: pullRequestId } = await db().pullRequest.create({
    data: {
      ...{ repositoryId, campaign: "unit-tests", number: 7, title: "Test", body: "", diff: "", state: "merged" },
      ...{ paths: ["Cart/CartViewModel.swift"], branch: "b", baseBranch: "main", head: "h", endedAt: new Date() },
      afterMerge: { create: { repositoryId, state: "edited" } },
    },
  });
  const common = { repositoryId, pullRequestId, path: "CartTests.swift", suites: ["Cart"] };
  const cases = [];
  for (const own of [{ name, durationMs: 40 }, { name: "rounds" }, { name: "gone", state: "removed", durationMs: 900 }])
    cases.push(await db().mergedCase.create({ data: { ...common, ...own } }));
  return {
    repository,
    read: (path, query?) => read(repositoryId, path, query),
    receive: (data) =>
      db().receivedResults.create({
        data: { repositoryId, source: "upload", state: "recorded", cases: 2, digest: JSON.stringify(data), ...data },
      }),
    fail: (index, outcome, data = {}) =>
      db().caseFailure.create({
        data: {
          ...{
            repositoryId,
            caseId: cases[index].id,
            outcome,
            failedOn: "a".repeat(40),
            failedAt: new Date(),
            message: "",
          },
          ...(outcome !== "failing" && { passedOn: "b".repeat(40), passedAt: new Date() }),
          ...data,
        },
      }),
  };
}

it.each([
  ["none", undefined, null],
  ["refused ones", { state: "refused" }, null],
  ["ones that wait", { state: "waiting" }, null],
  ["ones that name no merged case", { cases: 0 }, null],
  ["ones from before the range", { receivedAt: fromNow(-8 * DAY_MS) }, null],
  ["recorded ones", {}, 0],
])("counts no regression as zero only where test results show it: %s", async (_, receipt, count) => {
  const { repository, read, receive } = await withMergedCases();
  if (receipt) await receive(receipt);

  expect((await read("/after-merge", { range: "7d" })).regressions).toBe(count);
  expect((await read("/results", { range: "7d" })).regressionsCaught).toBe(count);
  expect((await weeklySummary(repository)).includes("0 regressions caught")).toBe(count === 0);
});

it("counts cases that fail together as one regression, in their layer, and claims nothing else", async () => {
  const { read, fail } = await withMergedCases();
  await fail(0, "regression");
  await fail(1, "regression");
  await fail(0, "unexplained", { failedOn: "c".repeat(40) });
  await fail(2, "failing", { failedOn: "d".repeat(40) });

  expect(await read("/after-merge")).toMatchObject({ regressions: 1, upkeep: 0, failing: 0 });
  expect((await read("/after-merge/failures")).items).toMatchObject([
    { caseCount: 2, cases: [{ name: "adds", pullRequest: 7 }, { name: "rounds" }] },
  ]);
  expect((await read("/results", { group: "view_model" })).regressionsCaught).toBe(1);
  expect((await read("/results", { group: "repository" })).regressionsCaught).toBe(0);
});

it("adds up the time of the cases that are still there, and says how many have one", async () => {
  const { read } = await withMergedCases();

  expect((await read("/after-merge")).ciTime).toEqual({ durationMs: 40, timedCases: 1, cases: 2 });
  expect(await read("/after-merge/slowest")).toMatchObject({ total: 1, items: [{ name: "adds", durationMs: 40 }] });
});

it.each([
  ["is the last", 30, undefined, "Cut short."],
  ["was followed by a good shard", 0.5, 0.4, "Cut short."],
  ["is old, and was followed by good ones", 3, 2, undefined],
])("shows a refused upload that %s", async (_, refusedDaysAgo, recordedDaysAgo, reason) => {
  const { read, receive } = await withMergedCases();
  await receive({ state: "refused", reason: "Cut short.", receivedAt: fromNow(-refusedDaysAgo * DAY_MS) });
  if (recordedDaysAgo) await receive({ receivedAt: fromNow(-recordedDaysAgo * DAY_MS) });

  expect((await read("/after-merge")).refusedResults?.reason).toBe(reason);
});

it("keeps names and subjects as text, in Slack and in the export", async () => {
  const { repository, read, fail } = await withMergedCases("<!channel> `*adds*`");
  await fail(0, "regression", { failedSubject: "=<https://example.com|Tidy>" });

  expect(
    await weeklySummary({ ...repository, forge: "github", location: "https://github.example/acme/shop" }),
  ).toContain(
    `1 regression caught\n• <https://github.example/acme/shop/commit/${"a".repeat(40)}|aaaaaaa> ` +
      "`=&lt;https://example.com|Tidy&gt;`, caught by `&lt;!channel&gt;  *adds* ` of #7",
  );
  expect(await read("/exports/failures")).toMatchObject([{ failedSubject: "'=<https://example.com|Tidy>" }]);
});
