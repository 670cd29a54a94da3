import { readFileSync } from "node:fs";
import path from "node:path";
import { describe, expect, it } from "vitest";
import { performRun } from "@/lib/generation/perform-run";
import { db } from "@/lib/platform/database";
import { readProject } from "@/lib/toolchains/xcode/project";
import { useDatabase } from "../support/database";
import { fullLoop } from "../support/loop";
import { makeJobsDue } from "../support/queue";
import { withoutSandbox } from "../support/without-sandbox";
import { PROJECT, testOf, xcodeLoop } from "../support/xcode/shop";

useDatabase();

const CART = "CartViewModel";
const FAULTS = 8;
const write = (options) => ({ write: [testOf(CART, options)] });
const verdictOf = ({ repository }) =>
  db().verification.findFirstOrThrow({ where: { repositoryId: repository.id }, orderBy: { createdAt: "asc" } });
const outcomesOf = async (loop) => (await verdictOf(loop)).evidence.mutants.map(({ outcome }) => outcome);

/** Those of the run, without the one of the local repository's CI. */
async function buildsOf({ repository }) {
  return db().runEvent.count({ where: { run: { repositoryId: repository.id }, text: { startsWith: "build " } } });
}

describe("a full proof", () => {
  it("takes two builds, of the file's own test target, and runs only its suite", async () => {
    const loop = await xcodeLoop({ script: write(), start: fullLoop });
    await loop.backfill();

    expect(await outcomesOf(loop)).toEqual(Array(FAULTS).fill("killed"));
    expect((await verdictOf(loop)).evidence.coverage).toMatchObject([{ coveredBefore: 0, coveredAfter: 12 }]);
    expect(await buildsOf(loop)).toBe(2);
    const builds = loop.tools.calls(/build-for-testing/);
    expect(builds.map(({ line }) => line.split(" ").at(-1))).toEqual(Array(3).fill("-only-testing:ShopTests"));
    const [{ line }] = loop.tools.calls(/test-without-building/);
    expect(line).toMatch(/name=Coverloop \d+ iPhone .* -only-testing:ShopTests\/CartViewModelTests$/);
  });

  it("drops a fault that breaks the build, and goes on with the rest", async () => {
    const loop = await xcodeLoop({ script: write(), allBuild: false });
    await loop.backfill();

    expect(await outcomesOf(loop)).toEqual([...Array(6).fill("killed"), "did-not-build", "killed"]);
    expect(await buildsOf(loop)).toBe(3);
  });

  it("builds each fault where no variable reaches the tests, instead of calling them survivors", async () => {
    const loop = await xcodeLoop({ script: write() });
    loop.tools.suffer("deaf");
    await loop.backfill();

    expect(await outcomesOf(loop)).toEqual(Array(FAULTS).fill("killed"));
    expect(await buildsOf(loop)).toBeGreaterThan(7);
  });

  it("takes the retries out of the test command", async () => {
    const loop = await xcodeLoop({ script: write(), settings: { verification: { level: "tests", repeats: 1 } } });
    const config = readFileSync(path.join(loop.folder, ".coverloop.yml"), "utf8");
    const retrying = config.replace("test-without-building", "$& -retry-tests-on-failure -test-iterations 3");
    loop.commit({ ".coverloop.yml": retrying });
    await loop.backfill();

    const calls = loop.tools.calls(/test-without-building/);
    // The last two calls are those of the repository's own CI, which keeps them.
    expect(calls.map(({ line }) => /-retry-tests|-test-iterations/.test(line))).toEqual([false, false, true, true]);
  });

  it("measures the base itself once the file has changed since the report", async () => {
    const loop = await xcodeLoop({ script: write(), settings: { verification: { level: "full", repeats: 1 } } });
    const source = `Shop/${CART}.swift`;
    loop.commit({ [source]: `${readFileSync(path.join(loop.folder, source), "utf8")}// Changed.\n` });
    await loop.set({ coverage: { source: "upload" } });
    await loop.backfill();

    expect([(await verdictOf(loop)).outcome, await buildsOf(loop)]).toEqual(["passed", 4]);
  });
});

describe("results", () => {
  it.each([
    ["build", { more: "let a = 1 // compiles only with 2" }, "cannot compile this"],
    ["tests-fail", { more: "// fails" }, "Failed: testIt(): XCTAssertEqual failed"],
    ["no-tests-ran", { suite: "OtherTests" }, "its results hold no test"],
    ["weak-tests", { more: "// hollow" }, "caught 0 of 8"],
  ])("tell %s from the others", async (code, test, message) => {
    const loop = await xcodeLoop({ script: write(test) });
    await loop.backfill();

    expect((await verdictOf(loop)).failures).toMatchObject([{ code, message: expect.stringContaining(message) }]);
  });

  it.each([
    ["no-boot", 0],
    ["no-launch", 1],
  ])("take a simulator's %s for an outage, which costs no round and no cooldown", async (condition, calls) => {
    const loop = await xcodeLoop({ script: write() });
    loop.tools.suffer(condition);
    await loop.backfill();
    expect(await loop.runs()).toMatchObject([{ status: "waiting", reason: expect.stringContaining("Unable to boot") }]);
    expect([loop.agent.calls("write").length, await loop.cooldowns()]).toEqual([calls, []]);

    loop.tools.recover(condition);
    await makeJobsDue();
    await loop.sweep();
    expect([(await loop.runs())[0].status, loop.agent.calls("write").length]).toEqual(["succeeded", 1]);
  });
});

