import { describe, expect, it, vi } from "vitest";
import { db } from "@/lib/platform/database";
import { MAX_FLAKES_A_DAY } from "@/lib/records/after-merge/new-flakes";
import { KEPT_COMMITS } from "@/lib/records/after-merge/tested-commits";
import { lastResults } from "@/lib/test-results/receipts";
import { fetchError } from "@/lib/workspace/errors";
import { Mirror } from "@/lib/workspace/mirror";
import { useDatabase } from "@/tests/support/database";
import { CASES, junit, SOURCE, source, TEST, testedRepository } from "@/tests/support/test-results";
import { PASSES_AFTER_CHANGE } from "./mended-flakes";

useDatabase();

const [FAILS, PASSES] = [
  { adds: "failed", rounds: "passed" },
  { adds: "passed", rounds: "passed" },
];
const edited = (from, to) => ({ [TEST]: CASES.replace(from, to) });
const outcomesOf = async (app) => (await app.failures()).map(({ outcome }) => outcome);

describe("a failure", () => {
  it("is a regression once the source alone mends it, in whatever order and however often results come", async () => {
    const app = await testedRepository();
    const broken = app.commit(source(1), "Speed up the total");
    const still = app.commit(source(2));
    const mended = app.commit(source(3), "Count every price");
    const reworded = app.commit(edited("toBe(3)", "toEqual(3)"));

    await app.results(still, FAILS);
    expect(await app.failures()).toMatchObject([{ outcome: "failing", failedOn: still }]);
    await app.results(reworded, PASSES);
    expect(await outcomesOf(app)).toEqual(["upkeep"]);
    await app.results(mended, PASSES);
    await app.results(broken.slice(0, 8), FAILS);
    expect(await app.results(still, FAILS)).toMatchObject({ duplicate: true });

    expect(await app.failures()).toMatchObject([
      {
        ...{
          name: "adds",
          outcome: "regression",
          message: "expected 4 to be 3",
          branch: "main",
          changedFiles: [SOURCE],
        },
        ...{ failedOn: broken, failedBy: "Test Person", failedSubject: "Speed up the total", lastFailedOn: still },
        ...{ passedOn: mended, passedSubject: "Count every price" },
      },
    ]);
    expect(await app.flakes()).toEqual([]);
  });

  const ANOTHER =
    'import { tax } from "../src/tax.js";\ndescribe("tax", () => { it("adds", () => expect(tax(1)).toBe(2)); });\n';
  it.each([
    [
      "regression",
      "a test was added beside it",
      { ...source(2), [TEST]: ANOTHER + CASES, "test/fakes/bank.js": "open();" },
    ],
    ["upkeep", "the case changed", { ...source(2), ...edited("toBe(3)", "toBe(4)") }],
    ["upkeep", "its set-up changed", { ...source(2), ...edited("reset(1)", "reset(2)") }],
    ["upkeep", "a double that it uses changed", { ...source(2), "test/fakes/prices.js": "export const PRICES = [3];" }],
    [
      "unexplained",
      "only a comment and the docs changed",
      { [SOURCE]: `// Adds.\n${source(1)[SOURCE]}`, "README.md": "Shop" },
    ],
  ])("ends as %s when %s", async (outcome, _, fix) => {
    const app = await testedRepository();
    await app.deliver(junit(FAILS), app.commit(source(1)));

    await app.results(app.commit(fix), PASSES);

    expect(await outcomesOf(app)).toEqual([outcome]);
  });

  it.each([
    ["regression", "a file that the source uses, and that changed when it began to fail", "src/tax.js", "src/tax.js"],
    ["regression", "a file that the test names", "src/tax.js", SOURCE],
    ["unexplained", "only a source that has nothing to do with it", "src/tax.js", "src/login.js"],
    ["unexplained", "such a source, which also changed when it began to fail", "src/login.js", "src/login.js"],
    ["upkeep", "the source, after a change of a double alone made it fail", "test/fakes/prices.js", SOURCE],
  ])("ends as %s when the commit on which it passes changes %s", async (outcome, _, first, file) => {
    const app = await testedRepository({ files: { [SOURCE]: `import "./tax.js";\n${source(0)[SOURCE]}` } });
    await app.deliver(junit(FAILS), app.commit({ [first]: "charge(1);" }));

    await app.results(app.commit({ [file]: "charge(2);" }), PASSES);

    expect(await outcomesOf(app)).toEqual([outcome]);
  });

  it("is a regression in the source that the test was written for, though it imports only a package", async () => {
    const app = await testedRepository({ ours: edited("../src/cart.js", "@shop/core") });
    await db().pullRequest.updateMany({ where: { repositoryId: app.id }, data: { paths: ["src/pricing.js"] } });
    await app.deliver(junit(FAILS), app.commit({ "src/pricing.js": "charge(1);" }));

    await app.results(app.commit({ "src/pricing.js": "charge(2);" }), PASSES);

    expect(await outcomesOf(app)).toEqual(["regression"]);
  });

  it("is upkeep when the case is removed, and goes on when it is only missing from a shard", async () => {
    const app = await testedRepository();
    await app.deliver(junit(FAILS), app.commit(source(1)));
    await app.results(app.commit(source(2)), { rounds: "passed" });
    expect(await outcomesOf(app)).toEqual(["failing"]);

    await app.results(app.commit(edited(/.*"adds".*/, "")), { rounds: "passed" });

    expect(await app.failures()).toMatchObject([{ outcome: "upkeep", passedOn: app.head() }]);
  });

  it("is upkeep when a person changed what the case expects, and then the source", async () => {
    const app = await testedRepository();
    await app.deliver(junit(FAILS), app.commit(edited("toBe(3)", "toBe(4)")));

    await app.results(app.commit(source(1)), PASSES);

    expect(await outcomesOf(app)).toEqual(["upkeep"]);
  });

  it("is followed through an amend, but not to other work on a branch of the same name", async () => {
    const app = await testedRepository();
    const branch = { branch: "fix" };
    app.git("checkout", "-qb", "fix");
    await app.results(app.commit(source(1)), FAILS, branch);
    app.git("reset", "-q", "--hard", "main");
    await app.results(app.commit(source(2)), PASSES, branch);
    const broken = app.commit(source(3));
    await app.results(broken, FAILS, branch);

    app.commit(source(4));
    app.git("reset", "-q", "--soft", "HEAD^");
    app.later(() => app.git("commit", "-q", "--amend", "--no-edit"));
    await app.results(app.head(), PASSES, branch);

    expect(await app.failures()).toMatchObject([
      { outcome: "failing" },
      { outcome: "regression", failedOn: broken, passedOn: app.head(), branch: "fix" },
    ]);
  });

  it("is followed from one of GitHub's test merges to the next", async () => {
    const app = await testedRepository();
    const base = app.head();
    app.git("checkout", "-qb", "fix");
    for (const [version, statuses] of [
      [1, FAILS],
      [2, PASSES],
    ]) {
      const head = app.commit(source(version), `Try ${version}`);
      const merge = app.later(() =>
        app.git("commit-tree", "HEAD^{tree}", "-p", base, "-p", head, "-m", `Merge ${head} into ${base}`),
      );
      app.git("update-ref", "refs/pull/1/merge", merge);
      await app.results(merge, statuses, { branch: "fix" });
    }

    expect(await app.failures()).toMatchObject([
      { outcome: "regression", failedSubject: "Try 1", passedSubject: "Try 2" },
    ]);
  });

  it("counts once for all the branches and platforms that show it, even after its results are deleted", async () => {
    const app = await testedRepository();
    const broken = app.commit(source(1));
    const mended = app.commit(source(2));
    for (const variant of ["linux", "mac"]) {
      await app.deliver(junit(FAILS), broken, { variant });
      await app.deliver(junit(PASSES), mended, { variant });
    }
    await app.recordResults();
    await db().testedCommit.deleteMany({ where: { repositoryId: app.id } });

    app.git("checkout", "-qb", "old", broken);
    const labels = { branch: "old", variant: "linux" };
    await app.results(app.commit({ "src/tax.js": "tax();" }), FAILS, labels);
    app.later(() => app.git("merge", "-q", "--no-edit", "main"));
    await app.results(app.head(), PASSES, labels);
    expect(await app.failures()).toMatchObject([{ outcome: "regression", failedOn: broken, passedOn: mended }]);

    await app.deliver(junit(FAILS), app.commit(source(3)), labels);
    await app.results(app.commit(source(4)), PASSES, labels);
    expect(await outcomesOf(app)).toEqual(["regression", "regression"]);
  });

  it("counts once when a nightly job sees it on other commits", async () => {
    const app = await testedRepository();
    for (const [index, statuses] of [FAILS, FAILS, PASSES, PASSES].entries())
      await app.deliver(junit(statuses), app.commit(source(index + 1)), { variant: index % 2 ? "nightly" : "linux" });

    await app.recordResults();

    expect(await app.failures()).toMatchObject([{ outcome: "regression", variant: "linux" }]);
  });

  it.each([
    ["began with the merge of our own pull request", "Add tests (#7)", {}, junit(FAILS)],
    ["is the machine's", "Change", {}, junit(FAILS, { message: "ENOSPC: no space left on device" })],
    [
      "may be that of a person's test of the same name",
      "Change",
      { "test/other.test.js": 'describe("cart", () => { it("adds", () => {}); });' },
      '<testsuite><testcase classname="cart adds" name="cart adds"><failure/></testcase></testsuite>',
    ],
  ])("claims nothing if it %s", async (_, subject, files, report) => {
    const app = await testedRepository({ files });
    await app.deliver(report, app.commit(source(1), subject));
    await app.deliver(report, app.commit(source(2)));

    await app.results(app.commit(source(3)), PASSES);

    expect(await app.failures()).toEqual([]);
  });
});

