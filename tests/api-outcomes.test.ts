// Each action says what happened, or why nothing did.
import { randomUUID } from "node:crypto";
import { beforeEach, describe, expect, it } from "vitest";
import { listRoutes } from "@/app/api/_lib/list-routes";
import { db } from "@/lib/platform/database";
import { DAY_MS, fromNow } from "@/lib/platform/time";
import { recordBlocker } from "@/lib/records/blockers/blockers";
import { retireCampaignsBut } from "@/lib/records/campaigns/campaigns";
import { requeueFiles } from "@/lib/records/files/requeue";
import { countOutcome, haltAgents, haltIfBudgetSpent } from "@/lib/records/operations/halts";
import { recordHeartbeat } from "@/lib/records/operations/workers";
import { postponeRun } from "@/lib/records/runs/attempts";
import { retryRun } from "@/lib/records/runs/run-controls";
import { endRun } from "@/lib/records/runs/runs";
import { SpendingWriter } from "@/lib/records/runs/spending";
import { loadSettings, lockSettings } from "@/lib/settings/settings-store";
import { reportAgents } from "@/worker/report-agents";
import { enqueueDueJobs } from "@/worker/schedule";
import { repositoryApi } from "./support/api";
import { useDatabase } from "./support/database";
import { lcov, reportedRepository as repositoryInGit } from "./support/intake";
import { deleteJobs, listJobs } from "./support/queue";
import { reportedRepository } from "./support/reported-repository";
import { changeSettings } from "./support/settings";

useDatabase();

const CART = "Cart/CartViewModel.swift";
const ORDERS = "Orders/OrderRepository.swift";
const terms = { until: fromNow(DAY_MS).toISOString(), reason: "Being rewritten" };
const said = (outcome, words) => ({ outcome, message: expect.stringContaining(words) });

let id = "";
const api = async (...request) => (await repositoryApi(id)(...request)).body;
const post = (path, body?) => api("POST", path, body);
const save = (changes) => api("PATCH", "/settings", { changes });
const runs = () => db().run.findMany({ where: { repositoryId: id }, orderBy: { createdAt: "asc" } });
const lockFile = async (settings) => lockSettings(await db().repository.findUniqueOrThrow({ where: { id } }), settings);

/** A worker whose heartbeat stays fresh however long the test takes. */
async function startWorker() {
  await recordHeartbeat({ id: randomUUID(), labels: [], slots: 1, poolIds: [] });
  await db().worker.updateMany({ data: { seenAt: fromNow(DAY_MS) } });
}

beforeEach(async () => {
  await db().worker.deleteMany();
  await startWorker();
  ({ id } = await reportedRepository());
  await changeSettings(id, { agent: { kind: "claude" } }, { author: "test", note: "" });
});

it("declares an outcome and a message for every route that changes something", async () => {
  // These save nothing, or answer with a report's receipt.
  const others = /\/(preview|replay|manifest|reports|test-results)$/;
  const actions = (await listRoutes()).filter(({ method, path }) => method !== "GET" && !others.test(path));

  const silent = actions.filter(
    ({ route }) => !["outcome", "message"].every((key) => key in route.definition.response.shape),
  );

  expect(actions.length).toBeGreaterThan(20);
  expect(silent.map(({ path }) => path)).toEqual([]);
});

it.each([
  ["POST", "/resume", undefined, "is not paused"],
  ["DELETE", "/halt", undefined, "are not halted"],
  ["POST", "/lessons/draft", undefined, "nothing to draft from"],
  ["POST", "/files/lift", { paths: [CART] }, "Skipped CartViewModel.swift: It is not cooling down."],
  ["POST", "/files/include", { filter: { status: "excluded" } }, "No file matches."],
  ["PUT", "/away", { until: null }, "admin is not marked as away"],
  ["PATCH", "/settings", { changes: { backfill: { files: 5 } } }, "Nothing was saved"],
])("says why %s %s changes nothing", async (method, path, body, why) => {
  expect(await api(method, path, body)).toMatchObject(said("unchanged", why));
});

