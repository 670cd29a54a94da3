import { renameSync, rmSync } from "node:fs";
import path from "node:path";
import { beforeEach, expect, it } from "vitest";
import { loadHistory } from "@/lib/coverage/history/load-history";
import { db } from "@/lib/platform/database";
import { connectRepository } from "@/lib/records/repositories";
import { saveSettings } from "@/lib/records/settings/settings";
import { loadSettings } from "@/lib/settings/settings-store";
import { useDatabase } from "@/tests/support/database";
import { temporaryFolder } from "@/tests/support/folders";
import { deleteJobs, listJobs } from "@/tests/support/queue";
import { SOURCE, tinyApp } from "@/tests/support/tiny-app";
import { openSample, REPLAY_AGENT, REPLAY_NOTICE } from "./demo-sample";

useDatabase();

const queuedBackfills = async () => (await listJobs({ job: "backfill" })).length;
const start = (folder, agent?) => openSample(folder, { agent, signal: new AbortController().signal, onStep() {} });

beforeEach(() =>
  db()
    .repository.deleteMany()
    .then(() => deleteJobs()),
);

/** The tiny app stands in for the shop, since it needs no install. It is stored as the first backfill leaves it. */
async function usedDemo() {
  const app = tinyApp();
  const local = { name: path.basename(app.folder), forge: "local", location: app.folder, defaultBranch: "main" };
  const { id } = await connectRepository({ ...local, agentCommand: REPLAY_AGENT, notice: REPLAY_NOTICE });
  await saveSettings(id, { agent: { kind: "command" } }, { author: "command line", note: "" });
  const changed = [{ path: SOURCE, executableLines: 14, coveredLines: 2 }];
  await loadHistory(id, { steps: [{ commit: app.git("rev-parse", "HEAD"), takenAt: new Date(), changed }] });
  const update = (data) => db().repository.update({ where: { id }, data });
  await update({ lastBackfillAt: new Date() });
  return { ...app, id, update };
}

it("connects the sample with the replaying agent, and sets it to work", async () => {
  expect(await start(tinyApp().folder)).toMatchObject({
    agentCommand: REPLAY_AGENT,
    notice: REPLAY_NOTICE,
    isSample: true,
  });
  expect(await queuedBackfills()).toBe(1);
});

it("keeps the user's settings and starts no new work, even when the user has broken the app", async () => {
  const demo = await usedDemo();
  await saveSettings(demo.id, { backfill: { files: 9 } }, { author: "admin", note: "" });
  demo.commit({ "test/smoke.test.mjs": "broken(" });
  const entries = await db().auditEntry.count();

  await start(demo.folder);

  expect((await loadSettings(demo.id)).backfill.files).toBe(9);
  expect([await db().auditEntry.count(), await queuedBackfills()]).toEqual([entries, 0]);
});

it.each([
  ["the first backfill", () => {}],
  ["the coverage was recorded", () => db().coverageSnapshot.deleteMany()],
])("finishes a first start that was killed before %s", async (_step, undo) => {
  const demo = await usedDemo();
  await demo.update({ lastBackfillAt: null });
  await undo();

  await start(demo.folder);

  expect([await db().coverageSnapshot.count(), await queuedBackfills()]).toEqual([1, 1]);
});

it("follows Coverloop and its home to where they have moved", async () => {
  const demo = await usedDemo();
  await demo.update({ agentCommand: "/old/node /old/replay.mjs" });
  const moved = path.join(temporaryFolder(), path.basename(demo.folder));
  renameSync(demo.folder, moved);

  await start(moved);

  expect(await db().repository.findMany()).toMatchObject([
    { id: demo.id, location: moved, agentCommand: REPLAY_AGENT },
  ]);
});

it("uses a real agent only in a start that names it", async () => {
  const demo = await usedDemo();
  const state = async () => [(await loadSettings(demo.id)).agent.kind, await queuedBackfills()];

  expect(await start(demo.folder, "codex")).toMatchObject({ agentCommand: null, notice: null });
  expect(await state()).toEqual(["codex", 1]);

  await deleteJobs();
  await start(demo.folder, "codex");
  expect(await state()).toEqual(["codex", 0]);

  expect(await start(demo.folder)).toMatchObject({ agentCommand: REPLAY_AGENT, notice: REPLAY_NOTICE });
  expect(await state()).toEqual(["command", 0]);
});

it("names --fresh when the sample is gone, and takes no repository above it in its place", async () => {
  const demo = await usedDemo();
  rmSync(path.join(demo.folder, ".git"), { recursive: true });

  await expect(start(demo.folder)).rejects.toThrow("--fresh");
  await expect(start(path.join(temporaryFolder(), "shop"))).rejects.toThrow("--fresh");
  await expect(start(path.join(tinyApp().folder, "src"))).rejects.toThrow("--fresh");
});
