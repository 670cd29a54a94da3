import { readFile } from "node:fs/promises";
import { z } from "zod";
import { shellQuote } from "@/lib/workspace/placeholders";
import { isSingleCall } from "../command-line";
import { type CaseResult, failedCase, type ReportingCommand, resultsOf, type TestResults } from "../results";

const Case = z.object({
  file: z.string().optional(),
  fullTitle: z.string(),
  duration: z.number().optional(),
  currentRetry: z.number().optional(),
});
const Thrown = z.object({
  stack: z.string().catch(""),
  message: z.string().catch(""),
  actual: z.unknown().optional(),
  expected: z.unknown().optional(),
});
const MochaJson = z.object({
  passes: z.array(Case),
  pending: z.array(Case),
  failures: z.array(Case.extend({ err: Thrown })),
});

/** Mocha takes only one reporter, so with this one its log says nothing about the cases. */
export function withReport(command: string, file: string): ReportingCommand | undefined {
  if (/\s(--reporter|-[RO])/.test(command)) return undefined;
  // Mocha splits a reporter's options at these.
  if (/[,=]/.test(file)) return undefined;
  return {
    command: `${command} --reporter=json --reporter-option=${shellQuote(`output=${file}`)}`,
    report: { outputs: [file], read: readReport, logShowsFailures: false },
  };
}

/** The reporter prints nothing, so after a failure the log shows the report's failures. */
export function withCiReport(command: string, file: string): string | undefined {
  if (!isSingleCall(command, /(^|[\s/])(ts-)?mocha(\s|$)/) || /mocha.*\s(--reporter|-[RO])/.test(command))
    return undefined;
  return `${command} --reporter=xunit --reporter-option=output=${file} || { grep -A 10 '<failure' ${file}; false; }`;
}

async function readReport(report: string): Promise<TestResults> {
  const { passes, pending, failures } = MochaJson.parse(JSON.parse(await readFile(report, "utf8")));
  return resultsOf([
    ...passes.map(
      ({ file, fullTitle, duration, currentRetry }): CaseResult => ({
        file,
        name: fullTitle,
        status: "passed",
        durationMs: duration,
        retriedAfter: currentRetry ? "" : undefined,
      }),
    ),
    ...pending.map(({ file, fullTitle }): CaseResult => ({ file, name: fullTitle, status: "skipped" })),
    ...failures.map(({ file, fullTitle, err }) => failedCase({ file, name: fullTitle }, describeThrown(err))),
  ]);
}

/** Chai shortens the values in its messages, and leaves it to the reporter to show them in full. */
function describeThrown({ stack, message, actual, expected }: z.infer<typeof Thrown>): string[] {
  const values =
    typeof actual === "string" && typeof expected === "string" ? [`Expected: ${expected}`, `Actual: ${actual}`] : [];
  return [stack.includes(message) ? stack : `${message}\n${stack}`, ...values];
}
