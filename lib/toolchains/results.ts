import { stripVTControlCharacters } from "node:util";
import type { Sandbox } from "@/lib/workspace/sandbox";

export type CaseResult = {
  /** From the root of the workspace. The reports of Gradle, SwiftPM and Xcode name no files. */
  file?: string;
  /** With the names of its suites in front, as the runner joins them. */
  name: string;
  /** Set if it passed, but not at every attempt: why it failed, or an empty text if the report does not say. */
  retriedAfter?: string;
  durationMs?: number;
  /** In JUnit XML, the number of the outermost suite that lists it. Most runners write one for each file. */
  group?: number;
} & ({ status: "passed" | "skipped" } | { status: "failed"; message: string });

export type CaseName = Pick<CaseResult, "file" | "name">;

export function caseKey({ file = "", name }: CaseName): string {
  return `${file}\n${name}`;
}

export type FailedCase = Extract<CaseResult, { status: "failed" }>;

/** What a runner's own report says about one run. */
export interface TestResults {
  /** How many cases ran. Skipped ones do not count. */
  ran: number;
  /** Xcode's summary names only the cases that failed. Every other report names them all. */
  cases: CaseResult[];
  /** The failures that belong to no case, such as that of a test file which cannot be loaded. */
  errors: string[];
}

/** Where a runner's structured report lands, and how to read it. */
export interface Report {
  /** The files or folders that a run may write, from the folder in which the command runs. */
  outputs: string[];
  /** Reads one of them, by the path at which the worker finds it. Throws if it is incomplete. */
  read(path: string, sandbox: Sandbox): Promise<TestResults>;
  /** Takes the place of `read` where that names only the cases that failed, and the caller needs them all. */
  readEveryCase?: Report["read"];
  /** Whether the runner's log says why each case failed. If not, the report's messages are added to it. */
  logShowsFailures: boolean;
}

export interface ReportingCommand {
  command: string;
  report: Report;
}

/** Why a report cannot be read. The message ends the sentence "Cannot read the test results: …". */
export class UnreadableResults extends Error {
  constructor(
    cause: string,
    readonly fix = "Send the report as the test runner wrote it.",
    readonly isTooLarge = false,
  ) {
    super(cause);
  }

  static truncated(where: string): UnreadableResults {
    const fix = "Let the runner finish writing it, and send the whole file.";
    return new UnreadableResults(`it is truncated: it ends ${where}`, fix);
  }

  static tooLarge(cause: string): UnreadableResults {
    return new UnreadableResults(cause, "Send it in parts, such as one for each shard: they merge.", true);
  }

  static tooMany(limit: number): UnreadableResults {
    return UnreadableResults.tooLarge(`it holds more than ${limit.toLocaleString("en-US")} results`);
  }
}

export function resultsOf(cases: CaseResult[], errors: string[] = []): TestResults {
  return { ran: cases.filter(({ status }) => status !== "skipped").length, cases, errors };
}

export function joinResults(parts: TestResults[]): TestResults {
  return {
    ran: parts.reduce((sum, { ran }) => sum + ran, 0),
    cases: parts.flatMap(({ cases }) => cases),
    errors: parts.flatMap(({ errors }) => errors),
  };
}

export function failedCases(results: TestResults | undefined): FailedCase[] {
  return results?.cases.filter((result) => result.status === "failed") ?? [];
}

/** Some runners leave their colours in the messages of a report. */
export function failedCase(which: Omit<CaseResult, "status">, messages: string[]): FailedCase {
  return { ...which, status: "failed", message: stripVTControlCharacters(messages.join("\n")) };
}

/** All that a report says went wrong, as one text. It is empty if there is no report. */
export function failureMessages(results: TestResults | undefined): string {
  return [...failedCases(results).map(({ message }) => message), ...(results?.errors ?? [])].join("\n");
}
