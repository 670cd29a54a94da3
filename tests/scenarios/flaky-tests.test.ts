import path from "node:path";
import { beforeEach, expect, it, vi } from "vitest";
import { recurringCauses } from "@/lib/lessons/causes";
import { db } from "@/lib/platform/database";
import { repositoryApi } from "@/tests/support/api";
import { useDatabase } from "@/tests/support/database";
import { recordFlake, recordFlakyCases } from "@/tests/support/flakes";
import { temporaryFolder } from "@/tests/support/folders";
import { localLoop } from "@/tests/support/loop";
import { CART, CONFIG, GOOD_TEST, SOURCE, TEST } from "@/tests/support/tiny-app";

useDatabase();
beforeEach(() => {
  vi.stubEnv("TZ", "UTC");
  return () => vi.unstubAllEnvs();
});

const NAME = "ships free from 50";
const FULL = { verification: { level: "full" }, flakes: { reproductionRuns: 2 } };
/** West of Greenwich, the first moment of 1970 falls on the 31st. */
const BY_ZONE = GOOD_TEST.replace("shipping(49)", "shipping(48 + new Date(0).getDate())");
const ALSO_BY_ZONE = '\ntest("adds a day", () => {\n  assert.equal(total([new Date(0).getDate()]), 1);\n});\n';
const writes = (...texts) => ({ write: texts.map((text) => ({ files: { [TEST]: text } })) });

/** The case "adds the prices" stands for a person's. */
async function flakyLoop(text, { script = {}, settings, names = [NAME], files } = {}) {
  const loop = await localLoop({ script, settings, files });
  loop.commit({ [TEST]: text });
  const flakes = await recordFlakyCases(loop.repository.id, names);
  await loop.sweep();
  return { ...loop, flakes, flake: flakes[0], api: repositoryApi(loop.repository.id) };
}

