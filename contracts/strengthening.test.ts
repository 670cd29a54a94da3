import { expect, it } from "vitest";
import { performRun } from "@/lib/generation/perform-run";
import { db } from "@/lib/platform/database";
import { queueWriteRun } from "@/lib/records/runs/runs";
import { faultId } from "@/lib/verification/improvement";
import { repositoryApi } from "@/tests/support/api";
import { useDatabase } from "@/tests/support/database";
import { drain, localLoop } from "@/tests/support/loop";
import { CART, GOOD_TEST, SOURCE, TEST } from "@/tests/support/tiny-app";

// The loop with every fault planted, by node:test. The agent is scripted.

useDatabase();

const WITH_TAX = `${CART}\nexport function tax(sum) {\n  return sum > 10 ? sum - 2 : sum * 2;\n}\n`;
const IMPORTS_TAX = GOOD_TEST.replace("total }", "tax, total }");

const settings = { verification: { level: "full" } };
const writes = (text, report?) => ({ files: { [TEST]: text }, say: `Scripted.\n${JSON.stringify(report ?? {})}` });
const test = (name, check) => `\ntest("${name}", () => {\n  assert.equal(${check});\n});\n`;
const evidenceOf = async ({ repository }) => (await repositoryApi(repository.id)("GET", "/pulls/1")).body.evidence;

it("hands survivors and idle cases back, shows what the agent calls equivalent, and keeps that through a revision", async () => {
  const source = `${CART}\nexport function parse(text) {\n  return text * 1;\n}\n`;
  const strong = GOOD_TEST.replace("{ shipping", "{ parse, shipping") + test("parses", 'parse("2"), 2');
  const weak = strong.replace("shipping(50)", "shipping(60)") + test("is a function", 'typeof total, "function"');
  const fault = faultId({ path: SOURCE, line: 17, operator: "arithmetic", mutated: "return text / 1;" });
  const loop = await localLoop({
    files: { [SOURCE]: source },
    script: {
      write: [writes(weak), writes(strong, { equivalent: [{ fault, reason: "Both leave a number as it is." }] })],
      repair: [writes(strong.replace("parses", "reads a number"))],
    },
    settings: { ...settings, agent: { aimPercent: 100 } },
  });

  await loop.backfill();
  await loop.review("changes-requested", "Rename it.");

  const prompts = loop.agent.calls("write").map(({ prompt }) => prompt);
  expect(prompts).toHaveLength(2);
  expect(prompts[1]).toMatch(
    /### In `shipping`.*\+ if \(sum > 50\).*### In `parse`.*`is a function` catches no fault/s,
  );
  expect(prompts[1]).toContain(`@@ ${fault} line 17`);
  const { strength, mutants } = await evidenceOf(loop);
  expect(strength.caught).toBe(strength.possible - 1);
  expect(mutants.filter(({ equivalent }) => equivalent)).toMatchObject([{ line: 17, outcome: "survived" }]);
  expect((await loop.pullRequest()).body).toMatch(/calls 1 fault equivalent.*Both leave a number as it is/s);
  expect((await loop.runs()).map(({ status }) => status)).toEqual(["succeeded", "succeeded"]);
});

it("keeps the first round when the second catches less", async () => {
  const first = GOOD_TEST.replace("shipping(50)", "shipping(60)");
  const loop = await localLoop({
    script: { write: [writes(first), writes(first.replace("[2, 3]), 5", "[]), 0"))] },
    settings: { verification: { level: "full", minCaughtPercent: 10 } },
  });

  await loop.backfill();

  expect(await loop.runs()).toMatchObject([{ status: "succeeded", deliveredRound: 1 }]);
  expect([loop.agent.calls("write").length, loop.agent.calls("judge").length]).toEqual([2, 1]);
});