it.each([
  ["/backfill"],
  ["/sweep"],
  ["/campaigns/search"],
  ["/campaigns/unit-tests/backfill"],
  ["/files/requeue", { paths: [CART] }],
])("says of %s that no worker is there to do it", async (path, body) => {
  await db().worker.deleteMany();
  expect(await post(path, body)).toMatchObject(said("held-up", "No worker is running."));

  await db().run.deleteMany({ where: { repositoryId: id } });
  await startWorker();
  expect((await post(path, body)).outcome).toBe("queued");
});

it("refuses to requeue or retry in a dry run", async () => {
  await post("/files/requeue", { paths: [CART] });
  const [run] = await runs();
  await endRun(db(), run.id, "failed", "Out of tea");
  await save({ github: { dryRun: true } });
  await db().repository.update({ where: { id }, data: { forge: "github" } });
  const request = { repositoryId: id, campaign: "unit-tests", paths: [ORDERS], actor: "admin" };

  await expect(requeueFiles(request)).rejects.toThrow("The dry run is on");
  await expect(retryRun({ repositoryId: id, runId: run.id }, "admin")).rejects.toThrow("The dry run is on");
  expect(await runs()).toMatchObject([{ status: "failed" }]);
});

it("stops waiting for the search of a campaign that turns out to be no longer declared", async () => {
  const campaign = { name: "tidy", goal: "Tidy up.", finder: "Any file", declared: true, searchedFor: "a commit" };
  await db().searchedCampaign.create({ data: { repositoryId: id, ...campaign } });
  await post("/files/requeue", { paths: [CART] });
  await db().run.updateMany({ where: { repositoryId: id }, data: { campaign: "tidy" } });
  const tidy = async () => (await api("GET", "/campaigns")).items.find(({ name }) => name === "tidy");

  await post("/campaigns/search");
  expect((await tidy()).searching).toBe(true);
  await retireCampaignsBut(id, []);
  expect((await tidy()).searching).toBe(false);
});

describe("holding a file back", () => {
  const begin = (run) => db().run.update({ where: { id: run.id }, data: { status: "running", startedAt: new Date() } });
  const statuses = async () => Object.fromEntries((await runs()).map(({ paths, status }) => [paths[0], status]));

  it("cancels the runs of an excluded file, begun or not, and no other", async () => {
    await post("/files/requeue", { paths: [CART, ORDERS] });

    expect(await post("/files/exclude", { paths: [CART], reason: "Going away" })).toMatchObject({
      changed: [CART],
      message: "Excluded CartViewModel.swift. Cancelled 1 run.",
    });
    expect(await statuses()).toEqual({ [CART]: "cancelled", [ORDERS]: "queued" });

    await begin((await runs()).find(({ status }) => status === "queued"));
    expect((await post("/files/exclude", { paths: [CART, ORDERS], reason: "Both" })).replaced).toEqual([CART]);
    expect(await statuses()).toEqual({ [CART]: "cancelled", [ORDERS]: "cancelled" });
    expect(await db().claim.count({ where: { repositoryId: id } })).toBe(0);
  });

  it("cancels a queued run for a cooldown, and says that one under way goes on", async () => {
    await post("/files/requeue", { paths: [CART, ORDERS] });
    await begin((await runs()).find(({ paths }) => paths[0] === ORDERS));

    const { message } = await post("/files/cool-down", { paths: [CART, ORDERS], ...terms });

    expect(message).toBe("Cooled down 2 files. Cancelled 1 run. 1 run under way will go on.");
    expect(await statuses()).toEqual({ [CART]: "cancelled", [ORDERS]: "running" });
  });

  it("shows an exclusion over a cooldown, and says which hold remains when one ends", async () => {
    await post("/files/cool-down", { paths: [CART, ORDERS], ...terms });
    await post("/files/exclude", { paths: [CART, ORDERS], reason: "Going away" });

    expect((await api("GET", "/files?status=excluded")).total).toBe(2);
    expect((await api("GET", "/cooldowns?search=admin+cart")).items).toMatchObject([{ path: CART, excluded: true }]);
    expect((await post("/files/lift", { paths: [CART] })).message).toContain("Still excluded: CartViewModel.swift.");
    expect((await post("/files/include", { paths: [ORDERS] })).message).toContain("Still cooling down");
  });
});

