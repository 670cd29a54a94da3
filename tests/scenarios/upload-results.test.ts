import { chmodSync, readFileSync, truncateSync } from "node:fs";
import path from "node:path";
import { gzipSync } from "node:zlib";
import { execa } from "execa";
import { describe, expect, it, vi } from "vitest";
import { parse } from "yaml";
import { command as init } from "@/cli/commands/init";
import { command } from "@/cli/commands/upload";
import { db } from "@/lib/platform/database";
import { lastResults } from "@/lib/test-results/receipts";
import { runCommand } from "@/tests/support/command";
import { useDatabase } from "@/tests/support/database";
import { temporaryFolder, writeFiles } from "@/tests/support/folders";
import { lcov, useReportRoutes, xccov } from "@/tests/support/intake";
import { junit, SOURCE, TEST, testedRepository } from "@/tests/support/test-results";

useDatabase();
const server = useReportRoutes();

const SWIFT = { "ShopTests/CartTests.swift": "final class CartTests: XCTestCase {\n  func testAdds() {}\n}\n" };
const XCODE_TESTS = JSON.stringify({
  testNodes: [{ nodeType: "Test Case", nodeIdentifier: "CartTests/testAdds()", result: "Failed" }],
});

/** A CI machine with no variables but these, and a scripted xcrun that prints a file of the bundle. */
async function ciMachine(options) {
  const app = await testedRepository(options);
  const tools = temporaryFolder({
    xcrun: `#!/bin/sh
case "$*" in
  "xccov view --report --json "*) cat "$5/coverage.json" ;;
  "xcresulttool get test-results tests --path "*) cat "$6/tests.json" ;;
esac\n`,
  });
  chmodSync(path.join(tools, "xcrun"), 0o755);
  const variables = {
    PATH: `${tools}:${process.env.PATH}`,
    COVERLOOP_URL: server.url,
    COVERLOOP_REPOSITORY: app.id,
    COVERLOOP_TOKEN: app.token,
  };
  const noCi = Object.fromEntries(
    Object.keys(process.env)
      .filter((name) => /^(GITHUB_|CI_|BITRISE_|BUILD|CIRCLE_|GIT_(?!CONFIG))/.test(name))
      .map((name) => [name, undefined]),
  );
  return {
    ...app,
    variables,
    write: (files) => writeFiles(app.folder, files),
    upload: (args, env) => runCommand(command, args, { cwd: app.folder, env: { ...noCi, ...variables, ...env } }),
  };
}

describe("coverloop upload", () => {
  it("tells test results from coverage, and sends a folder as one report for the commit that is checked out", async () => {
    const ci = await ciMachine();
    ci.write({
      "lcov.info": lcov({ [SOURCE]: "1" }),
      "results/test/a.xml": junit({ adds: "failed" }),
      "results/test/b.xml": Buffer.from(`\uFEFF${junit({ rounds: "passed", theirs: "passed" })}`, "utf16le"),
      "results/lint.xml": "<issues/>",
      "rerun.gz": gzipSync(junit({ adds: "passed" })),
    });
    const pullRequest = { GITHUB_SHA: "a".repeat(40), GITHUB_HEAD_REF: "fix", GITHUB_JOB: "unit" };

    const { stdout } = await ci.upload(["lcov.info", "results", "rerun.gz", "--json"], pullRequest);
    await ci.recordResults();

    const labels = {
      commit: ci.head(),
      branch: "fix",
      variant: expect.stringMatching(new RegExp(`^${process.platform} .* unit$`)),
    };
    expect(JSON.parse(stdout)).toMatchObject({
      format: "lcov",
      receipts: [{ files: 1 }, { ...labels, results: 3, cases: 2, failed: 1 }, { ...labels, results: 1 }],
    });
    expect(await ci.flakes()).toMatchObject([{ name: "adds" }]);
  });

  it.each([
    [[], 0],
    [["--variant", "iPad"], 1],
  ])("with the options %j, finds %i flakes in two reports of one run", async (options, flakes) => {
    const ci = await ciMachine();
    ci.write({ "a.xml": junit({ adds: "failed" }), "b.xml": junit({ adds: "passed" }) });

    const { exitCode } = await ci.upload(["a.xml", "b.xml", ...options], { GITHUB_RUN_ID: "41" });
    await ci.recordResults();

    expect([exitCode, (await ci.flakes()).length]).toEqual([0, flakes]);
  });

  it("sends both parts of an .xcresult, or the one that it has, and can wait for the worker", async () => {
    const ci = await ciMachine({ ours: SWIFT });
    ci.write({
      "Both.xcresult/tests.json": XCODE_TESTS,
      "Both.xcresult/coverage.json": xccov({ [SOURCE]: [1, 2] }),
      "Red.xcresult/tests.json": XCODE_TESTS,
    });

    const uploading = ci.upload(["Red.xcresult", "--wait"]);
    await vi.waitUntil(() => lastResults(ci.id), 60_000);
    await ci.recordResults();

    expect(await uploading).toEqual({
      exitCode: 0,
      stdout: `Recorded 1 test result (xcresult) for ${ci.head().slice(0, 12)}.\n1 test of Coverloop's ran, and 1 failed.`,
      stderr: expect.stringContaining("xccov cannot read Red.xcresult"),
    });
    expect((await ci.upload(["Both.xcresult"])).stdout).toMatch(/^Sent 1 file .*\nSent 1 test result .* counts once/);
  });

  it("names each report that is cut short, too large or missing, and still sends the others", async () => {
    const ci = await ciMachine();
    const good = junit({ adds: "passed" });
    ci.write({ "cut.xml": good.slice(0, -30), "large.xml": good, "none/a.txt": "", "good.xml": good });
    truncateSync(path.join(ci.folder, "large.xml"), 256 * 2 ** 20 + 1);

    const { exitCode, stderr } = await ci.upload(["cut.xml", "large.xml", "none", "good.xml"]);

    expect(exitCode).toBe(2);
    expect(stderr).toMatch(
      /cut\.xml: .*truncated.*\n.*large\.xml: it is larger than 256 MiB.*\nThe folder none holds no JUnit XML/,
    );
    expect(
      await db().receivedResults.findMany({ where: { repositoryId: ci.id }, orderBy: { id: "asc" } }),
    ).toMatchObject([{ state: "refused" }, { state: "waiting", cases: 1 }]);
  });
});

