import { readFile } from "node:fs/promises";
import { shellQuote } from "@/lib/workspace/placeholders";
import { callsProgram } from "../npm/runners";
import type { ReportingCommand, TestResults } from "../results";
import { parseAvaTap } from "./tap";

/** AVA's only structured report is TAP, which it prints in place of its log. What the tests print goes to standard error. */
export function withReport(command: string, file: string): ReportingCommand | undefined {
  if (/\s(--tap|-t)\b/.test(command)) return undefined;
  return {
    command: `${command} --tap > ${shellQuote(file)}`,
    report: { outputs: [file], read: readReport, logShowsFailures: false },
  };
}

/** After a failure, the log shows the report. */
export function withCiReport(command: string, file: string): string | undefined {
  if (!callsProgram(command, "ava") || /\s(--tap|-t)\b/.test(command)) return undefined;
  return `${command} --tap > ${file} || { cat ${file}; false; }`;
}

async function readReport(report: string): Promise<TestResults> {
  return parseAvaTap(await readFile(report, "utf8"));
}
