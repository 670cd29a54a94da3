import { writeFileSync } from "node:fs";
import path from "node:path";
import { expect, it } from "vitest";
import { temporaryFolder } from "@/tests/support/folders";
import { toolchainOf } from "./index";

const withReport = (command, file = "/work/report") => toolchainOf(command).withReport(command, file);

function read(command, text) {
  const file = path.join(temporaryFolder(), "report");
  writeFileSync(file, text);
  return withReport(command, file).report.read(file);
}

it.each([
  "npx vitest run --reporter=dot",
  "npx jest --json",
  "node --test --test-reporter=dot",
  "npx mocha -R dot",
  "pytest --junit-xml=own.xml",
  "./gradlew check",
])("leaves %j as it is", (command) => {
  expect(withReport(command)).toBeUndefined();
});

it.each([
  ["gradle test --tests=CartTest", "build/test-results/test"],
  ["./gradlew cleanJvmTest jvmTest --tests CartTest", "build/test-results/jvmTest"],
  ["./gradlew :core:model:testDebugUnitTest", "core/model/build/test-results/testDebugUnitTest"],
])("finds the report of %j", (command, folder) => {
  expect(withReport(command)).toMatchObject({ command, report: { outputs: [folder] } });
});

it("does not take a file that pytest cannot import for a failed case", async () => {
  const xml = `<testsuite>
    <testcase classname="" name="test_b"><error message="collection failure">ImportError</error></testcase>
    <testcase classname="test_a" name="test_waits"><skipped message="later"/></testcase>
    <testcase classname="test_a" name="test_pays"><failure message="assert 1 == 2"/></testcase>
  </testsuite>`;

  expect(await read("pytest", xml)).toMatchObject({
    ran: 1,
    cases: [
      { name: "test_a.test_waits", status: "skipped" },
      { name: "test_a.test_pays", status: "failed", message: "assert 1 == 2" },
    ],
    errors: ["test_b: collection failure"],
  });
});

it("gives the values that a failed case of Mocha's compared", async () => {
  const err = { message: "differs", stack: "Error: differs", expected: "2", actual: "1" };
  const json = JSON.stringify({ passes: [{ fullTitle: "adds" }], pending: [], failures: [{ fullTitle: "pays", err }] });

  expect((await read("npx mocha", json)).cases).toEqual([
    { name: "adds", status: "passed" },
    { name: "pays", status: "failed", message: "Error: differs\nExpected: 2\nActual: 1" },
  ]);
});

it("refuses a report that node:test did not finish", async () => {
  const line = JSON.stringify({ name: "adds", isCase: true, status: "passed", message: "" });

  await expect(read("node --test", `${line}\n`)).rejects.toThrow("ended before");
});