describe("a halt", () => {
  const halt = async () => (await api("GET", "")).halt;
  async function spendTheBudget() {
    await save({ budget: { perDayUsd: 5 } });
    const spending = new SpendingWriter(id);
    spending.add(8);
    await spending.flush();
    await haltIfBudgetSpent(id, (await loadSettings(id)).budget);
  }

  it("ends once the budget is raised above what is spent, and its runs go on", async () => {
    await post("/files/requeue", { paths: [CART] });
    await spendTheBudget();
    await postponeRun((await runs())[0], { waitsFor: "halt", reason: "Spent.", until: fromNow(DAY_MS) });
    await deleteJobs();

    expect(await api("DELETE", "/halt")).toMatchObject(said("unchanged", "budget of $5 is spent"));
    expect(await save({ budget: { perDayUsd: 7 } })).toMatchObject(said("held-up", "budget of $7 is spent"));
    expect(await halt()).toContain("$7");

    expect(await save({ budget: { perDayUsd: 9 } })).toMatchObject(said("done", "The halt is lifted."));
    expect(await halt()).toBeNull();
    expect(await listJobs({ job: "perform-run", repositoryId: id })).toMatchObject([{ isDue: true }]);
  });

  it("ends once .coverloop.yml raises the budget", async () => {
    await spendTheBudget();
    await lockFile({ budget: { perDayUsd: 9 } });

    await enqueueDueJobs();

    expect(await halt()).toBeNull();
  });

  it("for failures outlasts the success of a run that was under way", async () => {
    await save({ budget: { failuresInARow: 1 } });
    await countOutcome(id, "Out of tea", 1);
    await countOutcome(id, null, 1);

    await enqueueDueJobs();

    expect(await halt()).toContain("Out of tea");
  });

  it.each([
    ["failures", () => countOutcome(id, "Out of tea", 1), { budget: { failuresInARow: 2 } }],
    ["an outage", () => haltAgents(id, "Unknown model.", fromNow(DAY_MS)), { agent: { model: "other" } }],
  ])("for %s ends with the setting that bears on it, and with no other", async (_, begin, changes) => {
    await save({ budget: { failuresInARow: 1 } });
    await begin();

    await save({ budget: { perDayUsd: 999 } });
    expect(await halt()).not.toBeNull();
    await save(changes);
    expect(await halt()).toBeNull();
  });
});

describe("clearing a blocker", () => {
  async function blocker() {
    await post("/files/requeue", { paths: [CART] });
    const [run] = await runs();
    await endRun(db(), run.id, "blocked", "A singleton.");
    await db().$transaction((tx) => recordBlocker(tx, run, { name: "Session.shared", reason: "A singleton." }));
    return `/blockers/${(await db().blocker.findFirstOrThrow({ where: { repositoryId: id } })).id}/clear`;
  }

  it("queues its files during a pause, and says what they wait for", async () => {
    const clear = await blocker();
    await post("/pause", {});

    expect(await post(clear, {})).toMatchObject({ requeued: 1, ...said("held-up", "This repository is paused.") });
    expect((await post("/resume")).message).toBe("Resumed. 1 run can go on.");
  });

  it.each([
    ["is cleared", (clear) => post(clear, {}), "Cancelled its refactoring."],
    [
      "has its file excluded",
      () => post("/files/exclude", { paths: [CART], reason: "Going away" }),
      "Cancelled 1 run.",
    ],
  ])("stops the refactoring of one that %s", async (_, act, message) => {
    const clear = await blocker();
    await save({ unblock: { enabled: true } });
    const { runId } = await post(clear.replace(/clear$/, "refactoring"), { testedFile: CART });

    expect((await act(clear)).message).toContain(message);
    expect(await db().run.findUniqueOrThrow({ where: { id: runId } })).toMatchObject({ status: "cancelled" });
  });

  it("says why it requeues nothing without an agent", async () => {
    const clear = await blocker();
    await save({ agent: { kind: null } });

    expect(await post(clear, {})).toMatchObject({ requeued: 0, ...said("held-up", "No agent is chosen.") });
  });
});

