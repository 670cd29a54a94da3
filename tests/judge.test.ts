import { expect, it } from "vitest";
import { db } from "@/lib/platform/database";
import { useDatabase } from "./support/database";
import { localLoop } from "./support/loop";
import { GOOD_TEST, SOURCE, TEST } from "./support/tiny-app";

useDatabase();

const write = [{ files: { [TEST]: GOOD_TEST } }];
const settings = { verification: { level: "tests", repeats: 1 }, judge: { checks: ["Names state the behaviour."] } };

it("sends the guard's and the judge's objections back, and discards what the judge writes", async () => {
  const loop = await localLoop({
    settings,
    script: {
      write: [{ files: { [TEST]: GOOD_TEST.replace('test("adds', 'test.skip("adds') } }, ...write],
      judge: [{ say: '{"verdict":"reject","reason":"It mirrors the code."}', files: { [SOURCE]: "broken" } }, {}],
    },
  });

  await loop.backfill();

  const prompts = loop.agent.calls("write").map(({ prompt }) => prompt);
  expect(prompts[1]).toContain("disabled-test");
  expect(prompts[2]).toContain("It mirrors the code.");
  expect(loop.agent.calls("judge")).toHaveLength(2);
  for (const rule of ["Names state the behaviour.", "No weak assertion.", "No unread snapshot.", "No test pins a bug."])
    expect(loop.agent.calls("judge")[0].prompt).toContain(rule);
  expect(loop.git("diff", "--name-only", "main", (await loop.pullRequest()).head)).toBe(TEST);
});

it("opens nothing on a malformed verdict", async () => {
  const loop = await localLoop({ settings, script: { write, judge: [{ say: "Looks good: accept." }] } });

  await loop.backfill();

  const repositoryId = loop.repository.id;
  expect(loop.agent.calls("judge")).toHaveLength(1);
  expect(await db().pullRequest.count({ where: { repositoryId } })).toBe(0);
  expect(await loop.cooldowns()).toEqual([]);
});
