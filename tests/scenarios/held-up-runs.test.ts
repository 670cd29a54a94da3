import { describe, expect, it, vi } from "vitest";
import { openRepository } from "@/lib/forge/open-repository";
import { performRun } from "@/lib/generation/perform-run";
import { readRun } from "@/lib/insights/runs/runs";
import { reconcile } from "@/lib/lifecycle/pulls/reconcile";
import { db } from "@/lib/platform/database";
import { DAY_MS, fromNow } from "@/lib/platform/time";
import { recordEnd } from "@/lib/records/pulls/pull-requests";
import { startRun } from "@/lib/records/runs/attempts";
import { cancelRun, retryRun } from "@/lib/records/runs/run-controls";
import { queueWriteRun } from "@/lib/records/runs/runs";
import { backfill } from "@/lib/selection/backfill";
import { doJob, dueJobs, useGitHub, withCases } from "../support/github/loop";
import { CART, SOURCE, TEST } from "../support/tiny-app";

const github = useGitHub();

const lastRun = ({ repository }) =>
  db().run.findFirstOrThrow({ where: { repositoryId: repository.id }, orderBy: { createdAt: "desc" } });
const claimsOf = ({ repository }) => db().claim.findMany({ where: { repositoryId: repository.id } });
const cancel = async (loop) => cancelRun({ repositoryId: loop.repository.id, runId: (await lastRun(loop)).id }, "dana");
const queueRun = ({ repository }) =>
  db().$transaction((tx) =>
    queueWriteRun(tx, repository, { campaign: "unit-tests", paths: [SOURCE], baseBranch: "main", brief: "" }),
  );
const OPENING = /POST .*pulls$/;

it("needs a person after a lasting error, and goes on from its stored round once that is mended", async () => {
  const loop = await github.connected();
  loop.hub.revoke("pull_requests");
  await loop.write().finally(() => loop.hub.restore());

  expect(await readRun({ repositoryId: loop.repository.id, runId: (await lastRun(loop)).id })).toMatchObject({
    needsPerson: true,
    reason: expect.stringMatching(/permission/i),
    nextTryAt: expect.any(Date),
    deadline: expect.any(Date),
  });
  await loop.later();

  expect(await lastRun(loop)).toMatchObject({ status: "succeeded", needsPerson: false, waitsFor: null });
  expect(loop.agent.calls("write")).toHaveLength(1);
});

it("needs a person when a command is broken on the base", async () => {
  const files = { ".coverloop.yml": "commands:\n  setup: exit 7\n  test: node --test {tests}\n" };
  const loop = await github.connected({ files, settings: { verification: { level: "tests" } } });

  await loop.write();

  expect(await lastRun(loop)).toMatchObject({
    needsPerson: true,
    reason: expect.stringContaining("Mend commands.setup"),
  });
});

it("waits for a rate limit without calling it an outage", async () => {
  const loop = await github.connected();
  loop.hub.rateLimit(OPENING, { seconds: 600 });

  await loop.write();

  expect(await lastRun(loop)).toMatchObject({
    status: "waiting",
    waitsFor: "rate_limit",
    outages: 0,
    needsPerson: false,
  });
});

it("waits when its worker dies again and again, then ends and frees its file", async () => {
  const loop = await github.connected();
  const { id } = await queueRun(loop);
  const dieAndResume = async (deaths) => {
    for (let death = 0; death < deaths; death++) await startRun(id);
    await performRun(id, new AbortController().signal);
    return lastRun(loop);
  };

  expect(await dieAndResume(3)).toMatchObject({ status: "waiting", waitsFor: "restart" });
  expect(await dieAndResume(2)).toMatchObject({ status: "failed", reason: expect.stringContaining("died 5 times") });
  expect([await claimsOf(loop), (await loop.cooldowns()).length]).toEqual([[], 1]);
});

/** Leaves the pull request with a commit that its base has dropped. */
function rewriteBase({ remote }) {
  const { tree } = remote.bare.objects.readCommit(remote.branches.get("main"));
  remote.setBranch("main", remote.bare.commitTree(tree, [], "dana@example.com", "Amended"), "dana");
}

it.each([
  ["verify", ({ repository }) => db().verification.deleteMany({ where: { repositoryId: repository.id } })],
  ["replay", rewriteBase],
])("asks for a person, and neither closes nor tries again, when a %s run kills its worker", async (task, cause) => {
  const loop = await github.opened();
  await cause(loop);
  await loop.enqueue("sweep");
  await loop.doUpTo("perform-run");

  for (let death = 0; death < 5; death++) await startRun((await lastRun(loop)).id);
  await loop.settle();

  expect(await loop.tasks()).toEqual(["write succeeded", `${task} failed`]);
  expect(await loop.record()).toMatchObject({
    action: "needs-person",
    reason: expect.stringContaining("died 5 times"),
  });
});

it("does not take a replay for failed that ends while its pull request is being read", async () => {
  const loop = await github.opened();
  rewriteBase(loop);
  await loop.enqueue("sweep");
  await loop.doUpTo("perform-run");
  const [replay] = await dueJobs();
  loop.hub.intercept(/query pullRequests/, async (proceed) => {
    const beforeThePush = await proceed();
    await doJob(replay);
    return beforeThePush;
  });

  await reconcile((await loop.record()).id);
  await loop.settle();

  expect(await loop.tasks()).toEqual(["write succeeded", "replay succeeded"]);
  expect([loop.pull.state, loop.comments().join()]).toEqual(["OPEN", expect.not.stringContaining("close")]);
});

