import { expect, it } from "vitest";
import { performRun } from "@/lib/generation/perform-run";
import { db } from "@/lib/platform/database";
import { useDatabase } from "../support/database";
import { localLoop } from "../support/loop";
import { GOOD_TEST, SOURCE, TEST } from "../support/tiny-app";

// A copied case starts a further round at any proof level, so these need no faults. The contracts lane plants them.

useDatabase();

const WITH_COPY = `${GOOD_TEST}\ntest("sums up", () => {\n  assert.equal(total([2, 3]), 5);\n});\n`;
const [withCopy, mended] = [{ files: { [TEST]: WITH_COPY } }, { files: { [TEST]: GOOD_TEST } }];
const accept = { say: '{"verdict":"accept","reason":"Scripted."}' };

async function written(script, agent = {}) {
  const loop = await localLoop({ script, settings: { agent, verification: { level: "ci-only" } } });
  await loop.backfill();
  const { branch, body } = await loop.pullRequest();
  const calls = () => ["write", "judge"].map((task) => loop.agent.calls(task).length);
  return { ...loop, body, calls, delivered: `${loop.git("show", `${branch}:${TEST}`)}\n` };
}

it("hands a copied case back, mends a later round that fails, and delivers the better one", async () => {
  const cheats = { files: { [TEST]: GOOD_TEST.replace('test("adds', 'test.skip("adds') } };
  const loop = await written({ write: [withCopy, cheats, mended] });

  const [, second, third] = loop.agent.calls("write");
  expect(second.prompt).toContain("`sums up` copies `adds the prices`");
  expect(third.prompt).toMatch(/`sums up` copies.*disabled-test/s);
  expect(loop.delivered).toBe(GOOD_TEST);
  expect(loop.calls()).toEqual([3, 2]);
  expect(await loop.runs()).toMatchObject([{ status: "succeeded", deliveredRound: 3 }]);
});

it.each([
  ["changes nothing", { write: [withCopy, {}] }, [2, 1]],
  [
    "is no better, without asking the judge",
    { write: [withCopy, { files: { [TEST]: `${WITH_COPY}// More.\n` } }] },
    [2, 1],
  ],
  ["keeps failing", { write: [withCopy, { files: { [SOURCE]: "" } }, { files: { [SOURCE]: "\n" } }] }, [3, 1]],
  ["crashes", { write: [withCopy, { ...mended, exit: 1 }] }, [2, 1]],
  ["cannot be started", { write: [withCopy, { exit: 127 }] }, [2, 1]],
  ["gets no verdict", { write: [withCopy, mended], judge: [accept, { say: "Hm." }] }, [2, 2]],
  [
    "is rejected",
    { write: [withCopy, mended], judge: [accept, { say: '{"verdict":"reject","reason":"No."}' }] },
    [3, 2],
  ],
])("delivers the first round if the next %s, and pays for none again when resumed", async (_, script, calls) => {
  const loop = await written(script);
  expect(loop.delivered).toBe(WITH_COPY);
  expect(loop.body).toContain("**Tests that add nothing:** `sums up` copies `adds the prices`");

  const [{ id, head }, [run]] = [await loop.pullRequest(), await loop.runs()];
  await db().run.update({ where: { id: run.id }, data: { status: "running", pullRequestId: null } });
  await db().pullRequest.delete({ where: { id } });
  await performRun(run.id, new AbortController().signal);

  expect(await loop.pullRequest()).toMatchObject({ head });
  expect(loop.calls()).toEqual(calls);
});

it("delivers the proven round when the budget is spent", async () => {
  const loop = await written({ write: [withCopy, mended] }, { strengtheningRounds: 0 });
  expect(loop.calls()).toEqual([1, 1]);
  const [{ id, head }, [run]] = [await loop.pullRequest(), await loop.runs()];
  await loop.set({ agent: { strengtheningRounds: 2 } });
  const spent = { status: "running", pullRequestId: null, deliveredRound: null, costUsd: 10 };
  await db().run.update({ where: { id: run.id }, data: spent });
  await db().pullRequest.delete({ where: { id } });

  await performRun(run.id, new AbortController().signal);

  expect(await loop.pullRequest()).toMatchObject({ head });
  expect(loop.calls()).toEqual([1, 1]);
  expect(await db().runEvent.count({ where: { runId: run.id, detail: { contains: "used up its budget" } } })).toBe(1);
});

it("delivers a later round that shows a bug in place of the one that pinned it, though it is no stronger", async () => {
  const doubts = {
    files: { [TEST]: WITH_COPY.replace("shipping(49), 5", "shipping(49), 0") },
    say: '{"suspectedBug": {"summary": "It charges for 49.", "tests": ["ships free from 50"]}}',
  };
  const loop = await written({ write: [withCopy, doubts, { files: { [TEST]: "" } }] });

  expect(await loop.runs()).toMatchObject([{ status: "succeeded", deliveredRound: 2 }]);
  expect(loop.delivered).not.toContain("shipping(49)");
  expect(loop.body).toContain("It charges for 49.");
});

it("cuts the case that pins a bug out of the proven round, if the round that shows the bug is never proven", async () => {
  const doubts = {
    files: { [TEST]: WITH_COPY.replace("shipping(49), 5", "shipping(49), 0").replace('test("sums', 'test("totals') },
    say: '{"suspectedBug": {"summary": "It charges for 49.", "tests": ["ships free from 50"]}}',
  };
  const judge = [accept, { say: '{"verdict":"reject","reason":"No."}' }, accept];
  const loop = await written({ write: [withCopy, doubts], judge }, { strengtheningRounds: 1 });

  expect(await loop.runs()).toMatchObject([{ status: "succeeded", deliveredRound: 3 }]);
  expect(loop.delivered.match(/test\(".*"/g)).toEqual(['test("adds the prices"']);
  expect(loop.body).toContain("It charges for 49.");

  const [{ head }, [run]] = [await loop.pullRequest(), await loop.runs()];
  for (const deliveredRound of [3, null]) {
    await db().run.update({ where: { id: run.id }, data: { status: "running", pullRequestId: null, deliveredRound } });
    await db().pullRequest.deleteMany({ where: { repositoryId: loop.repository.id } });
    await performRun(run.id, new AbortController().signal);

    expect([(await loop.pullRequest()).head, loop.calls()]).toEqual([head, [2, 3]]);
  }
});
