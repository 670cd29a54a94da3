import { shellQuote } from "@/lib/workspace/placeholders";
import { literalPattern } from "../command-line";
import { npmToolchain, sessionProgram } from "../npm/toolchain";
import type { Toolchain } from "../toolchain";
import { callsNodeTest, withOptions, withoutTestOption } from "./command";
import { detectNodeTest } from "./detect";
import { withCiReport, withReport } from "./report";

export const nodeTest: Toolchain = npmToolchain({
  name: "node:test",
  detect: detectNodeTest,
  isCalledBy: callsNodeTest,
  commandForCase: (command, name) => withOptions(command, `--test-name-pattern=${shellQuote(literalPattern(name))}`),
  shuffled: null,
  withoutRetries: null,
  withReport,
  withCiReport,
  // Node.js runs the session's program with the command's own options, and hands them on to each test file.
  session: {
    command: (commandFor) => withoutTestOption(commandFor([sessionProgram("node-test")])),
    isolatesRuns: true,
  },
  log: { testFailures: [/^\s*not ok \d/], progressLines: [/^\s*(ok \d|✔)/], errorLines: [/^\s*(not ok|✖)/] },
});