it("leaves the doubted function out of the target, and reports its bug once", async () => {
  const tests = IMPORTS_TAX.replace("shipping(50)", "shipping(60)");
  const step = writes(tests + test("adds tax", "tax(20), 22"), { suspectedBug: { summary: "It subtracts the tax." } });
  const loop = await localLoop({ files: { [SOURCE]: WITH_TAX }, script: { write: [step] }, settings });

  await loop.backfill();

  expect((await evidenceOf(loop)).strength).toMatchObject({ caught: 11, possible: 12 });
  expect((await loop.pullRequest()).body).toContain("**Left out for a suspected bug:** line 17 of `tax`");
  expect(loop.agent.calls("write")[1].prompt).toMatch(/reported already.*It subtracts the tax/s);
  expect(await db().suspectedBug.count({ where: { repositoryId: loop.repository.id } })).toBe(1);
});

it.each([
  ["typeof tax, 1", undefined],
  ["false && tax(20), Math.random()", [{ file: SOURCE, from: 17, to: 17 }]],
])("leaves nothing out for a failing case that does not run what it names: %s", async (check, doubted) => {
  const step = writes(IMPORTS_TAX + test("adds tax", check), { suspectedBug: { summary: "It is wrong.", doubted } });
  const loop = await localLoop({
    files: { [SOURCE]: WITH_TAX },
    script: { write: [step] },
    settings: { ...settings, agent: { rounds: 1 } },
  });

  await loop.backfill();

  expect(await db().suspectedBug.findMany({ where: { repositoryId: loop.repository.id } })).toMatchObject([
    { doubted: [] },
  ]);
  expect(await loop.runs()).toMatchObject([{ status: "rejected", reason: expect.stringContaining("weak-tests") }]);
});

it("delivers no case that tests doubted code, from a round that was proven before the bug was shown", async () => {
  const pins = IMPORTS_TAX + test("takes two off", "tax(20), 18");
  const suspectedBug = { summary: "It subtracts the tax.", doubted: [{ file: SOURCE, from: 17, to: 17 }] };
  const shows = writes(pins + test("adds tax", "tax(20), 22"), { suspectedBug });
  const loop = await localLoop({
    files: { [SOURCE]: WITH_TAX },
    script: { write: [writes(pins), shows] },
    settings: { ...settings, agent: { strengtheningRounds: 1 } },
  });

  await loop.backfill();

  expect(await loop.runs()).toMatchObject([{ status: "succeeded", deliveredRound: 3 }]);
  expect(loop.git("show", `${(await loop.pullRequest()).branch}:${TEST}`)).not.toContain("tax(20)");
  expect((await evidenceOf(loop)).strength).toMatchObject({ caught: 12, possible: 12 });
});

it("has a proven round judged again once a bug is shown, though nothing says which of its cases to cut", async () => {
  const pins = IMPORTS_TAX + test("takes two off", "tax(20), 18");
  const shows = writes(pins + test("adds tax", "typeof tax, 1"), {
    suspectedBug: { summary: "It subtracts the tax." },
  });
  const reject = { say: JSON.stringify({ verdict: "reject", reason: "[pins-a-bug] `takes two off` expects 18." }) };
  const loop = await localLoop({
    files: { [SOURCE]: WITH_TAX },
    script: { write: [writes(pins), shows], judge: [{}, reject] },
    settings: { ...settings, agent: { strengtheningRounds: 1 } },
  });

  await loop.backfill();

  expect(await loop.runs()).toMatchObject([{ status: "rejected", reason: expect.stringContaining("expects 18") }]);
  expect(await db().pullRequest.count({ where: { repositoryId: loop.repository.id } })).toBe(0);
});

it.each([
  ["keeps it", {}, true],
  [
    "cuts it, if the judge objects",
    { say: JSON.stringify({ verdict: "reject", reason: "[pins-a-bug] It does." }) },
    false,
  ],
])("where a proven case runs through a line that a later round doubts, %s", async (_, verdict, isKept) => {
  const source = `${CART}\nexport function tax(sum) {\n  const net = Math.max(sum - 2, 0);\n  return net > 10;\n}\n`;
  const proven = IMPORTS_TAX + test("is due", "tax(20), true");
  const suspectedBug = { summary: "It takes two off.", doubted: [{ file: SOURCE, from: 17, to: 17 }] };
  const loop = await localLoop({
    files: { [SOURCE]: source },
    script: {
      write: [writes(proven), writes(proven + test("is due at 12", "tax(12), true"), { suspectedBug })],
      judge: [{}, verdict, {}],
    },
    settings: { verification: { level: "full", minCaughtPercent: 50 }, agent: { strengtheningRounds: 1 } },
  });

  await loop.backfill();

  expect(await loop.runs()).toMatchObject([{ status: "succeeded", deliveredRound: isKept ? 3 : 4 }]);
  expect(loop.git("show", `${(await loop.pullRequest()).branch}:${TEST}`).includes("tax(20)")).toBe(isKept);
});

