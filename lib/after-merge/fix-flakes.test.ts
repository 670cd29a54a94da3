import { randomUUID } from "node:crypto";
import { expect, it } from "vitest";
import { db } from "@/lib/platform/database";
import { DAY_MS, fromNow } from "@/lib/platform/time";
import { connectRepository } from "@/lib/records/repositories";
import { queueWriteRun } from "@/lib/records/runs/runs";
import { asToken, repositoryApi } from "@/tests/support/api";
import { useDatabase } from "@/tests/support/database";
import { recordFlakyCases } from "@/tests/support/flakes";
import { listJobs } from "@/tests/support/queue";
import { changeSettings } from "@/tests/support/settings";
import { SOURCE } from "@/tests/support/tiny-app";
import { fixFlakes } from "./fix-flakes";

useDatabase();

async function withFlakes(names = ["a"], fields = {}) {
  const name = randomUUID();
  const repository = await connectRepository({ name, forge: "local", location: `/${name}`, defaultBranch: "main" });
  const repositoryId = repository.id;
  const set = (changes) => changeSettings(repositoryId, changes, { author: "test", note: "" });
  await set({ agent: { kind: "command" } });
  return {
    ...{ repositoryId, set },
    flakes: await recordFlakyCases(repositoryId, names, fields),
    update: (data) => db().repository.update({ where: { id: repositoryId }, data }),
    claim: (path) =>
      db().$transaction((tx) =>
        queueWriteRun(tx, repository, { campaign: "unit-tests", paths: [path], baseBranch: "main", brief: "" }),
      ),
    started: async () => (await listJobs({ job: "reproduce-flake", repositoryId })).length,
  };
}

const exclude = ({ repositoryId }) =>
  db().exclusion.create({ data: { repositoryId, campaign: "unit-tests", path: SOURCE, reason: "", author: "ann" } });
const spend = ({ repositoryId }) =>
  db().dailySpending.create({ data: { repositoryId, day: new Date(), costUsd: 200 } });

it.each([
  ["turned off", ({ set }) => set({ flakes: { fix: false } }), false],
  ["paused", ({ update }) => update({ pausedAt: new Date() }), false],
  ["halted", ({ update }) => update({ haltReason: "The key was refused." }), false],
  ["budget of $200 is spent", spend, false],
  ["No agent is chosen", ({ set }) => set({ agent: { kind: null } }), true],
  ["is excluded", exclude, true],
  ["Another run has", ({ claim }) => claim(SOURCE), false],
  ["limit of 1 open", ({ set, claim }) => set({ backfill: { maxOpen: 1 } }).then(() => claim("other.mjs")), false],
])("starts nothing, and says: %s", async (reason, arrange, needsPerson) => {
  const site = await withFlakes();
  await arrange(site);

  await fixFlakes(site.repositoryId);

  expect(await site.flakes[0]()).toMatchObject({
    stage: "waiting",
    reason: expect.stringContaining(reason),
    needsPerson,
  });
  expect(await site.started()).toBe(0);
});

it("lists a flake in the audit log once during a dry run", async () => {
  const { repositoryId, set, update, started } = await withFlakes();
  await update({ forge: "github" });
  await set({ github: { dryRun: true } });

  await fixFlakes(repositoryId);
  await fixFlakes(repositoryId);

  expect(await db().auditEntry.count({ where: { repositoryId, action: "would fix a flaky test in" } })).toBe(1);
  expect(await started()).toBe(0);
});

it("asks for a person once a wait has lasted as long as a pull request may", async () => {
  const { repositoryId, claim, flakes } = await withFlakes();
  await claim(SOURCE);
  await db().flake.updateMany({ where: { repositoryId }, data: { stageSince: fromNow(-15 * DAY_MS) } });

  await fixFlakes(repositoryId);

  expect(await flakes[0]()).toMatchObject({ stage: "waiting", needsPerson: true });
});

it("starts one flake of a file at a time, and only so many in all", async () => {
  const { repositoryId, set, flakes, started } = await withFlakes(["a", "b"]);
  for (const number of [1, 2])
    flakes.push(...(await recordFlakyCases(repositoryId, ["c"], { number, path: `test/${number}.test.mjs` })));
  await set({ flakes: { maxOpen: 2 } });

  await fixFlakes(repositoryId);
  await fixFlakes(repositoryId);

  expect(await Promise.all(flakes.map((read) => read()))).toMatchObject([
    { stage: "reproducing", reason: expect.stringContaining("No worker is running") },
    { stage: "waiting", reason: "Another flaky case of its file goes first." },
    { stage: "reproducing" },
    { stage: "waiting", reason: expect.stringContaining("2 flakes at a time") },
  ]);
  expect(await started()).toBe(2);
});

it("only reports a case that a person has edited, until an admin asks for a fix", async () => {
  const { repositoryId, flakes, started } = await withFlakes(["a"], { state: "edited" });
  await fixFlakes(repositoryId);
  const { id, ...flake } = await flakes[0]();
  const ask = async (headers) => (await repositoryApi(repositoryId, headers)("POST", `/flakes/${id}/fix`)).status;

  expect(flake).toMatchObject({ stage: "stopped", reason: expect.stringContaining("it is theirs") });
  expect(await started()).toBe(0);
  expect([await ask(await asToken("reviewer")), await ask(), await ask()]).toEqual([403, 200, 409]);
  await fixFlakes(repositoryId);
  expect(await started()).toBe(1);
});

it("cancels the run of a flake whose case has changed", async () => {
  const { repositoryId, claim, flakes } = await withFlakes();
  const { id: runId } = await claim(SOURCE);
  await db().flake.updateMany({ where: { repositoryId }, data: { stage: "fixing", runId, endedAt: new Date() } });

  await fixFlakes(repositoryId);

  expect(await flakes[0]()).toMatchObject({ stage: "stopped", needsPerson: false, run: { status: "cancelled" } });
});
