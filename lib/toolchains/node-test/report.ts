import { readFile } from "node:fs/promises";
import { z } from "zod";
import { packagePath } from "@/lib/platform/paths";
import { shellQuote } from "@/lib/workspace/placeholders";
import { failedCase, type ReportingCommand, resultsOf, type TestResults } from "../results";
import { withOptions } from "./command";
import { withLiteralPaths } from "./literal-paths";

/** What runners/node-test-reporter.mjs writes for each result. */
const Line = z.object({
  file: z.string().optional(),
  name: z.string(),
  isCase: z.boolean(),
  status: z.enum(["passed", "failed", "skipped"]),
  message: z.string(),
  durationMs: z.number().optional(),
});

export function withReport(command: string, file: string): ReportingCommand | undefined {
  if (command.includes("--test-reporter")) return undefined;
  const reporter = shellQuote(packagePath("runners", "node-test-reporter.mjs"));
  const options = [
    "--test-reporter=tap --test-reporter-destination=stdout",
    `--test-reporter=${reporter} --test-reporter-destination=${shellQuote(file)}`,
  ];
  return {
    command: withOptions(withLiteralPaths(command), options.join(" ")),
    report: { outputs: [file], read: readReport, logShowsFailures: true },
  };
}

/** With several reporters, each needs a destination. So a command with a reporter that has none is left alone. */
export function withCiReport(command: string, file: string): string | undefined {
  const count = (option: RegExp): number => command.match(option)?.length ?? 0;
  const reporters = count(/--test-reporter[= ]/g);
  if (count(/\s--test(\s|$)/g) !== 1 || reporters !== count(/--test-reporter-destination/g)) return undefined;
  const log = /--test-reporter-destination[= ]stdout/.test(command)
    ? ""
    : "--test-reporter=spec --test-reporter-destination=stdout ";
  return withOptions(command, `${log}--test-reporter=junit --test-reporter-destination=${file}`);
}

async function readReport(report: string): Promise<TestResults> {
  const texts = (await readFile(report, "utf8")).trimEnd().split("\n");
  if (texts.pop() !== "end") throw new Error("The run ended before its report did.");
  const lines = texts.map((text) => Line.parse(JSON.parse(text)));
  return resultsOf(
    lines
      .filter(({ isCase }) => isCase)
      .map(({ file, name, status, message, durationMs }) =>
        status === "failed" ? failedCase({ file, name }, [message]) : { file, name, status, durationMs },
      ),
    lines
      .filter(({ isCase, status }) => !isCase && status === "failed")
      .map(({ name, message }) => `${name}: ${message}`),
  );
}
