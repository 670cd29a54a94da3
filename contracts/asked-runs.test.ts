import { expect, it } from "vitest";
import { db } from "@/lib/platform/database";
import { batchApp, RATE } from "@/tests/support/batch-app";
import { useDatabase } from "@/tests/support/database";
import { writeFiles } from "@/tests/support/folders";
import { CART, GOOD_TEST, SOURCE, TEST } from "@/tests/support/tiny-app";

useDatabase();

const RATE_TEST = `import assert from "node:assert/strict";
import { test } from "node:test";
import { rate } from "../src/rate.mjs";

test("doubles", () => assert.equal(rate(2), 4));
`;

it("writes tests for a named file that the selector skips, once, and with no word of failure", async () => {
  const app = batchApp({ write: [{ files: { "test/rate.test.mjs": RATE_TEST } }] });

  const { stdout, stderr } = await app.run("--file", `./${RATE}`, "--file", RATE, "--json");

  expect(JSON.parse(stdout).runs).toMatchObject([{ path: RATE, outcome: "opened" }]);
  expect(stderr).not.toMatch(/exited with|failed/);
  expect((await app.run("--file", RATE)).stderr).toContain(`${RATE} has proven work waiting on coverloop/rate-`);
  expect(app.agent.calls("write")).toHaveLength(1);
});

it.each([
  ["merged", ["merge"]],
  ["closed", ["branch", "-D"]],
])("takes a file again at once when its branch has been %s with git", async (state, command) => {
  const app = batchApp({ write: [{ files: { "test/rate.test.mjs": RATE_TEST } }] });
  const [{ branch }] = JSON.parse((await app.run("--file", RATE, "--json")).stdout).runs;
  app.git(...command, branch);

  const dry = state === "merged" && JSON.parse((await app.run("--file", RATE, "--dry-run", "--json")).stdout);
  const { runs } = JSON.parse((await app.run("--file", RATE, "--json")).stdout);

  if (dry) expect(dry).toMatchObject({ planned: [{ path: RATE }], notes: [] });
  expect(runs).toMatchObject([{ path: RATE }]);
  expect(await db().pullRequest.findFirst({ where: { ...app.ofApp, branch } })).toMatchObject({ state });
});

it("puts tests for a branch's changed functions on top of it, and leaves the checkout alone", async () => {
  const onlyShipping = GOOD_TEST.replace(/test\("adds.*?\n\}\);\n/s, "");
  const app = batchApp({ write: [{ files: { [TEST]: onlyShipping } }] }, "full");
  app.git("switch", "--create", "work");
  const head = app.commit({ [SOURCE]: CART.replace("sum >= 50", "50 <= sum") });
  writeFiles(app.folder, { [RATE]: "unsaved work" });

  const { stdout, stderr } = await app.run("--changed", "--json");

  const { runs, uncommitted } = JSON.parse(stdout);
  expect([runs, uncommitted]).toMatchObject([[{ path: SOURCE, outcome: "opened" }], [RATE]]);
  expect(stderr).toContain(`Uncommitted changes are left out: ${RATE}.`);
  expect([app.git("rev-parse", `${runs[0].branch}^`, "HEAD"), app.git("status", "--porcelain")]).toEqual([
    `${head}\n${head}`,
    `M ${RATE}`,
  ]);
  expect(app.agent.calls("write")[0].prompt).toContain("+  if (50 <= sum) {");
  expect(await db().pullRequest.findFirst({ where: app.ofApp })).toMatchObject({
    baseBranch: "work",
    target: [{ path: SOURCE, functions: ["shipping"] }],
  });
});

it("starts no cooldown when tests for a branch are rejected", async () => {
  const app = batchApp();
  app.git("switch", "--create", "work");
  app.commit({ [SOURCE]: CART.replace("50", "60") });

  expect((await app.run("--changed")).stdout).toMatch(/^rejected/);
  expect(await db().cooldown.count({ where: app.ofApp })).toBe(0);
});