describe("settings", () => {
  it("says that the backfill cannot start while no worker can run the agent", async () => {
    await reportAgents();
    const problem = "The agent is a command, but none is set.";

    expect(await save({ agent: { kind: "command" } })).toMatchObject(said("held-up", problem));
    expect(await save({ backfill: { enabled: true } })).toMatchObject(said("held-up", problem));
    expect((await api("GET", "/schedule")).backfill.blocker).toContain(problem);

    await startWorker();
    expect(await api("GET", "/schedule")).toMatchObject({ agentProblem: null, backfill: { blocker: null } });
  });

  it("reports only what a revert restored", async () => {
    const { version } = await save({ backfill: { files: 9, maxOpen: 30, everyHours: 4 } });
    await save({ backfill: { files: 5 } });
    await lockFile({ backfill: { everyHours: 8 } });

    expect(await post(`/settings/versions/${version}/revert`)).toMatchObject({
      changed: [{ key: "backfill.maxOpen", before: 30, after: 20 }],
      message:
        "Restored backfill.maxOpen to 20, as version 4. Back at the old value already: backfill.files. " +
        "Set by .coverloop.yml, and so left alone: backfill.everyHours.",
    });
    expect(await post(`/settings/versions/${version}/revert`)).toMatchObject({ version: 4, outcome: "unchanged" });
  });

  it("refuses a malformed pattern, but loads and takes back one that was stored", async () => {
    const malformed = { layers: { legacy: ["Old/{A"] } };
    expect((await save(malformed)).error.problems).toMatchObject([{ key: "changes.layers.legacy.0" }]);

    await changeSettings(id, malformed, { author: "an earlier release", note: "" });
    expect((await save({ backfill: { files: 9 } })).settings).toMatchObject(malformed);
    expect((await save({ ...malformed, backfill: { files: 8 } })).changed).toMatchObject([{ key: "backfill.files" }]);
  });

  it("says that a paused campaign does not exist", async () => {
    expect((await save({ backfill: { pausedCampaigns: ["unit-test"] } })).message).toContain("No campaign is named");
  });
});

it("words each value that is not valid for a person", async () => {
  const { error } = await post("/files/cool-down", { paths: [], until: "soon", expected: "3", untill: "" });

  expect(error.problems).toEqual([
    { key: "paths", message: "This cannot be empty." },
    { key: "expected", message: "Give a number." },
    { key: "until", message: "Give a date and time, such as 2027-03-01T00:00:00Z." },
    { key: "reason", message: "This is missing." },
    { key: "", message: 'There is no key "untill" here.' },
  ]);
});

it("finds each audit entry by the words that its row shows", async () => {
  await save({ backfill: { files: 9 } });
  await post("/files/cool-down", { paths: [CART], ...terms });
  await post("/files/lift", { paths: [CART] });
  await post("/tokens", { name: "CI", role: "viewer" });
  const { items } = await api("GET", "/audit");
  expect(items.map(({ phrase }) => phrase)).toContain("saved the settings as");

  for (const entry of items) {
    const search = `${entry.actor} ${entry.phrase} ${entry.subject}`.toUpperCase();
    expect((await api("GET", `/audit?${new URLSearchParams({ search })}`)).items).toEqual([entry]);
  }
});

it.each([
  ["Shop/CartViewModel.swift", "Shop/CartViewModel.swift"],
  ["Shop/CartPresenter.swift", null],
])("tells a partial report from unknown layers when it lacks %s", async (lacking, missingFromReport) => {
  const app = await repositoryInGit([lacking, "Tools/Clock.swift"]);
  await app.send(lcov({ "Tools/Clock.swift": "00" }));

  expect((await repositoryApi(app.id)("GET", "/ranking")).body).toMatchObject({ missingFromReport });
});
