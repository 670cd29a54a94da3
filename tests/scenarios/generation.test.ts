import { expect, it } from "vitest";
import { performRun } from "@/lib/generation/perform-run";
import { db } from "@/lib/platform/database";
import { queueWriteRun } from "@/lib/records/runs/runs";
import { enqueueDueJobs } from "@/worker/schedule";
import { useDatabase } from "../support/database";
import { localLoop } from "../support/loop";
import { changeSettings } from "../support/settings";
import { CART, CONFIG, GOOD_TEST, SOURCE, TEST } from "../support/tiny-app";

useDatabase();

const good = { files: { [TEST]: GOOD_TEST } };

it("prompts with the source, its gaps, neighbouring tests, doubles and the built-in skill", async () => {
  const loop = await localLoop({ script: { write: [good] } });

  await loop.backfill();

  const [{ prompt, sources, env }] = loop.agent.calls("write");
  expect(sources).toBe(SOURCE);
  for (const part of [
    " 1 | export function total(prices) {\n 2 |   let sum = 0;",
    "lines 2-",
    'test("loads"',
    "export const PRICES",
    "### TypeScript",
    `node --test ${TEST}\n`,
    "The tests run with node:test.",
  ]) {
    expect(prompt).toContain(part);
  }
  expect(Object.keys(env)).not.toContain("DATABASE_URL");
  const { body } = await loop.pullRequest();
  for (const part of [
    "An AI agent wrote",
    "executable lines were not covered.\n\n<details>\n<summary>More about the choice</summary>\n\nIt scored",
    "What was checked",
    "Approve",
    "Push changes",
    "Reassign",
    "with feedback",
  ]) {
    expect(body).toContain(part);
  }
});

it("uses the repository's own skill in place of the built-in one", async () => {
  const files = {
    ".coverloop.yml": `${CONFIG}skill: docs/testing.md\n`,
    "docs/testing.md": "Name every test in Latin.",
  };
  const loop = await localLoop({ script: { write: [good] }, files });

  await loop.backfill();

  const [{ prompt }] = loop.agent.calls("write");
  expect(prompt).toContain("Name every test in Latin.");
  expect(prompt).not.toContain("### TypeScript");
});

it("sends a failure back to the agent, and stores each round's patch and the events", async () => {
  const loop = await localLoop({
    script: { write: [{ files: { [TEST]: GOOD_TEST.replace("[2, 3]", "[2, 4]") } }, good] },
  });

  await loop.backfill();

  expect(loop.agent.calls("write")[1].prompt).toContain("6 !== 5");
  const run = await db().run.findFirstOrThrow({
    where: { repositoryId: loop.repository.id },
    include: { rounds: { orderBy: { number: "asc" } }, events: true },
  });
  expect(run.rounds.map(({ patch }) => Buffer.from(patch).includes("[2, 4]"))).toEqual([true, false]);
  expect(run.events.map(({ text }) => text)).toEqual(expect.arrayContaining(["Scripted edit.", "Verification passed"]));
});

it("takes the fix command's changes to the agent's files, and to no others", async () => {
  const fix = `  fix: for file in {tests} ${SOURCE}; do echo '// formatted' >> $file; done\n`;
  const loop = await localLoop({
    script: { write: [good] },
    files: { ".coverloop.yml": CONFIG.replace("commands:\n", `commands:\n${fix}`) },
  });

  await loop.backfill();

  const { branch } = await loop.pullRequest();
  expect(loop.git("diff", "--name-only", "main", branch)).toBe(TEST);
  expect(loop.git("show", `${branch}:${TEST}`)).toContain("// formatted");
});

it.each([
  ["runs past its time limit", { hang: true }, { agent: { timeLimitMinutes: 0.03 } }, "past its limit", 1],
  ["crashes", { say: "Out of tea", exit: 3 }, {}, "Out of tea", 0],
])("frees the file when the agent %s", async (_, step, settings, reason, cooldowns) => {
  const loop = await localLoop({ script: { write: [step] }, settings });

  await loop.backfill();

  expect(await loop.runs()).toMatchObject([{ status: "failed", reason: expect.stringContaining(reason) }]);
  expect(await loop.cooldowns()).toHaveLength(cooldowns);
  expect(await db().claim.count({ where: { repositoryId: loop.repository.id } })).toBe(0);
});

it("lets one of two runs claim a file", async () => {
  const { repository } = await localLoop({ script: {} });
  const claim = () =>
    db().$transaction((tx) =>
      queueWriteRun(tx, repository, { campaign: "unit-tests", paths: [SOURCE], baseBranch: "main", brief: "" }),
    );

  const runs = await Promise.all([claim(), claim()]);

  expect(runs.filter(Boolean)).toHaveLength(1);
});

it("makes no second branch, pull request or agent call when a run that died at its last line runs again", async () => {
  const loop = await localLoop({ script: { write: [good] } });
  await loop.backfill();
  const [run] = await loop.runs();
  const { id, head, branch } = await loop.pullRequest();
  await db().run.update({ where: { id: run.id }, data: { status: "running", pullRequestId: null } });
  await db().pullRequest.delete({ where: { id } });

  await performRun(run.id, new AbortController().signal);

  expect(await loop.pullRequest()).toMatchObject({ number: 1, head, branch });
  expect(loop.git("for-each-ref", "--format=%(objectname)", "refs/heads/coverloop")).toBe(head);
  expect(loop.agent.calls("write")).toHaveLength(1);
});

it("backfills on schedule, within the limit of open pull requests", async () => {
  const other = "src/basket-view-model.mjs";
  const files = { [other]: CART, "test/load.test.mjs": `import "../${other}";\n` };
  const loop = await localLoop({ script: { write: [{ exit: 1 }] }, files, settings: { backfill: { maxOpen: 1 } } });

  await enqueueDueJobs();
  await loop.sweep();
  expect(await loop.runs()).toEqual([]);

  await changeSettings(loop.repository.id, { backfill: { enabled: true } }, { author: "test", note: "" });
  for (const _ of ["due", "not due again"]) {
    await enqueueDueJobs();
    await loop.sweep();
  }
  expect(await loop.runs()).toMatchObject([{ paths: [other] }]);
});
