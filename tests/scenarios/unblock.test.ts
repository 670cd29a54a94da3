import { expect, it } from "vitest";
import { db } from "@/lib/platform/database";
import { repositoryApi } from "../support/api";
import {
  BLOCKED_FILES,
  CLOCK,
  CLOCK_WITH_SEAM,
  OLD_TEST,
  REFACTORING,
  SALE,
  SALE_TEST,
  SALE_TESTS,
  SHOP,
  SHOP_TEST,
  SHOP_TESTS,
} from "../support/blocked-app";
import { useDatabase } from "../support/database";
import { drain, localLoop } from "../support/loop";

useDatabase();

const BLOCKED = { say: JSON.stringify({ blocker: { name: "hour()", reason: "It reads the time.", file: CLOCK } }) };
const SEAM = { files: REFACTORING, say: "Replace clock.now." };
const REFACTOR = `write ${SALE}\n${CLOCK}`;

/** Agents have named the clock as the blocker of both view models. `steps` are those of the refactoring's agent. */
async function blockedLoop(steps, agent = {}) {
  const loop = await localLoop({
    files: BLOCKED_FILES,
    script: {
      [`write ${SALE}`]: [BLOCKED],
      [`write ${SHOP}`]: [BLOCKED, { files: { [SHOP_TEST]: SHOP_TESTS } }],
      [REFACTOR]: steps,
      repair: [{ files: { [SHOP]: `${BLOCKED_FILES[SHOP]}// Tidied.\n` } }],
    },
    settings: {
      unblock: { enabled: true },
      verification: { level: "full" },
      agent: { strengtheningRounds: 0, ...agent },
    },
  });
  const { id: repositoryId } = loop.repository;
  const api = repositoryApi(repositoryId);
  await api("POST", "/files/requeue", { paths: [SALE, SHOP] });
  await drain(repositoryId);
  const blocker = async () => (await api("GET", "/blockers")).body.items[0];
  const route = `/blockers/${(await blocker()).id}/refactoring`;
  const ask = async () => {
    const { status, body } = await api("POST", route, { testedFile: SALE, otherFiles: [CLOCK] });
    expect([status, body.error]).toEqual([200, undefined]);
    await drain(repositoryId);
    return body.runId;
  };
  const prompts = () => loop.agent.calls("write").flatMap((call) => (call.sources.includes(CLOCK) ? call.prompt : []));
  return { ...loop, api, repositoryId, blocker, route, ask, prompts };
}

