import { readFile } from "node:fs/promises";
import { z } from "zod";
import { packagePath } from "@/lib/platform/paths";
import { shellQuote } from "@/lib/workspace/placeholders";
import { isSingleCall } from "../command-line";
import { failedCase, resultsOf, type TestResults } from "../results";
import type { Toolchain } from "../toolchain";
import { withCiReport } from "./ci-report";
import { unittestDetection } from "./detect";

const CALL = /^((uv|poetry) run )?(\S*\/)?python[\d.]* -m unittest(\s|$)/;

/** What runners/python/coverloop_unittest.py writes. */
const Written = z.object({
  cases: z.array(
    z.object({
      file: z.string().optional(),
      name: z.string(),
      status: z.enum(["passed", "failed", "skipped"]),
      message: z.string(),
      durationMs: z.number().optional(),
    }),
  ),
  errors: z.array(z.string()),
});

export const unittest: Toolchain = {
  name: "unittest",
  detection: unittestDetection,
  isCalledBy: (command) => isSingleCall(command, CALL),
  respelled: null,
  commandForCase: (command, name) => `${command} -k ${shellQuote(name)}`,
  shuffled: (command, seed) => withOwnOption(command, `--coverloop-shuffle=${seed}`),
  withoutRetries: null,
  withMovedClock: null,
  variablePrefix: null,
  promptAdvice: () => "pytest is not installed. Write each test as a method of a `unittest.TestCase`.",
  withReport: (command, file) => ({
    command: withOwnOption(command, `--coverloop-report=${shellQuote(file)}`),
    report: { outputs: [file], read: readReport, logShowsFailures: true },
  }),
  withCiReport,
  declaredReport: null,
  ownFormat: null,
  session: {
    command: (commandFor, files) => startedBy("coverloop_unittest_session.py", commandFor(files)),
    isolatesRuns: true,
  },
  projectFiles: null,
  loggedCases: null,
  log: {
    compileErrors: [],
    outages: [],
    limits: [],
    testFailures: [/^FAILED \((failures|errors)=\d+/],
    progressLines: [/ \.\.\. ok$/],
    errorLines: [/^(FAIL|ERROR): \w+ \(/],
  },
};

/** unittest writes no report and cannot shuffle, so a program of ours that can do both starts it. */
function withOwnOption(command: string, option: string): string {
  return `${startedBy("coverloop_unittest.py", command)} ${option}`;
}

function startedBy(program: string, command: string): string {
  return command.replace("-m unittest", () => shellQuote(packagePath("runners", "python", program)));
}

async function readReport(report: string): Promise<TestResults> {
  const { cases, errors } = Written.parse(JSON.parse(await readFile(report, "utf8")));
  return resultsOf(
    cases.map(({ status, message, ...which }) =>
      status === "failed" ? failedCase(which, [message]) : { ...which, status },
    ),
    errors,
  );
}
