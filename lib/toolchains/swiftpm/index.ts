import { shellQuote } from "@/lib/workspace/placeholders";
import { isSingleCall, literalPattern } from "../command-line";
import { readJUnit } from "../junit";
import type { Report } from "../results";
import { SWIFT_LOG } from "../swift/log";
import { loggedCases } from "../swift/logged-cases";
import type { Toolchain } from "../toolchain";
import { detectSwiftPackage } from "./detect";

export const swiftpm: Toolchain = {
  name: "SwiftPM",
  detection: { kind: "SwiftPM", language: "Swift", manifests: [], detect: detectSwiftPackage },
  isCalledBy: (command) => /\bswift test\b/.test(command),
  // Swift Testing 6.0 ignores a filter that is joined on with `=`, and only that form can hold `{suites}`.
  respelled: (command) => command.replace(/(\s--(?:filter|skip))=/g, "$1 "),
  commandForCase,
  shuffled: null,
  withoutRetries: null,
  withMovedClock: null,
  variablePrefix: null,
  promptAdvice: (command) =>
    command.includes("--skip-build")
      ? "The test command compiles nothing, so run the build command after each edit."
      : undefined,
  withReport: null,
  withCiReport: null,
  declaredReport,
  ownFormat: null,
  session: null,
  projectFiles: null,
  log: SWIFT_LOG,
  loggedCases,
};

/**
 * A filter is a regular expression for names such as `Module.Suite/testAdds` and `Module.Suite/adds()`. A second filter
 * would add to the first, so each one is made longer.
 */
function commandForCase(command: string, name: string): string {
  const ending = `/${literalPattern(name)}\\b`;
  const filters = command.match(/\s--filter\b/g) ?? [];
  if (filters.length === 0)
    return isSingleCall(command, /^swift test\b/) ? `${command.trim()} --filter ${shellQuote(ending)}` : command;
  const ofSuites = /\s--filter[= ]([\w.]+)(?=[\s)]|$)/g;
  if (command.match(ofSuites)?.length !== filters.length) return command;
  return command.replace(ofSuites, (_, suite) => ` --filter ${shellQuote(`${suite}.*${ending}`)}`);
}

/** SwiftPM writes XCTest's results to the file that it is given, and Swift Testing's to a second one beside it. */
function declaredReport(file: string, testFiles: string[]): Report | undefined {
  if (!file.endsWith(".xml") || !testFiles.some((test) => test.endsWith(".swift"))) return undefined;
  return { outputs: [file, file.replace(/\.xml$/, "-swift-testing.xml")], read: readJUnit, logShowsFailures: false };
}