it("goes from a blocker to its refactoring, and to the tests that follow", async () => {
  const loop = await blockedLoop([SEAM]);
  const { api, repositoryId } = loop;
  expect((await api("GET", loop.route)).body).toEqual({ testableFiles: [SALE, SHOP], otherFiles: [CLOCK] });

  await loop.ask();

  expect(loop.prompts()).toEqual([expect.stringMatching(/It reads the time.*also holds up `src\/shop.*getHours/s)]);
  expect(loop.agent.calls("judge")[0].prompt).toMatch(/behaviour is unchanged.*smallest seam.*\+export const clock/s);
  const pull = await loop.pullRequest();
  expect(pull).toMatchObject({ title: "App change: make sale-view-model.mjs testable", reviewers: ["admin"] });
  expect(pull.body).toMatch(/^> This changes the app itself\..*whole suite passes on the refactored app/s);
  expect(await db().localPullRequest.findMany({ where: { repositoryId } })).toMatchObject([{ labels: ["app-change"] }]);
  expect(await db().claim.count({ where: { pullRequestId: pull.id, path: { in: [SALE, CLOCK] } } })).toBe(2);
  const { isRefactoring, evidence } = (await api("GET", "/pulls/1")).body;
  expect(isRefactoring).toBe(true);
  expect(evidence).toMatchObject({
    refactoring: { files: [CLOCK], ranOldTests: true, lostFaults: 0 },
    coverage: [{ path: SALE }],
  });
  expect(evidence.strength.caught).toBeGreaterThan(3);
  expect((await loop.blocker()).refactoring).toMatchObject({ state: "open", pullRequestNumber: 1 });

  // A revision is held to the same files.
  await loop.review("changes-requested", "Tidy the shop too.");
  expect((await loop.runs()).at(-1)).toMatchObject({ task: "revise", reason: expect.stringMatching(/^outside-paths/) });
  expect(await loop.pullRequest()).toMatchObject({ state: "open", head: pull.head });

  await loop.review("approved");

  expect(loop.git("show", `main:${CLOCK}`)).toBe(CLOCK_WITH_SEAM.trim());
  expect((await api("GET", "/blockers")).body.total).toBe(0);
  const since = (await loop.runs()).filter(({ task, createdAt }) => task === "write" && createdAt > pull.openedAt);
  expect(since).toMatchObject([{ campaign: "unit-tests", paths: [SHOP], status: "succeeded" }]);
  expect(loop.agent.calls("write").at(-1).prompt).toMatch(
    /#1 added a seam in `src\/clock.mjs`.*sale-view-model.test.mjs` shows how.*Replace clock\.now\./s,
  );
  const audited = await db().auditEntry.findMany({
    where: { repositoryId, subject: "hour()" },
    orderBy: { id: "asc" },
  });
  expect(audited.map(({ actor, action }) => `${actor} ${action}`)).toEqual([
    "admin asked-for-refactoring",
    "Coverloop cleared-blocker",
  ]);

  await loop.review("approved");

  expect(loop.git("show", `main:${SHOP_TEST}`)).toBe(SHOP_TESTS.trim());
  const results = (await api("GET", "/results")).body;
  expect([results.testCases, results.funnel.at(-1).count]).toEqual([2, 2]);
}, 120_000);

it("refuses a refactoring that breaks an old test or moves the logic away, and can be asked again", async () => {
  const breaks = { ...REFACTORING, [CLOCK]: CLOCK_WITH_SEAM.replace(".getHours()", ".getHours() + 0.5") };
  const moves = {
    [CLOCK]: `${CLOCK_WITH_SEAM}export const label = () => (hour() >= 18 ? "on" : "off");\n`,
    [SALE]: 'import { label } from "./clock.mjs";\n\nexport function sale() {\n  return label();\n}\n',
  };
  const edits = { ...REFACTORING, [SALE]: `// Sales.\n${BLOCKED_FILES[SALE]}` };
  const loop = await blockedLoop([{ files: breaks }, { files: moves }, { files: edits }], { rounds: 2 });

  const runId = await loop.ask();

  expect(loop.prompts()[1]).toMatch(/tests-fail: The whole suite passes without the refactoring.*tells the hour/s);
  expect((await loop.blocker()).refactoring).toMatchObject({
    state: "failed",
    reason: expect.stringMatching(/^weak-tests.*takes \d+ possible faults out of the code under test/),
  });
  expect((await loop.api("POST", `/runs/${runId}/retry`)).body.error.message).toContain("An admin can ask again");

  await loop.ask();

  const { sources, sourcesMatchEvidence } = (await loop.api("GET", "/pulls/1")).body;
  expect([sources, sourcesMatchEvidence]).toEqual([[{ path: SALE, text: edits[SALE] }], true]);
  await loop.review("rejected", "Pass the clock in.");
  const { files, refactoring } = await loop.blocker();
  expect(refactoring).toMatchObject({ state: "closed", reason: "Rejected by admin. Pass the clock in." });
  expect([files.length, await loop.cooldowns()]).toEqual([2, []]);
}, 120_000);

it("pays no agent while the suite is red, and goes on once it is mended", async () => {
  const needsMore = { say: '{"blocker": {"name": "Date", "reason": "Name src/time.mjs too."}}' };
  const loop = await blockedLoop([{ files: { [SALE_TEST]: SALE_TESTS }, ...needsMore }]);
  loop.commit({ [OLD_TEST]: BLOCKED_FILES[OLD_TEST].replace("true", "false") });

  const runId = await loop.ask();

  expect(loop.prompts()).toEqual([]);
  expect((await loop.blocker()).refactoring).toMatchObject({
    state: "held-up",
    reason: expect.stringContaining("The whole suite does not pass on the base branch"),
  });

  loop.commit(BLOCKED_FILES);
  await loop.api("POST", `/runs/${runId}/retry`);
  await drain(loop.repositoryId);

  expect((await loop.api("GET", "/blockers")).body.items).toMatchObject([
    { name: "hour()", refactoring: { state: "failed", reason: "Blocked by Date: Name src/time.mjs too." } },
  ]);
}, 120_000);
