import { trippedIn } from "@/lib/languages/faults/tripwires";
import { casesInLog, findOutageSign, showsCompileError, showsLimit } from "@/lib/toolchains/logs";
import { type CaseResult, failedCases, failureMessages } from "@/lib/toolchains/results";
import type { RunResult } from "@/lib/toolchains/test-runner";
import type { CommandResult } from "@/lib/workspace/commands";
import { couldNotStart } from "@/lib/workspace/process";

const KILLED_BY_THE_SYSTEM = 137;
/** Any failure's stack may pass through the function that keeps a runner's time limit, such as `runWithTimeout`. */
const STACK_FRAME = /^[ \t]*(at|❯) .*/gm;
const SLEEPS = /\b(u?sleep|delay|setTimeout|asyncAfter)\s*\(/i;

/** Once a case has failed, only the report counts: the log also holds whatever the tests themselves print. */
function whatWentWrong({ tests, output }: RunResult): string {
  return failedCases(tests).some(({ message }) => message) ? failureMessages(tests) : output;
}

/** A case can fail on a compiler's error too, if it imports the source while it runs. */
export function didNotCompile({ name, passed, output, tests }: RunResult): boolean {
  if (passed) return false;
  return name === "build" || showsCompileError(failedCases(tests).length > 0 ? failureMessages(tests) : output);
}

/** The ids of the cases whose tripwires fired. The log is read if the report names none, as SwiftPM's for XCTest. */
export function trippedCases({ tests, output }: RunResult): Set<number> {
  const reported = trippedIn(failureMessages(tests));
  return reported.size > 0 ? reported : trippedIn(output);
}

/** Undefined if the run does not name its cases. Some runners' logs say more about them than their reports do. */
export function casesOf({ tests, output }: RunResult): CaseResult[] | undefined {
  const logged = casesInLog(output);
  return logged.length > 0 ? logged : tests?.cases;
}

/** The messages of the cases that failed, or the whole log if the run names none. */
export function failureText(result: RunResult): string {
  const messages = casesOf(result)?.flatMap((each) => (each.status === "failed" ? each.message : [])) ?? [];
  return messages.some(Boolean) ? [...messages, ...(result.tests?.errors ?? [])].join("\n") : result.output;
}

/** Whether a busy machine could have failed this run. A test that sleeps may check too soon, and then fails in any way. */
export function mayBeLoad(result: RunResult, code: string[]): boolean {
  if (result.timedOut || wasKilled(result)) return true;
  if (result.passed || didNotCompile(result)) return false;
  return showsLimit(failureText(result).replace(STACK_FRAME, "")) || code.some((text) => SLEEPS.test(text));
}

/** Most runners succeed when their filter matches nothing. */
export function ranNothing({ passed, tests }: RunResult): boolean {
  return passed && tests?.ran === 0;
}

/** Whether a signal that was not ours stopped it, as after a crash or when the machine is out of memory. */
export function wasKilled({ exitCode, timedOut }: CommandResult): boolean {
  return !timedOut && (exitCode === null || exitCode === KILLED_BY_THE_SYSTEM);
}

/** Whether the machine failed. Words that also stand in the code, as in a test of error handling, do not count. */
export function isOutage(result: RunResult, code: string[]): boolean {
  if (result.passed) return false;
  const sign = findOutageSign(whatWentWrong(result))?.toLowerCase();
  return couldNotStart(result) || (sign !== undefined && !code.some((text) => text.toLowerCase().includes(sign)));
}
