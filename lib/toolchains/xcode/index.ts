import { shellQuote } from "@/lib/workspace/placeholders";
import { SWIFT_LOG } from "../swift/log";
import { loggedCases } from "../swift/logged-cases";
import type { Toolchain } from "../toolchain";
import { detectXcode } from "./detect";
import { projectThatOmits } from "./omitted";
import { isProjectFile } from "./project";
import { registerNewTests } from "./register-change";
import { readEveryCase, readResultBundle } from "./result-bundle";
import { parseXcodeTests } from "./test-nodes";

export const xcode: Toolchain = {
  name: "Xcode",
  detection: { kind: "Xcode", language: "Swift", manifests: [], detect: detectXcode },
  isCalledBy: (command) => /\bxcodebuild\b/.test(command),
  respelled: null,
  commandForCase,
  shuffled: null,
  withoutRetries: (command) => command.replace(/\s-(retry-tests-on-failure|test-iterations \d+)\b/g, ""),
  withMovedClock: null,
  variablePrefix: "TEST_RUNNER_",
  promptAdvice: (command) =>
    command.includes("test-without-building")
      ? "The test command compiles nothing, so run the build command after each edit."
      : undefined,
  withReport: null,
  withCiReport: null,
  declaredReport: (file) =>
    file.endsWith(".xcresult")
      ? { outputs: [file], read: readResultBundle, readEveryCase, logShowsFailures: false }
      : undefined,
  ownFormat: {
    name: "xcresult",
    start: /^\s*\{\s*"(?:devices|testNodes|testPlanConfigurations)"\s*:/,
    parse: (text) => parseXcodeTests(JSON.parse(text)),
  },
  session: null,
  projectFiles: {
    isProjectFile,
    registerNewTests,
    // Its parser takes longer to load than most changes take to check.
    whyNotOnlyRegistered: async (...edit) => (await import("./project-edit")).whyNotOnlyRegistered(...edit),
    projectThatOmits,
  },
  loggedCases,
  log: {
    compileErrors: [
      ...SWIFT_LOG.compileErrors,
      /^\*\* (TEST )?BUILD FAILED \*\*/,
      /Testing cancelled because the build failed/,
    ],
    outages: [
      /Unable to boot (the )?(device|simulator)|Failed to boot|Failed to prepare device/,
      /Timed out waiting .{0,30}simulator|Unable to find a (device|destination) matching|CoreSimulatorService connection/,
    ],
    limits: [],
    testFailures: [...SWIFT_LOG.testFailures, /Failing tests:/],
    progressLines: SWIFT_LOG.progressLines,
    errorLines: [...SWIFT_LOG.errorLines, /Failing tests:/, /^\s*❌/],
  },
};

/**
 * A second `-only-testing` would add to the first, so each suite's is made longer. A case of Swift Testing is named with
 * its brackets, of which xcodebuild may drop one pair. A name that matches nothing is passed over.
 */
function commandForCase(command: string, name: string): string {
  const ofSuites = /\s-only-testing:(?:'[^'/]*'|[\w.-])+\/\w+(?=[\s)]|$)/g;
  if (command.match(ofSuites)?.length !== command.match(/\s-only-testing\b/g)?.length) return command;
  const names = [name, `${name}()`, `${name}()()`];
  return command.replace(ofSuites, (suite) => names.map((each) => `${suite}/${shellQuote(each)}`).join(""));
}
