import { beforeAll, describe, expect, it } from "vitest";
import { addGeneratedHistory } from "@/cli/history/add-generated-history";
import { loadHistory } from "@/lib/coverage/history/load-history";
import { db } from "@/lib/platform/database";
import { DAY_MS, fromNow } from "@/lib/platform/time";
import { recordOpened } from "@/lib/records/pulls/pull-requests";
import { postponeRun } from "@/lib/records/runs/attempts";
import { endRun, queueWriteRun } from "@/lib/records/runs/runs";
import { asToken, repositoryApi } from "./support/api";
import { useDatabase } from "./support/database";
import { deleteJobs, listJobs } from "./support/queue";
import { reportedRepository } from "./support/reported-repository";

useDatabase();

describe("coverage", () => {
  let api = repositoryApi("");
  beforeAll(async () => {
    const { id } = await reportedRepository();
    const file = (path, coveredLines, executableLines) => ({ path, coveredLines, executableLines });
    const step = (name, daysAgo, changed) => ({
      commit: name.repeat(40),
      takenAt: fromNow(-daysAgo * DAY_MS),
      changed,
    });
    await loadHistory(id, {
      steps: [
        step("a", 50, [
          file("App/Cart/CartViewModel.swift", 0, 10),
          file("App/Cart/CartView.swift", 0, 100),
          file("=cmd/x/OrderRepository.swift", 0, 90),
        ]),
        step("b", 20, [file("App/Cart/CartViewModel.swift", 5, 10), file("AppTests/CartTests.swift", 7, 7)]),
        step("c", 1, [file("App/Cart/CartViewModel.swift", 10, 10), file("App/Main.swift", 1, 2)]),
      ],
    });
    api = repositoryApi(id);
  });

  it("sums lines, leaves tests out, and starts with the report that held when the range began", async () => {
    const { points } = (await api("GET", "/coverage/trend?range=7d")).body;

    expect(points.map(({ groups: { mvvm, app } }) => [mvvm, app])).toEqual([
      [
        { coveredLines: 5, executableLines: 100 },
        { coveredLines: 5, executableLines: 200 },
      ],
      [
        { coveredLines: 10, executableLines: 100 },
        { coveredLines: 11, executableLines: 202 },
      ],
    ]);
  });

  it.each([
    ["7d", 5],
    ["1y", 0],
  ])("compares a module with how it stood %s ago", async (range, coveredLines) => {
    const { items } = (await api("GET", `/coverage/modules?range=${range}&group=view_model`)).body;

    expect(items).toMatchObject([{ path: "App/Cart", coveredLines: 10, before: { coveredLines } }]);
  });

  it("lists a folder, folders first", async () => {
    expect((await api("GET", "/coverage/tree?folder=App/")).body.items).toEqual([
      { path: "App/Cart", kind: "folder", files: 2, coveredLines: 10, executableLines: 110 },
      { path: "App/Main.swift", kind: "file", files: 1, coveredLines: 1, executableLines: 2 },
    ]);
  });

  it("exports a folder that looks like a formula as text", async () => {
    expect((await api("GET", "/exports/modules")).body).toContain(`"'=cmd/x",1,90,0,0,0,0,0,0,0\r\n`);
  });
});

it("has results for a repository in which nothing has happened", async () => {
  const { body } = await repositoryApi((await reportedRepository()).id)("GET", "/results");

  expect(body).toMatchObject({ merged: 0, costUsd: null, shareOfNewTests: null, medianReviewMs: null, series: [] });
});

describe("on the generated history", () => {
  let repositoryId = "";
  let api = repositoryApi("");
  beforeAll(async () => {
    repositoryId = (await addGeneratedHistory({ files: 1000, pullRequests: 80 })).id;
    api = repositoryApi(repositoryId);
  });

  it("takes a verdict only from a person, on the present head, and a rejection only with a reason", async () => {
    const [{ number, head, turn }] = (await api("GET", "/pulls")).body.items;
    const review = async (body, caller = api) =>
      (await caller("POST", `/pulls/${number}/reviews`, { head, ...body })).status;

    expect(turn).toBe("mine");
    expect(await review({ verdict: "approved" }, repositoryApi(repositoryId, await asToken("admin")))).toBe(403);
    expect(await review({ verdict: "approved", head: "0".repeat(40) })).toBe(409);
    expect(await review({ verdict: "rejected", body: " " })).toBe(400);
    expect((await api("POST", `/pulls/${number}/reviews`, { head, verdict: "approved" })).body).toEqual({
      outcome: "held-up",
      message: `Approved #${number}, but it cannot merge yet. This repository is generated data, so no worker runs on it.`,
    });
    expect((await api("GET", `/pulls/${number}`)).body.turn).toBe("approved");
  });

  it("finds pull requests and runs", async () => {
    const { number, paths, state } = await db().pullRequest.findFirstOrThrow({ where: { number: 7 } });

    expect((await api("GET", `/pulls?state=${state}&search=%237`)).body.items).toMatchObject([{ number }]);
    expect((await api("GET", "/pulls?state=merged&search=%25")).body.total).toBe(0);
    expect((await api("GET", `/runs?task=write&search=${paths[0].toUpperCase()}`)).body.items).toContainEqual(
      expect.objectContaining({ pullRequest: { number } }),
    );
  });

  it("refuses a retry, which no worker would ever take", async () => {
    const { id } = await db().run.findFirstOrThrow({
      where: { repositoryId, status: "rejected", pullRequestId: null },
    });

    expect((await api("POST", `/runs/${id}/retry`)).body.error.message).toContain("generated data");
  });

  it("shows a run only in its own repository", async () => {
    const { id } = await db().run.findFirstOrThrow({ where: { repositoryId, task: "write", rounds: { some: {} } } });
    const other = repositoryApi((await reportedRepository()).id);

    for (const path of ["", "/events", "/rounds/1"]) {
      expect((await api("GET", `/runs/${id}${path}`)).status).toBe(200);
      expect((await other("GET", `/runs/${id}${path}`)).status).toBe(404);
    }
    for (const path of ["cancel", "retry"]) expect((await other("POST", `/runs/${id}/${path}`)).status).toBe(404);
  });
});

