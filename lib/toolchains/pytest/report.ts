import { shellQuote } from "@/lib/workspace/placeholders";
import { readJUnit } from "../junit";
import type { ReportingCommand } from "../results";

export function withReport(command: string, file: string): ReportingCommand | undefined {
  if (/\s--junit-?xml/.test(command)) return undefined;
  return {
    // Only the older family of the format names each case's file.
    command: `${command} --junitxml=${shellQuote(file)} -o junit_family=xunit1`,
    report: { outputs: [file], read: readJUnit, logShowsFailures: true },
  };
}