describe("a run that is cancelled", () => {
  it.each([
    ["answers", (answer) => answer],
    ["fails after opening it", () => ({ status: 502 })],
  ])("while its pull request is being opened passes its claim on, if GitHub %s", async (_, respond) => {
    const loop = await github.connected();
    loop.hub.intercept(OPENING, async (proceed) => {
      await cancel(loop);
      expect(await claimsOf(loop)).toHaveLength(1);
      return respond(await proceed());
    });

    const { id, action } = await loop.record(await loop.write());

    expect([loop.remote.pulls.length, action]).toEqual([1, "wait"]);
    expect(await claimsOf(loop)).toMatchObject([{ pullRequestId: id }]);
  });

  it("after its push leaves no branch and no claim", async () => {
    const loop = await github.connected();
    loop.hub.intercept(OPENING, () => ({ status: 502 }));
    await loop.write();
    expect(loop.remote.branches.size).toBe(2);

    await cancel(loop);
    await loop.settle();

    expect([[...loop.remote.branches.keys()], loop.remote.pulls, await claimsOf(loop)]).toEqual([["main"], [], []]);
  });
});

it.each([
  ["is tried again", (loop) => loop.later()],
  ["is cancelled", (loop) => cancel(loop).then(() => loop.settle())],
])("updates a description that could not be written after a push, when the run %s", async (_, goOn) => {
  const loop = await github.opened({ script: { repair: [{ files: { [TEST]: withCases("one", "two") } }] } });
  const before = loop.pull.body;
  loop.hub.intercept(/PATCH .*pulls/, () => ({ status: 502 }));
  await loop.ci("FAILURE");
  expect([loop.pull.body, (await lastRun(loop)).status]).toEqual([before, "waiting"]);

  await goOn(loop);

  expect(loop.pull.body).not.toBe(before);
  expect((await loop.record()).body).toBe(loop.pull.body);
});

it("starts no second run on a file whose pull request is closed while the backfill ranks the files", async () => {
  const loop = await github.opened();
  await loop.report([SOURCE]);
  const opened = await openRepository(loop.repository.id);
  const isBlocked = async () =>
    (
      await db().$queryRaw`
    select 1 from pg_locks where relation = '"BlockedFile"'::regclass and not granted`
    ).length > 0;
  let backfilling = null;

  // The lock holds the backfill up as it reads the holds. It must not see the claim gone and miss the cooldown.
  await db().$transaction(async (tx) => {
    await tx.$executeRaw`lock table "BlockedFile"`;
    backfilling = backfill({ ...opened, forge: {} }, "unit-tests");
    await vi.waitUntil(isBlocked, { timeout: 60_000, interval: 20 });
    await recordEnd(await loop.record(), { state: "closed", cooldown: { until: fromNow(DAY_MS), reason: "Rejected" } });
  });

  const { runs, ranking } = await backfilling;
  expect([ranking.selected, runs]).toEqual([[], []]);
  expect(ranking.skipped).toContainEqual(expect.objectContaining({ path: SOURCE, reason: "cooldown" }));
});

it("follows the default branch to its new name", async () => {
  const loop = await github.connected();
  await queueRun(loop);

  loop.remote.renameDefaultBranch("trunk");
  await loop.settle();
  await loop.later();

  expect(loop.remote.pulls).toMatchObject([{ base: "trunk" }]);
  expect(await claimsOf(loop)).toMatchObject([{ baseBranch: "trunk" }]);
});

it("ends and frees its file when its base is replaced with another history", async () => {
  const loop = await github.connected({ script: { judge: [{ exit: 1 }] } });
  await loop.write();
  const files = { ".coverloop.yml": loop.file(".coverloop.yml", "main"), [SOURCE]: CART, "README.md": "" };

  loop.remote.setBranch("main", loop.remote.bare.commitFiles(null, files, "dana@example.com"), "dana");
  await loop.later();

  expect(await lastRun(loop)).toMatchObject({ status: "cancelled", reason: expect.stringContaining("rewritten") });
  expect(await claimsOf(loop)).toEqual([]);
});

it("ends and frees its file when its base is replaced after its tests were proven", async () => {
  const loop = await github.connected();
  const files = { ".coverloop.yml": loop.file(".coverloop.yml", "main"), [SOURCE]: CART, "README.md": "" };
  loop.hub.intercept(OPENING, (proceed) => {
    loop.remote.setBranch("main", loop.remote.bare.commitFiles(null, files, "dana@example.com"), "dana");
    return proceed();
  });

  await loop.write();
  await loop.later();

  expect(await lastRun(loop)).toMatchObject({ status: "cancelled", reason: expect.stringContaining("rewritten") });
  expect([await claimsOf(loop), [...loop.remote.branches.keys()]]).toEqual([[], ["main"]]);
});

it.each([
  ["a retry", async (loop) => retryRun({ repositoryId: loop.repository.id, runId: (await lastRun(loop)).id }, "dana")],
  ["a caller that still knows the old one", queueRun],
])("is queued on the default branch's new name by %s", async (_, queueAgain) => {
  const loop = await github.connected();
  await queueRun(loop);
  await cancel(loop);
  loop.remote.renameDefaultBranch("trunk");
  await loop.settle();
  await loop.later();

  await queueAgain(loop);
  await loop.settle();

  expect(loop.remote.pulls).toMatchObject([{ base: "trunk" }]);
});