describe("a flake", () => {
  it.each([
    [FAILS, PASSES],
    [PASSES, FAILS],
  ])("is %o and then %o on one commit, and takes back the failure", async (first, second) => {
    const app = await testedRepository();
    const commit = app.commit(source(1));
    await app.results(commit, first);
    await app.results(app.commit(source(2)), PASSES);

    await app.results(commit, second);
    await app.results(commit, second);

    expect(await app.flakes()).toMatchObject([{ name: "adds", commit, message: "expected 4 to be 3", endedAt: null }]);
    expect([await app.state(), await app.failures()]).toEqual(["flaky", []]);

    await app.deliver(junit(FAILS), app.commit(source(3)));
    await app.results(app.commit(source(4)), PASSES);
    expect(await outcomesOf(app)).toEqual(["unexplained"]);
  });

  it("is not a platform that always fails, rows in two shards, or a version that the default branch lacks", async () => {
    const app = await testedRepository();
    await app.deliver(junit(FAILS), app.head(), { variant: "windows" });
    await app.deliver(junit({ ...PASSES, "ships 1": "passed" }), app.head(), { variant: "linux" });
    await app.deliver(junit({ "ships 2": "failed" }), app.head(), { variant: "linux" });
    app.git("checkout", "-qb", "draft");
    const draft = app.commit(edited("[0.4]", "[Math.random()]"));
    await app.deliver(junit({ rounds: "failed" }), draft);

    await app.results(draft, { rounds: "passed" });

    expect(await app.flakes()).toEqual([]);
    expect((await app.failures()).map(({ name, variant }) => [name, variant]).sort()).toEqual([
      ["adds", "windows"],
      ["ships %i", "linux"],
    ]);
  });

  it.each([
    ["flaky", "a rerun passes", ["1 failed", "2 passed"]],
    ["kept", "two jobs of one run differ", ["1 passed", "1 failed"]],
    ["kept", "the job that passed is run again", ["1 failed", "1 passed", "2 passed"]],
    ["kept", "a rerun turns out to have two jobs", ["1 failed", "2 passed", "2 failed"]],
  ])("leaves the pull request %s when %s", async (state, _, reports) => {
    const app = await testedRepository();

    for (const [run, adds] of reports.map((each) => each.split(" ")))
      await app.deliver(junit({ adds }), app.head(), { run });
    await app.recordResults();

    expect([await app.state(), await app.failures()]).toEqual([state, []]);
    expect(await app.flakes()).toHaveLength(state === "flaky" ? 1 : 0);
  });

  it("is none when the shards of a rerun together show that the machine failed", async () => {
    const files = [..."abcdef"].map((name) => `test/${name}.test.js`);
    const app = await testedRepository({ ours: Object.fromEntries(files.map((file) => [file, CASES])) });
    for (const [run, statuses] of [FAILS, PASSES].entries())
      for (const file of files) await app.deliver(junit(statuses, { file }), app.head(), { run: `${run}` });

    await app.recordResults();

    expect([await app.state(), await app.flakes()]).toEqual(["kept", []]);
  });

  it.each([
    [0, "the source under test", source(1), {}],
    [1, "another source", { "src/login.js": "login();" }, {}],
    [1, "another source, and is behind", { "src/login.js": "login();" }, source(1)],
    [1, "the source under test, and is squashed", source(1), source(1)],
  ])("counts %i times on a branch that changes %s", async (count, _, onBranch, onMain) => {
    const app = await testedRepository();
    app.git("checkout", "-qb", "draft");
    const draft = app.commit(onBranch);
    app.git("checkout", "-q", "main");
    app.commit({ ...onMain, "README.md": "Shop" });
    await app.deliver(junit(FAILS), draft, { branch: "draft" });

    await app.results(draft, PASSES, { branch: "draft" });

    expect(await app.flakes()).toHaveLength(count);
  });

  it("ends once its source has changed and it keeps passing, and the case then catches regressions again", async () => {
    const app = await testedRepository();
    for (const statuses of [FAILS, PASSES]) await app.deliver(junit(statuses), app.head());
    const pass = async (commits) => {
      for (let left = commits; left > 0; left--)
        await app.deliver(junit(PASSES), app.commit({ "README.md": `After ${app.head()}` }));
      await app.recordResults();
      return app.state();
    };
    expect(await pass(2)).toBe("flaky");

    app.commit(source(1));

    expect([await pass(PASSES_AFTER_CHANGE - 1), await pass(1)]).toEqual(["flaky", "kept"]);
    expect(await app.flakes()).toMatchObject([{ stage: "stopped", needsPerson: false, endedAt: expect.any(Date) }]);
    await app.deliver(junit(FAILS), app.commit(source(2)));
    await app.results(app.commit(source(3)), PASSES);
    expect(await outcomesOf(app)).toEqual(["regression"]);
  });

  it.each([
    ["none where many files fail and pass together", 6, 1, 0],
    ["a limited number in a day", 1, MAX_FLAKES_A_DAY + 1, MAX_FLAKES_A_DAY],
  ])("starts %s", async (_, files, cases, expected) => {
    const names = Array.from({ length: cases }, (_, index) => `case ${index}`);
    const paths = Array.from({ length: files }, (_, index) => `test/${index}.test.js`);
    const text = `describe("cart", () => {${names.map((name) => `it("${name}", () => check("${name}"));`).join("\n")}});`;
    const app = await testedRepository({ ours: Object.fromEntries(paths.map((path) => [path, text])) });

    for (const status of ["failed", "passed"]) {
      const statuses = Object.fromEntries(names.map((name) => [name, status]));
      await app.results(app.head(), paths.map((file) => junit(statuses, { file })).join(""));
    }

    expect(await app.flakes()).toHaveLength(expected);
    expect(await app.failures()).toEqual([]);
  });
});

