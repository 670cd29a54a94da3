import { randomUUID } from "node:crypto";
import { beforeEach, describe, expect, it } from "vitest";
import { changeCoverage } from "@/lib/coverage/history/reclassify";
import { db } from "@/lib/platform/database";
import { DAY_MS, fromNow } from "@/lib/platform/time";
import { enqueue } from "@/lib/queue/jobs";
import { recordHeartbeat } from "@/lib/records/operations/workers";
import { repositoryApi } from "./support/api";
import { useDatabase } from "./support/database";
import { drain, localLoop } from "./support/loop";
import { reportedRepository } from "./support/reported-repository";
import { GOOD_TEST, SOURCE, TEST } from "./support/tiny-app";

useDatabase();

const CART = "Cart/CartViewModel.swift";
const MAPPER = "Orders/100%_Mapper.swift";
const terms = { until: fromNow(DAY_MS).toISOString(), reason: "Being rewritten" };

describe("on a repository with a report", () => {
  let id = "";
  let api = repositoryApi(id);
  beforeEach(async () => {
    ({ id } = await reportedRepository());
    api = repositoryApi(id);
  });
  const detail = async (path) => (await api("GET", `/files/detail?${new URLSearchParams({ path })}`)).body;
  const found = async (query) => (await api("GET", `/files?${query}`)).body.items.map(({ path }) => path);

  it("finds files by words, layer and status", async () => {
    expect(await found("search=model+CART")).toEqual([CART]);
    expect(await found("search=%25")).toEqual([MAPPER]);
    expect(await found("layer=view_model")).toEqual([CART]);
    expect(await found("status=ui")).toEqual(["Cart/CartView.swift"]);
    expect((await api("GET", "/files/detail?path=Nothing.swift")).status).toBe(404);
  });

  it("lists a file as it is now, whoever changed it since the last look", async () => {
    expect(await found("status=has-tests")).toEqual([]);
    const where = { repositoryId: id, path: CART };
    await changeCoverage(id, (tx) => tx.sourceFile.updateMany({ where, data: { hasNewerTests: true } }));
    expect(await found("status=has-tests")).toEqual([CART]);
    await changeCoverage(id, (tx) => tx.sourceFile.deleteMany({ where }));
    expect(await found("status=has-tests")).toEqual([]);
  });

  it("cools a file down and lifts it, with both in the audit log", async () => {
    const { body } = await api("POST", "/files/cool-down", { paths: [CART, MAPPER, "Gone.swift"], ...terms });

    expect(body).toMatchObject({ changed: [CART, MAPPER], skipped: [{ path: "Gone.swift" }] });
    expect(await detail(CART)).toMatchObject({ file: { status: "cooldown" }, cooldown: { ...terms, author: "admin" } });
    expect((await api("GET", "/cooldowns?search=%25")).body.items).toMatchObject([{ path: MAPPER }]);

    await api("POST", "/files/lift", { paths: [CART] });

    expect(await detail(CART)).toMatchObject({ file: { status: "ranked", rank: 1 }, cooldown: null });
    expect((await api("GET", `/audit?search=${CART}`)).body.items).toMatchObject([
      { actor: "admin", action: "lifted-cooldown", subject: CART },
      { action: "cooled-down", subject: "2 files", detail: expect.stringContaining(terms.reason) },
    ]);
  });

  it("excludes a whole filter, and includes it again", async () => {
    await api("POST", "/files/exclude", { filter: { search: "orders/" }, expected: 2, reason: "Going away" });
    expect(await found("status=ranked")).toEqual([CART]);

    await api("POST", "/files/include", { filter: { status: "excluded" } });
    expect(await found("status=ranked")).toHaveLength(3);
  });

  it.each([
    [{ filter: { serach: "cart" } }, 400],
    [{ filter: { status: "cold" } }, 400],
    [{}, 400],
    [{ paths: [CART], filter: {} }, 400],
    [{ paths: [CART], reason: " " }, 400],
    [{ paths: [CART], until: "2020-01-01T00:00:00Z" }, 400],
    [{ filter: { search: "cart" }, expected: 1 }, 409],
  ])("cools nothing down for %j", async (choice, status) => {
    expect((await api("POST", "/files/cool-down", { ...terms, ...choice })).status).toBe(status);
    expect((await api("GET", "/cooldowns")).body.total).toBe(0);
  });

  it("requeues a file once, and never an excluded one", async () => {
    expect((await api("POST", "/files/requeue", { paths: [CART] })).body.error.message).toContain("No agent");
    await api("PATCH", "/settings", { changes: { agent: { kind: "claude" } } });
    await api("POST", "/files/cool-down", { paths: [CART], ...terms });
    await api("POST", "/files/exclude", { paths: [MAPPER], reason: "Going away" });

    const answers = await Promise.all([1, 2].map(() => api("POST", "/files/requeue", { paths: [CART, MAPPER] })));

    expect(answers.flatMap(({ body }) => body.changed)).toEqual([CART]);
    expect(await detail(CART)).toMatchObject({
      file: { status: "in-progress" },
      cooldown: null,
      runs: [{ status: "queued" }],
    });
  });

  it("warns of a waiting job until a worker with its label is alive", async () => {
    const stranded = async () => (await api("GET", "/workers")).body.queue.map((job) => [job.runner, job.stranded]);
    const start = (labels) => recordHeartbeat({ id: randomUUID(), labels, slots: 1, poolIds: [] });
    await enqueue(db(), { id, runner: "macos" }, "measure-coverage", { repositoryId: id });

    await start(["linux"]);
    expect(await stranded()).toEqual([["macos", true]]);
    await start(["macos"]);
    expect(await stranded()).toEqual([["macos", false]]);
    await db().worker.updateMany({ data: { seenAt: fromNow(-DAY_MS) } });
    expect(await stranded()).toEqual([["macos", true]]);
  });
});