it("keeps the proven cases, where all of them run through the line that a later round doubts", async () => {
  const source = `export function fee(sum) {
  const net = Math.floor(sum) - 1;
  if (net >= 50) return 0;
  return net > 10 ? 3 : 5;
}
`;
  const header = GOOD_TEST.slice(0, GOOD_TEST.indexOf("\ntest(")).replace(/\{ shipping.*?\}/, "{ fee }");
  const proven = header + test("is free", "fee(51), 0") + test("is low", "fee(12), 3") + test("is high", "fee(5), 5");
  const suspectedBug = { summary: "It takes one off.", doubted: [{ file: SOURCE, from: 16, to: 16 }] };
  const loop = await localLoop({
    files: { [SOURCE]: CART + source },
    script: { write: [writes(proven), writes(proven + test("is free at 50", "fee(50), 0"), { suspectedBug })] },
    settings: { ...settings, agent: { strengtheningRounds: 1 } },
  });

  const target = [{ path: SOURCE, functions: ["fee"] }];
  const run = { campaign: "unit-tests", paths: [SOURCE], target, baseBranch: "main", brief: "" };

  await db().$transaction((tx) => queueWriteRun(tx, loop.repository, run));
  await drain(loop.repository.id);

  expect(await loop.runs()).toMatchObject([{ status: "succeeded" }]);
  const { branch, body, head } = await loop.pullRequest();
  expect(loop.git("show", `${branch}:${TEST}`).trim()).toBe(proven.trim());
  expect(body).toMatch(/Left out for a suspected bug:\*\* line 16 of `fee`/);
  expect(body).toMatch(/It takes one off.*may expect the wrong behaviour/s);
  const [before, after] = [0, -1].map((index) => loop.agent.calls("judge").at(index).prompt);
  expect(before).not.toContain("Suspected bugs");
  expect(after).toMatch(/## Suspected bugs.*It takes one off.*fee\(50\), 0.*## The change/s);

  const [{ id }] = await loop.runs();
  await db().run.update({ where: { id }, data: { status: "running", pullRequestId: null } });
  await db().pullRequest.deleteMany({ where: { repositoryId: loop.repository.id } });
  await performRun(id, new AbortController().signal);

  expect((await loop.pullRequest()).head).toBe(head);
});

it("holds a run, and the revision of its pull request, to the target that it was given", async () => {
  const onlyShipping = GOOD_TEST.replace(/test\("adds.*?\n\n/s, "");
  const script = { write: [writes(onlyShipping)], repair: [writes(onlyShipping.replace("free", "for nothing"))] };
  const loop = await localLoop({ script, settings });
  const target = [{ path: SOURCE, functions: ["shipping"] }];
  const run = { campaign: "unit-tests", paths: [SOURCE], target, baseBranch: "main", brief: "" };

  await db().$transaction((tx) => queueWriteRun(tx, loop.repository, run));
  await drain(loop.repository.id);
  await loop.review("changes-requested", "Rename it.");

  expect(await loop.runs()).toMatchObject([
    { task: "write", status: "succeeded", target },
    { task: "revise", status: "succeeded", target },
  ]);
  for (const task of ["write", "repair"]) expect(loop.agent.calls(task)[0].prompt).toContain("`shipping` in");
  expect((await loop.pullRequest()).body).toMatch(/\*\*Target:\*\* `shipping` in .*\n.*\(100%\)/);
});
