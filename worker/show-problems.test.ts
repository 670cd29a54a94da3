import { beforeEach, describe, expect, it } from "vitest";
import { db } from "@/lib/platform/database";
import { CoverloopError } from "@/lib/platform/errors";
import { DAY_MS, fromNow, HOUR_MS } from "@/lib/platform/time";
import { enqueue } from "@/lib/queue/jobs";
import { recordHeartbeat, releaseDeadWorkers } from "@/lib/records/operations/workers";
import { connectRepository, repositoryIdOf } from "@/lib/records/repositories";
import { useDatabase } from "@/tests/support/database";
import { deleteJobs, listJobs, lockJob } from "@/tests/support/queue";
import { showingProblems } from "./show-problems";

useDatabase();
beforeEach(async () => {
  await Promise.all([deleteJobs(), db().repository.deleteMany(), db().jobDeaths.deleteMany()]);
  await connectRepository({ name: "shop", forge: "local", location: "/shop", defaultBranch: "main" });
});

const REVOKED = new CoverloopError("setup", "A permission was revoked.", "Grant it again.");
const shown = async () => (await db().repository.findFirstOrThrow()).problem;
const failingFor = (durationMs) => db().jobProblem.updateMany({ data: { since: fromNow(-durationMs) } });

function perform(job, error) {
  const handlers = showingProblems({ [job]: () => (error ? Promise.reject(error) : Promise.resolve()) });
  return handlers[job]({ repositoryId: repositoryIdOf("/shop") }, new AbortController().signal);
}

it("shows a lasting error until that same job succeeds, and looks again later", async () => {
  await perform("send-lessons", REVOKED);
  await perform("sweep");
  expect(await shown()).toBe("A permission was revoked. Grant it again.");
  expect(await listJobs()).toMatchObject([{ identifier: "send-lessons", isDue: false }]);

  await perform("send-lessons");
  expect(await shown()).toBeNull();
});

it("stops looking after a week", async () => {
  await perform("send-lessons", REVOKED);
  await Promise.all([deleteJobs(), failingFor(7 * DAY_MS)]);

  await perform("send-lessons", REVOKED);

  expect(await listJobs()).toEqual([]);
});

it("leaves a passing error to the queue, and shows it once it has gone on for an hour", async () => {
  const fail = () => expect(perform("reclassify", new Error("It broke."))).rejects.toThrow("It broke.");

  await fail();
  expect(await shown()).toBeNull();
  await failingFor(HOUR_MS);
  await fail();
  expect(await shown()).toMatch(/^It broke. This has gone on for over an hour/);
});

describe("a job on which workers die", () => {
  async function die(times, jobs = ["reclassify"]) {
    const repositoryId = repositoryIdOf("/shop");
    for (let death = 0; death < times; death++) {
      await recordHeartbeat({ id: "dying", labels: [], slots: 1, poolIds: ["pool"] });
      for (const job of jobs) {
        // As the schedule does. That resets the queue's own count of attempts.
        await enqueue(db(), { id: repositoryId, runner: null }, job, { repositoryId });
        await lockJob(`${job}:${repositoryId}`, "pool");
      }
      await db().worker.updateMany({ data: { seenAt: fromNow(-HOUR_MS) } });
      await Promise.all([releaseDeadWorkers(HOUR_MS), releaseDeadWorkers(HOUR_MS)]);
    }
    await deleteJobs();
  }
  const wait = (hours) => db().jobDeaths.updateMany({ data: { lastAt: fromNow(-hours * HOUR_MS) } });
  const RAN = new Error("It ran.");

  it("runs again at once after two deaths, and its count starts anew once it has ended in any way", async () => {
    for (const _ of [1, 2]) {
      await die(2);

      await expect(perform("reclassify", RAN)).rejects.toThrow(RAN);
    }
  });

  it("then waits for a time of its own, apart from the job that died beside it", async () => {
    await die(4, ["reclassify", "sweep"]);

    for (const job of ["reclassify", "sweep"]) await perform(job, RAN);

    const [first, second] = await listJobs();
    expect([first.isDue, second.isDue, await shown()]).toEqual([false, false, null]);
    expect(second.runAt - first.runAt).toBeGreaterThan(10_000);
    await wait(1);
    await expect(perform("sweep", RAN)).rejects.toThrow(RAN);
  });

  it("needs a person after five, and is put off for six hours however often it is asked for", async () => {
    await die(5);

    for (const _ of [1, 2]) await perform("reclassify", RAN);

    expect(await shown()).toMatch(/^Several workers in a row have died while doing the job reclassify/);
    expect((await listJobs()).map(({ runAt }) => Math.floor((runAt - Date.now()) / HOUR_MS))).toEqual([6]);

    await wait(7);
    await perform("reclassify");

    expect([await shown(), await db().jobDeaths.count()]).toEqual([null, 0]);
  });
});
