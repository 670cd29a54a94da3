import { shellQuote } from "@/lib/workspace/placeholders";
import { literalPattern } from "../command-line";
import { parseJestJson } from "../npm/jest-json";
import { callsProgram } from "../npm/runners";
import { inPlaceOf, npmToolchain } from "../npm/toolchain";
import type { Toolchain } from "../toolchain";
import { detectJest } from "./detect";
import { withReport } from "./report";

export const jest: Toolchain = npmToolchain({
  name: "Jest",
  detect: detectJest,
  isCalledBy: (command) => callsProgram(command, "jest"),
  commandForCase: (command, name) => `${command} --testNamePattern=${shellQuote(literalPattern(name))}`,
  shuffled: (command, seed) => `${command} --randomize --seed=${seed}`,
  // Jest has no such option, but its report shows a case that was tried again.
  withoutRetries: null,
  withReport,
  session: { command: (commandFor, files) => inPlaceOf("jest", commandFor(files)), isolatesRuns: true },
  // Vitest writes it too.
  ownFormat: {
    name: "jest-json",
    start: /^\s*\{\s*"(?:num[A-Z]\w+|testResults)"\s*:/,
    parse: (text) => parseJestJson(JSON.parse(text)),
  },
  log: { testFailures: [/\bFAIL\s+\S+\.\w+/], progressLines: [/\bPASS\b/, /^\s*✓/], errorLines: [/^\s*●/] },
});
