import { shellQuote } from "@/lib/workspace/placeholders";
import { literalPattern } from "../command-line";
import { callsProgram } from "../npm/runners";
import { inPlaceOf, npmToolchain } from "../npm/toolchain";
import type { Toolchain } from "../toolchain";
import { detectVitest } from "./detect";
import { withReport } from "./report";

export const vitest: Toolchain = npmToolchain({
  name: "Vitest",
  detect: detectVitest,
  isCalledBy: (command) => callsProgram(command, "vitest"),
  commandForCase: (command, name) => `${command} --testNamePattern=${shellQuote(literalPattern(name))}`,
  shuffled: (command, seed) => `${command} --sequence.shuffle.tests --sequence.seed=${seed}`,
  withoutRetries: (command) => `${command.replace(/\s--retry[= ]\d+/, "")} --retry=0`,
  withReport,
  session: { command: (commandFor, files) => inPlaceOf("vitest", commandFor(files)), isolatesRuns: false },
  log: {
    // This is all that its report says of a timeout.
    limits: [/STACK_TRACE_ERROR/],
    compileErrors: [/\bTypeCheckError: /],
    testFailures: [/\bFAIL\s+\S+\.\w+/],
    progressLines: [/^\s*✓/],
    errorLines: [/^\s*×/],
  },
});
