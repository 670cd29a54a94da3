import { beforeEach, expect, it } from "vitest";
import { db } from "@/lib/platform/database";
import { recordBlocker } from "@/lib/records/blockers/blockers";
import { recordEnd, recordOpened } from "@/lib/records/pulls/pull-requests";
import { connectRepository } from "@/lib/records/repositories";
import { repositoryApi } from "./support/api";
import { useDatabase } from "./support/database";
import { changeSettings } from "./support/settings";

useDatabase();

const [CART, SHOP, SESSION] = ["App/Cart.swift", "App/Shop.swift", "App/Core/SessionManager.swift"];
const PART = { path: SHOP, functions: ["load"], instalment: { number: 1, later: ["save"] } };

let [repositoryId, route, count] = ["", "", 0];
const api = (...call) => repositoryApi(repositoryId)(...call);
const set = (changes) => changeSettings(repositoryId, changes, { author: "test", note: "" });
const ask = (body = {}) => api("POST", route, { testedFile: CART, otherFiles: [SESSION], ...body });
const refusal = async (body?) => (await ask(body)).body.error.message;
const queued = () => db().run.findMany({ where: { repositoryId, status: "queued" } });

beforeEach(async () => {
  const name = `app-${count++}`;
  repositoryId = (await connectRepository({ name, forge: "local", location: `/${name}`, defaultBranch: "main" })).id;
  await set({ agent: { kind: "command" }, unblock: { enabled: true } });
  const file = { repositoryId, layer: "other", coveredLines: 0, gaps: {}, hasTests: false };
  await db().sourceFile.createMany({
    data: [CART, SHOP, SESSION].map((path, index) => ({ ...file, path, executableLines: 20 + index })),
  });
  for (const target of [{ path: CART }, PART]) {
    const work = { repositoryId, campaign: "unit-tests", paths: [target.path], baseBranch: "main", brief: "" };
    const run = await db().run.create({ data: { ...work, target: [target], task: "write", status: "blocked" } });
    await db().$transaction((tx) => recordBlocker(tx, run, { name: "SessionManager.shared", reason: "A singleton." }));
  }
  route = `/blockers/${(await api("GET", "/blockers")).body.items[0].id}/refactoring`;
});

async function openRefactoring() {
  const run = await db().run.findUniqueOrThrow({ where: { id: (await ask()).body.runId } });
  await recordOpened(run, { number: 1, url: null, title: "", body: "", branch: "b", head: "h", diff: "" });
  return db().pullRequest.findFirstOrThrow({ where: { repositoryId } });
}

it("proposes the file with the most uncovered lines, and the one that has the blocker's name", async () => {
  expect((await api("GET", route)).body).toEqual({ testableFiles: [SHOP, CART], otherFiles: [SESSION] });
});

it("takes paths as people type them, claims them, and keeps to a large file's blocked part", async () => {
  const { body } = await ask({ testedFile: SHOP, otherFiles: [` ./${SESSION}\r`, "App\\New.swift", SHOP] });

  const paths = [SHOP, SESSION, "App/New.swift"];
  expect(body.message).toContain("No report lists App/New.swift.");
  expect(await queued()).toMatchObject([{ id: body.runId, campaign: "unblock", paths, target: [PART] }]);
  expect(await db().claim.count({ where: { runId: body.runId, path: { in: paths } } })).toBe(3);
  expect(await refusal({ otherFiles: [] })).toContain("under way already");
});

it.each([
  [{ unblock: { enabled: false } }, "Turn `unblock.enabled` on"],
  [{ verification: { level: "tests" } }, "the proof level is tests"],
  [{ verification: { level: "ci-only" } }, "the proof level is ci-only"],
  [{ verification: { mutants: 0 } }, "`verification.mutants` is 0"],
])("starts nothing with the settings %j", async (changes, message) => {
  await set(changes);

  expect([await refusal(), await queued()]).toEqual([expect.stringContaining(message), []]);
});

it("refuses a file that is not blocked, not the app's, or taken", async () => {
  expect(await refusal({ testedFile: SESSION })).toContain("does not hold up tests of");
  expect(await refusal({ otherFiles: ["App/../../a.swift"] })).toContain("outside the repository");
  expect(await refusal({ otherFiles: ["Package.swift"] })).toContain("settings of the build");
  await api("POST", "/files/requeue", { paths: [SESSION] });
  expect(await refusal()).toContain(`Another run or an open pull request has \`${SESSION}\``);
});

it("queues the waiting files with the merge, once, and also during a pause", async () => {
  const pullRequest = await openRefactoring();
  await db().repository.update({ where: { id: repositoryId }, data: { pausedAt: new Date() } });

  await recordEnd(pullRequest, { state: "merged" });
  await recordEnd(pullRequest, { state: "merged" });

  expect(await queued()).toMatchObject([{ campaign: "unit-tests", paths: [SHOP] }]);
  expect((await api("GET", "/blockers")).body.total).toBe(0);
});

it("leaves the blocker after a merge into another branch", async () => {
  const pullRequest = await openRefactoring();
  await db().pullRequest.update({ where: { id: pullRequest.id }, data: { baseBranch: "release" } });

  await recordEnd(pullRequest, { state: "merged" });

  expect((await api("GET", "/blockers")).body.items).toMatchObject([{ refactoring: { state: "merged" } }]);
  expect(await queued()).toEqual([]);
});
