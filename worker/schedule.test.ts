import { beforeEach, expect, it, onTestFinished } from "vitest";
import { db } from "@/lib/platform/database";
import { fromNow, HOUR_MS } from "@/lib/platform/time";
import { enqueue } from "@/lib/queue/jobs";
import { deleteExpired } from "@/lib/records/operations/retention";
import { connectRepository, recordSweep } from "@/lib/records/repositories";
import { useDatabase } from "@/tests/support/database";
import { deleteJobs, failJobs, listJobs, lockJob, makeJobsDue } from "@/tests/support/queue";
import { enqueueDueJobs } from "./schedule";

useDatabase();

let repository = null;
beforeEach(async () => {
  await deleteJobs();
  const where = { name: "shop", forge: "local", location: "/shop", defaultBranch: "main" };
  repository = await connectRepository({ ...where, runner: "mac-os" });
});

const jobs = async (job) => (await listJobs({ job })).sort((a, b) => a.id - b.id);

it.each([
  ["waiting, which keeps its place and its age", () => makeJobsDue(fromNow(-2 * HOUR_MS))],
  ["running on another worker", () => lockJob(`sweep:${repository.id}`, "other")],
])("does not ask again for a job that is %s", async (_, change) => {
  await enqueueDueJobs();
  await change();
  const before = await jobs("sweep");

  await enqueueDueJobs();

  expect(before).toHaveLength(1);
  expect(await jobs("sweep")).toEqual(before);
});

it("tries a job that has long needed a person only every quarter of an hour", async () => {
  const where = { key: `sweep:${repository.id}` };
  const problem = { repositoryId: repository.id, message: "No access.", needsPerson: true, since: fromNow(-HOUR_MS) };
  await db().jobProblem.create({ data: { ...where, ...problem, seenAt: fromNow(-HOUR_MS / 5) } });
  onTestFinished(() => db().jobProblem.deleteMany());
  await enqueueDueJobs();
  expect(await jobs("sweep")).toEqual([]);

  await db().jobProblem.update({ where, data: { seenAt: fromNow(-HOUR_MS / 3) } });
  await enqueueDueJobs();

  expect(await jobs("sweep")).toHaveLength(1);
});

it("sweeps a repository although the settings of another cannot be read", async () => {
  const { id } = await connectRepository({
    name: "broken",
    forge: "local",
    location: "/broken",
    defaultBranch: "main",
  });
  onTestFinished(() => db().repository.delete({ where: { id } }));
  const version = { repositoryId: id, version: 1, author: "test", note: "" };
  await db().settingsVersion.create({ data: { ...version, values: { lifecycle: 5 } } });

  await enqueueDueJobs();

  expect(await jobs("sweep")).toMatchObject([{ payload: { repositoryId: repository.id } }]);
});

it("starts a due job afresh that has failed", async () => {
  await enqueueDueJobs();
  await failJobs();

  await enqueueDueJobs();

  expect((await jobs("sweep")).at(-1)).toMatchObject({ attempts: 0 });
});

it("keeps a failed job for a week, and one that still waits for longer", async () => {
  const daysAgo = (days) => new Date(Date.now() - days * 86_400_000);
  const add = (deliveryId, days) =>
    enqueue(db(), repository, "handle-delivery", { deliveryId }, { runAt: daysAgo(days) });
  await add("old", 8);
  await add("recent", 6);
  await failJobs();
  await add("waiting", 8);

  await deleteExpired();

  expect((await jobs("handle-delivery")).map(({ key }) => key.split(":")[1])).toEqual(["recent", "waiting"]);
});

it("sends waiting builds to the runner that the repository names now", async () => {
  await enqueue(db(), repository, "perform-run", { runId: "taken" });
  await lockJob("perform-run:taken", "other");
  await enqueue(db(), repository, "perform-run", { runId: "due" }, { priority: -1 });
  await enqueue(db(), repository, "perform-run", { runId: "held" }, { runAt: new Date("2100-01-01") });
  const [taken, ...waiting] = await jobs("perform-run");

  await recordSweep(repository.id, "macos");
  await enqueueDueJobs();

  expect(await jobs("perform-run")).toEqual([
    taken,
    ...waiting.map((job) => ({ ...job, identifier: "perform-run:macos" })),
  ]);
});