it("refuses results that name no commit", async () => {
  const ci = await ciMachine();

  const response = await fetch(`${server.url}/api/v1/repositories/${ci.id}/test-results`, {
    method: "POST",
    headers: { authorization: `Bearer ${ci.token}` },
    body: junit({}),
  });

  expect([response.status, (await response.json()).error.message]).toEqual([
    400,
    expect.stringContaining("name the commit"),
  ]);
});

describe("the workflow that init writes", () => {
  /** Runs its steps as GitHub does after a failure. Returns whether each passed. */
  async function runWorkflow(ci, env = {}) {
    await runCommand(init, [ci.folder]);
    const { steps } = parse(readFileSync(path.join(ci.folder, ".github/workflows/coverloop-test-results.yml"), "utf8"))
      .jobs.tests;
    const variables = {
      ...ci.variables,
      RUNNER_TEMP: temporaryFolder(),
      BRANCH: "a&b",
      VARIANT: "tests Linux 0",
      ...env,
    };
    const passed = [];
    for (const step of steps.filter(({ run }) => run)) {
      expect(step.if).toContain("!cancelled()");
      const options = {
        cwd: ci.folder,
        extendEnv: false,
        reject: false,
        env: { FOLDER: step.env?.FOLDER, ...variables },
      };
      passed.push(!(await execa("bash", ["-eo", "pipefail", "-c", step.run], options)).failed);
    }
    return passed;
  }

  it("sends a module's results when its tests fail", async () => {
    const test = 'require("node:test")("adds", () => { throw new Error("no money"); });';
    const config = 'modules: [{path: web, folder: web, commands: {"test": "node --test {tests}"}}]';
    const ci = await ciMachine({
      ours: { [`web/${TEST}`]: test.replace('require("node:test")', "test") },
      files: { ".coverloop.yml": config },
    });
    ci.write({ [`web/${TEST}`]: test });

    expect(await runWorkflow(ci)).toEqual([false, true]);
    await ci.recordResults();

    expect(await ci.failures()).toMatchObject([
      { failedOn: ci.head(), branch: "a&b", variant: "tests Linux 0", message: "no money" },
    ]);
  });

  it("converts an .xcresult, and sends nothing from a run without secrets", async () => {
    const config = "commands:\n  test: mkdir T.xcresult && cp content T.xcresult/tests.json\ntestResults: T.xcresult\n";
    const ci = await ciMachine({ ours: SWIFT, files: { ".coverloop.yml": config, content: XCODE_TESTS } });

    expect(await runWorkflow(ci, { COVERLOOP_TOKEN: "" })).toEqual([true, true]);
    expect(await lastResults(ci.id)).toBeNull();
    await runWorkflow(ci);
    expect(await lastResults(ci.id)).toMatchObject({ format: "xcresult", failed: 1 });
  });
});