it("reproduces a flake, holds its fix to the old strength, and then turns to the next case of the file", async () => {
  const weaker = GOOD_TEST.replace("(49)", "(10)").replace("(50)", "(90)");
  const noBetter = ALSO_BY_ZONE.replace("Date(0)", "Date(1)");
  const script = writes(weaker + ALSO_BY_ZONE, GOOD_TEST + ALSO_BY_ZONE, GOOD_TEST + noBetter);
  const loop = await flakyLoop(BY_ZONE + ALSO_BY_ZONE, { script, settings: FULL, names: [NAME, "adds a day"] });
  const [first, second] = loop.flakes;
  const prompts = loop.agent.calls("write").map(({ prompt }) => prompt);
  const { title, body, number } = (await first()).run.pullRequest;

  expect(prompts[0]).toContain("export TZ=America/St_Johns;");
  expect(prompts[1]).toMatch(/no longer catches[^#]*\+ if \(sum > 50\)/);
  expect(loop.agent.calls("judge")).toHaveLength(1);
  expect(title).toBe(`Fix the flaky test "${NAME}"`);
  expect(body).toMatch(/fails every time in the time zone America\/St_Johns[\s\S]*misses none that it caught before/);
  expect((await loop.api("GET", `/pulls/${number}`)).body.evidence.flake).toMatchObject({ remedy: "fix", name: NAME });
  expect(await second()).toMatchObject({ stage: "waiting", reason: expect.stringContaining(`#${number} has`) });

  await loop.set({ verification: { level: "tests" }, agent: { rounds: 1 } });
  await loop.review("approved", "", number);

  expect(await first()).toMatchObject({ stage: "fixed", endedAt: expect.any(Date) });
  expect(await second()).toMatchObject({
    stage: "removing",
    reason: expect.stringMatching(/No fix passed[\s\S]*still fails in the time zone/),
  });
  await loop.review("approved", "", (await second()).run.pullRequest.number);
  expect(await second()).toMatchObject({ stage: "removed", endedAt: expect.any(Date) });
  expect(`${loop.git("show", `main:${TEST}`)}\n`).toBe(GOOD_TEST);
  expect((await loop.api("GET", "/results")).body).toMatchObject({ merged: 1, closed: 0 });
  expect(await recurringCauses(loop.repository.id, 1)).toEqual([]);
  expect(await loop.cooldowns()).toEqual([]);

  const again = await recordFlake((await first()).case, loop.git("rev-parse", "main"));
  await loop.sweep();
  expect(await again()).toMatchObject({ stage: "removing", reason: `It flaked again after #${number} had fixed it.` });
});

it("does not take the chance failures of the old case for caught faults", async () => {
  const counter = JSON.stringify(path.join(temporaryFolder({ count: "" }), "count"));
  const byChance = GOOD_TEST.replace("import", 'import fs from "node:fs";\nimport').replace(
    "  assert.equal(shipping(49)",
    `  fs.appendFileSync(${counter}, ".");\n  assert.equal(shipping(49 + (fs.statSync(${counter}).size % 3))`,
  );
  const settings = { verification: { level: "full", mutants: 4 } };

  const { flake } = await flakyLoop(byChance, { script: writes(GOOD_TEST), settings });

  const { stage, reason, run } = await flake();
  expect([stage, reason]).toEqual(["fixing", expect.stringContaining("now and then")]);
  expect(run.pullRequest.body).toMatch(/catches [0-3] of 4 planted faults, a sample of the \d+/);
});

it("finds a case that needs the one before it", async () => {
  const byOrder = GOOD_TEST.replace("\ntest(", "\nlet limit = 0;\n\ntest(")
    .replace("  assert.equal(total", "  limit = 50;\n$&")
    .replace("shipping(50)", "shipping(limit)");

  const { flake } = await flakyLoop(byOrder, { script: writes(byOrder.replace("(limit)", "(50)")) });

  const { reason, run } = await flake();
  expect(reason).toContain("every time when it is run alone");
  expect(run.pullRequest.body).toContain("No fault is planted at the proof level tests");
});

it("removes a case that it cannot make fail without an agent, and gives up once a person says no", async () => {
  const loop = await flakyLoop(GOOD_TEST, { settings: FULL });
  const { title, body, diff, number } = (await loop.flake()).run.pullRequest;

  expect(title).toBe(`Remove the flaky test "${NAME}"`);
  expect(body).toMatch(/could not be made to fail[\s\S]*## What is lost[\s\S]*\+ if \(sum > 50\)/);
  expect(body).not.toContain("sum += price");
  expect(body).toContain("always fails in one of them, as on one platform");
  expect(diff).toContain('+import { total } from "../src/cart-view-model.mjs";');
  expect([...loop.agent.calls("write"), ...loop.agent.calls("judge")]).toEqual([]);

  await loop.review("rejected", "We need it.", number);
  await loop.sweep();

  expect(await loop.flake()).toMatchObject({ stage: "stopped", needsPerson: false, endedAt: null });
  expect((await loop.runs()).length).toBe(1);

  const { id, case: testCase } = await loop.flake();
  await db().flake.update({ where: { id }, data: { endedAt: new Date() } });
  const again = await recordFlake(testCase);
  await loop.sweep();
  expect(await again()).toMatchObject({ stage: "stopped", reason: expect.stringContaining(`closed #${number}`) });
});

it("ends a flake that it cannot reproduce, if the source has been changed since", async () => {
  const loop = await localLoop({ script: {}, settings: FULL });
  const commit = loop.commit({ [TEST]: GOOD_TEST });
  loop.commit({ [SOURCE]: CART.replace(">= 50", "> 49") });
  const [flake] = await recordFlakyCases(loop.repository.id, [NAME]);
  await db().flake.update({ where: { id: (await flake()).id }, data: { commit } });

  await loop.sweep();

  expect(await flake()).toMatchObject({
    endedAt: expect.any(Date),
    run: null,
    case: { afterMerge: { state: "kept" } },
  });
});

it("opens nothing for a case that fails every time", async () => {
  const { flake, runs } = await flakyLoop(GOOD_TEST.replace("(49)", "(50)"));

  expect(await flake()).toMatchObject({ stage: "stopped", reason: expect.stringContaining("caught a regression") });
  expect(await runs()).toEqual([]);
});

it("tells the case from a flaky neighbour where the runner gives only an exit status", async () => {
  const config = CONFIG.replace("node --test {tests}", "for file in {tests}; do node $file || exit 1; done");

  const { flake } = await flakyLoop(BY_ZONE + ALSO_BY_ZONE, {
    script: writes(GOOD_TEST + ALSO_BY_ZONE),
    files: { ".coverloop.yml": config },
  });

  expect(await flake()).toMatchObject({ stage: "fixing", run: { pullRequest: { state: "open" } } });
});

it("proposes the removal at the level ci-only, where nothing can be reproduced", async () => {
  const { flake } = await flakyLoop(BY_ZONE, { settings: { verification: { level: "ci-only" } } });

  expect((await flake()).run.pullRequest.body).toMatch(/neither reproduced nor fixed[\s\S]*was not measured/);
});