describe("siblings", () => {
  const quick = { verification: { level: "tests", repeats: 1 } };
  const scriptFor = (models, options) =>
    Object.fromEntries(models.map((model) => [`write Shop/${model}.swift`, [testOf(model, options)]]));

  it("all merge into one project, each with its own simulator, and no test is written or judged twice", async () => {
    const models = ["CartViewModel", "CheckoutViewModel", "CouponViewModel"];
    const loop = await xcodeLoop({ models, script: scriptFor(models), settings: quick, start: fullLoop });
    await loop.backfill();
    const firstTwo = [
      ...new Map(
        loop.tools
          .calls(/^xcodebuild/)
          .slice(0, 4)
          .map(({ cwd, line }) => [cwd, line]),
      ).values(),
    ];
    expect(new Set(firstTwo.map((line) => line.match(/Coverloop \d+/)[0])).size).toBe(2);

    for (const number of [1, 2, 3]) await loop.review("approved", "", number);

    for (const number of [1, 2, 3]) expect(await loop.pullRequest(number)).toMatchObject({ state: "merged" });
    const { testTargets } = readProject(PROJECT, loop.git("show", `main:${PROJECT}`));
    expect(testTargets[0].sources).toEqual([...models, "Smoke"].map((name) => `ShopTests/${name}Tests.swift`));
    expect((await loop.runs()).map(({ task }) => task)).toContain("replay");
    expect([loop.agent.calls("write").length, loop.agent.calls("judge").length]).toEqual([3, 3]);
  });

  it("are told of each other's doubles, and the second to declare one is refused before review", async () => {
    const models = ["CartViewModel", "CouponViewModel"];
    const script = scriptFor(models, { more: "final class MockUserClient {}" });
    const loop = await xcodeLoop({ models, script, settings: { ...quick, backfill: { files: 1 } } });
    await loop.backfill();
    await loop.backfill();

    expect(loop.agent.calls("write")[1].prompt).toContain("- `MockUserClient` in `ShopTests/CartViewModelTests.swift`");
    expect((await loop.runs())[1]).toMatchObject({
      status: "rejected",
      reason: expect.stringContaining("duplicate-type"),
    });
  });

  it("are told of the doubles in their target's test files, and may not declare one again", async () => {
    const files = {
      "ShopTests/OrderTests.swift": "final class MockUserClient {}\nprivate struct StubClock {}\n",
      "KitTests/KitTests.swift": "final class MockKit {}\n",
    };
    const loop = await xcodeLoop({ files, script: write({ more: "final class MockUserClient {}" }), settings: quick });
    await loop.backfill();

    expect(loop.agent.calls("write")[0].prompt.match(/^- `(Mock|Stub).*/gm)).toEqual([
      "- `MockUserClient` in `ShopTests/OrderTests.swift`",
    ]);
    expect((await loop.runs())[0].reason).toContain("duplicate-type");
  });

  it.each([
    ["mend", 2, { status: "succeeded", deliveredRound: 3 }],
    ["never deliver", 1, { status: "rejected", reason: expect.stringContaining("duplicate-type") }],
  ])("%s a proven round whose double has been taken since", async (_, strengtheningRounds, outcome) => {
    const more = "final class MockUserClient {}";
    const script = { write: [testOf(CART, { more }), {}, testOf(CART, { more: "final class MockCartUser {}" })] };
    const loop = await xcodeLoop({ script, settings: { verification: { level: "ci-only" } } });
    await loop.backfill();
    // Back to the moment after its first round had passed.
    const [{ id, branch }, [run]] = [await loop.pullRequest(), await loop.runs()];
    const undelivered = { status: "running", pullRequestId: null, deliveredRound: null };
    await db().run.update({ where: { id: run.id }, data: undelivered });
    await db().pullRequest.delete({ where: { id } });
    loop.git("branch", "-D", branch);
    loop.commit({ "ShopTests/Mocks.swift": `${more}\n` });
    await loop.set({ agent: { strengtheningRounds } });

    await withoutSandbox(() => performRun(run.id, new AbortController().signal));

    expect(loop.agent.calls("write")[1].prompt).toContain("duplicate-type");
    expect(await loop.runs()).toMatchObject([outcome]);
  });

  it("repair a type that the base has gained since, instead of merging it twice", async () => {
    const script = { ...write({ more: "final class MockUserClient {}" }), repair: [testOf(CART)] };
    const loop = await xcodeLoop({ script, settings: quick });
    await loop.backfill();
    loop.commit({ "ShopTests/Mocks.swift": "final class MockUserClient {}\n" });

    await loop.review("approved");
    expect(await loop.pullRequest()).toMatchObject({ state: "open" });
    expect(loop.agent.calls("repair")[0].prompt).toContain(
      "`MockUserClient` is also declared in `ShopTests/Mocks.swift`",
    );

    await loop.review("approved");
    expect(await loop.pullRequest()).toMatchObject({ state: "merged" });
  });
});