it("keeps each case's time, and nothing of other people's tests", async () => {
  const app = await testedRepository();

  const receipt = await app.results(app.head(), {
    ...FAILS,
    "ships 1": "passed",
    "ships 2": "passed",
    private: "failed",
  });

  expect(receipt).toMatchObject({ state: "waiting", format: "junit", results: 5, cases: 3, failed: 1, ambiguous: 0 });
  const where = { repositoryId: app.id };
  const cases = await db().mergedCase.findMany({ where, orderBy: { id: "asc" } });
  expect(cases.map(({ durationMs }) => durationMs)).toEqual([null, 250, 500]);
  const stored = [await db().testedCommit.findMany({ where }), await db().receivedResults.findMany({ where })];
  expect(stored).toMatchObject([[{ passed: [cases[1].id, cases[2].id] }], [{ state: "recorded", content: null }]]);
  expect(JSON.stringify(stored)).not.toContain("private");
});

it("refuses results for an unknown commit, and goes on with the next", async () => {
  const app = await testedRepository();
  await app.deliver(junit(FAILS), app.commit(source(1)));

  await app.results("a".repeat(40), PASSES);

  expect(await lastResults(app.id)).toMatchObject({
    state: "refused",
    reason: expect.stringContaining("has no commit aaaa"),
  });
  expect(await outcomesOf(app)).toEqual(["failing"]);
});