it("cools down more files than a query has parameters", async () => {
  const files = Object.fromEntries(Array.from({ length: 12_000 }, (_, index) => [`App/File${index}.swift`, 0]));
  const api = repositoryApi((await reportedRepository(files)).id);

  await api("POST", "/files/cool-down", { filter: {}, ...terms });

  expect((await api("GET", "/cooldowns")).body.total).toBe(12_000);
});

it("starts no agent while paused, and carries on once resumed", async () => {
  const loop = await localLoop({ script: { write: [{ files: { [TEST]: GOOD_TEST } }] } });
  const { id } = loop.repository;
  const api = repositoryApi(id);
  await api("POST", "/files/requeue", { paths: [SOURCE] });

  await api("POST", "/pause", { reason: "Release week" });
  await drain(id);

  expect(loop.agent.calls("write")).toEqual([]);
  expect(await loop.runs()).toMatchObject([{ status: "queued", reason: "The repository is paused." }]);
  expect((await api("POST", "/backfill")).status).toBe(409);

  await api("POST", "/resume");
  await drain(id);

  expect(await loop.pullRequest()).toMatchObject({ state: "open", paths: [SOURCE] });
});

it("runs the backfill now, and records the job that its pull request turns red", async () => {
  const prices = (list) => ({ "test/fakes/prices.mjs": `export const PRICES = ${list};\n` });
  const loop = await localLoop({
    script: {
      write: [{ files: { [TEST]: GOOD_TEST, ...prices("[1, 2, 3]") } }],
      repair: [{ files: prices("[1, 2]") }],
    },
  });
  const api = repositoryApi(loop.repository.id);

  await api("POST", "/backfill");
  await drain(loop.repository.id);

  expect((await api("GET", "/ci-failures")).body.items).toMatchObject([
    { job: "test", rules: [], pullRequest: { number: 1 } },
  ]);
});
