import { shellQuote } from "@/lib/workspace/placeholders";
import { isSingleCall } from "../command-line";
import type { Toolchain } from "../toolchain";
import { pytestDetection } from "./detect";
import { withPlugin } from "./plugins";
import { withReport } from "./report";

const CALL = /^((uv|poetry) run )?(\S*\/)?(python[\d.]* -m )?pytest(\s|$)/;
const MYPY_ERROR = /\.py:\d+(:\d+)?: error: .*\[[a-z-]+\]$/;
const PYRIGHT_ERROR = /\.py:\d+:\d+ - error: /;

export const pytest: Toolchain = {
  name: "pytest",
  detection: pytestDetection,
  isCalledBy: (command) => isSingleCall(command, CALL),
  respelled: null,
  commandForCase: (command, name) => `${command} -k ${shellQuote(name)}`,
  shuffled: (command, seed) => `${withPlugin(command, "coverloop_runs")} --coverloop-shuffle=${seed}`,
  withoutRetries: (command) => withPlugin(command, "coverloop_runs"),
  withMovedClock: (command) => withPlugin(command, "coverloop_clock"),
  variablePrefix: null,
  promptAdvice: null,
  withReport,
  withCiReport: null,
  declaredReport: null,
  ownFormat: null,
  session: {
    // Nobody reads a session's failures, and pytest takes longer to explain an assertion than to run most cases.
    command: (commandFor, files) =>
      `${withPlugin(withPlugin(commandFor(files), "coverloop_runs"), "coverloop_session")} --assert=plain`,
    isolatesRuns: true,
  },
  projectFiles: null,
  loggedCases: null,
  log: {
    compileErrors: [MYPY_ERROR, PYRIGHT_ERROR],
    outages: [],
    limits: [],
    testFailures: [/\bFAILED\s+\S+\.\w+/],
    progressLines: [/\bPASSED\b/],
    errorLines: [],
  },
};
