import { anyOf } from "@/lib/languages/patterns";
import { TOOLCHAINS } from "./index";
import type { CaseResult } from "./results";
import type { LogPatterns } from "./toolchain";

// A CI job or a script such as `make test` can call any runner, so a log is read with every toolchain's patterns.

function patternOf(part: keyof LogPatterns, flags = ""): RegExp {
  return new RegExp(anyOf(...TOOLCHAINS.flatMap(({ log }) => log[part])), flags);
}

const COMPILE_ERROR = patternOf("compileErrors", "m");
const OUTAGE = patternOf("outages", "i");
const LIMIT = patternOf("limits", "i");
const TEST_FAILURE = patternOf("testFailures", "m");
const PROGRESS_LINE = patternOf("progressLines");
const ERROR_LINE = patternOf("errorLines");

export function showsCompileError(log: string): boolean {
  return COMPILE_ERROR.test(log);
}

/** The first words in the log which say that the machine failed. */
export function findOutageSign(log: string): string | undefined {
  return log.match(OUTAGE)?.[0];
}

export function showsLimit(log: string): boolean {
  return LIMIT.test(log);
}

export function casesInLog(log: string): CaseResult[] {
  return [...new Set(TOOLCHAINS.map(({ loggedCases }) => loggedCases))].flatMap((read) => read?.(log) ?? []);
}

export function showsTestFailure(log: string): boolean {
  return TEST_FAILURE.test(log);
}

export function isProgressLine(line: string): boolean {
  return PROGRESS_LINE.test(line);
}

export function isErrorLine(line: string): boolean {
  return ERROR_LINE.test(line);
}