describe("a run", () => {
  async function queued() {
    const repository = await reportedRepository();
    const write = { campaign: "unit-tests", paths: ["Cart/CartViewModel.swift"], baseBranch: "main", brief: "Why" };
    const { id } = await db().$transaction((tx) => queueWriteRun(tx, repository, write));
    return { id, repositoryId: repository.id, api: repositoryApi(repository.id) };
  }

  it("is cancelled once, and retried once as a new run", async () => {
    const { id, api } = await queued();
    const post = async (action) => (await api("POST", `/runs/${id}/${action}`)).status;

    expect([
      await post("retry"),
      await post("cancel"),
      await post("cancel"),
      await post("retry"),
      await post("retry"),
    ]).toEqual([409, 200, 409, 200, 409]);

    const { status, retriedAs } = (await api("GET", `/runs/${id}`)).body;
    expect(status).toBe("cancelled");
    expect((await api("GET", `/runs/${retriedAs}`)).body).toMatchObject({
      status: "queued",
      retryOf: id,
      brief: "Why",
    });
    expect((await api("GET", "/audit")).body.items).toMatchObject([
      { action: "retried-run" },
      { action: "cancelled-run" },
    ]);
  });

  it("is not retried for an excluded file", async () => {
    const { id, api } = await queued();
    await endRun(db(), id, "failed", "It crashed.");
    await api("POST", "/files/exclude", { paths: ["Cart/CartViewModel.swift"], reason: "Going away" });

    expect((await api("POST", `/runs/${id}/retry`)).body.error.message).toContain("is excluded");
  });

  it("that is held up says when it is tried again, and can be made due now", async () => {
    const { id, api } = await queued();
    await deleteJobs((await listJobs()).filter(({ payload }) => payload.runId === id));
    await postponeRun({ id, lease: 0 }, { waitsFor: "outage", reason: "The model is down." });
    const dueInMs = async () => Date.parse((await api("GET", `/runs/${id}`)).body.nextTryAt) - Date.now();

    expect(await dueInMs()).toBeGreaterThan(0);
    expect((await api("POST", `/runs/${id}/retry`)).body).toMatchObject({ runId: id });
    expect(await dueInMs()).toBeLessThanOrEqual(0);
  });
});

describe("a draft that was asked for twice", () => {
  const asked = { parentNumber: 7, parentChange: "The engineer's diff", requester: "engineer" };
  let updateId = "";
  let api = repositoryApi("");
  beforeAll(async () => {
    const repository = await reportedRepository();
    const write = { campaign: "unit-tests", paths: ["Cart/CartViewModel.swift"], baseBranch: "cart", brief: "Why" };
    const run = await db().$transaction((tx) => queueWriteRun(tx, repository, { ...write, ...asked }));
    const opened = { number: 8, url: null, title: "Tests", body: "", branch: "tests", head: "a".repeat(40), diff: "" };
    await recordOpened(run, opened);
    const { pullRequestId } = await db().run.findUniqueOrThrow({ where: { id: run.id } });
    const update = { ...write, ...asked, repositoryId: repository.id, pullRequestId };
    updateId = (await db().run.create({ data: { ...update, task: "write", status: "failed" } })).id;
    api = repositoryApi(repository.id);
  });

  it("counts once in the funnel", async () => {
    const { funnel } = (await api("GET", "/results")).body;

    expect(funnel.map(({ count }) => count)).toEqual([1, 1, 1, 0, 0]);
  });

  it("offers a retry of its update only while it is open", async () => {
    const where = { runs: { some: { id: updateId } } };
    await db().pullRequest.updateMany({ where, data: { state: "closed" } });
    expect((await api("GET", `/runs/${updateId}`)).body.canRetry).toBe(false);
    expect((await api("POST", `/runs/${updateId}/retry`)).body.error.message).toBe("Its pull request is closed.");

    await db().pullRequest.updateMany({ where, data: { state: "open" } });
    expect((await api("GET", `/runs/${updateId}`)).body.canRetry).toBe(true);
  });

  it("keeps the engineer's request when its update is retried", async () => {
    const { runId } = (await api("POST", `/runs/${updateId}/retry`)).body;

    expect(await db().run.findUniqueOrThrow({ where: { id: runId } })).toMatchObject(asked);
  });

  it("takes none of the backfill's room", async () => {
    expect((await api("GET", "/schedule")).body.backfill.inFlight).toBe(0);
  });
});