it("keeps results waiting while their commit cannot be fetched", async () => {
  const app = await testedRepository();
  const commit = app.git("commit-tree", "HEAD^{tree}", "-p", "HEAD", "-m", "On no branch");
  const { fetch } = Mirror.prototype;
  const spy = vi.spyOn(Mirror.prototype, "fetch").mockImplementation(function (wanted) {
    return wanted ? Promise.reject(fetchError("shop", "The requested URL returned error: 502")) : fetch.call(this);
  });

  await expect(app.results(commit, PASSES).finally(() => spy.mockRestore())).rejects.toThrow("502");
  await app.recordResults();

  expect(await lastResults(app.id)).toMatchObject({ state: "recorded" });
});

it("keeps only the newest results, and drops a failure that nothing has shown for a month", async () => {
  const app = await testedRepository();
  const where = { repositoryId: app.id };
  await app.results(app.head(), FAILS);
  await db().caseFailure.updateMany({ where, data: { seenAt: new Date(0) } });
  await db().testedCommit.updateMany({ where, data: { testedAt: new Date(0) } });
  const other = { ...where, commit: app.head(), failures: [] };
  await db().testedCommit.createMany({
    data: Array.from({ length: KEPT_COMMITS }, (_, index) => ({ ...other, variant: `${index}` })),
  });

  for (const variant of ["a", "b"]) await app.results(app.head(), {}, { variant });

  expect(await db().testedCommit.count({ where })).toBe(KEPT_COMMITS);
  expect(await app.failures()).toEqual([]);
});
