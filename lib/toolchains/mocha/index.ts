import { shellQuote } from "@/lib/workspace/placeholders";
import { callsProgram } from "../npm/runners";
import { npmToolchain, sessionProgram } from "../npm/toolchain";
import type { Toolchain } from "../toolchain";
import { detectMocha } from "./detect";
import { withCiReport, withReport } from "./report";

export const mocha: Toolchain = npmToolchain({
  name: "Mocha",
  detect: detectMocha,
  isCalledBy: (command) => callsProgram(command, "(ts-)?mocha"),
  commandForCase: (command, name) => `${command} --fgrep=${shellQuote(name)}`,
  shuffled: null,
  withoutRetries: (command) => `${command.replace(/\s--retries[= ]\d+/, "")} --retries=0`,
  promptAdvice: () => "Mocha has no assertions of its own. Use the library that the repository's other tests use.",
  withReport,
  withCiReport,
  session: { command: (commandFor, files) => withSession(commandFor(files)), isolatesRuns: false },
  log: { testFailures: [/^ +\d+ failing$/], progressLines: [/^\s*[✓✔]/], errorLines: [/^ +\d+ failing$/] },
});

/** The session has to be the first module that Mocha loads, to see what the others do. */
function withSession(command: string): string {
  return command.replace(
    /(?<=^|[\s/])(ts-)?mocha(?=\s|$)/,
    (call) => `${call} --require ${shellQuote(sessionProgram("mocha"))}`,
  );
}
