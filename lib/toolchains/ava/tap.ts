import { type CaseResult, failedCase, resultsOf, type TestResults, UnreadableResults } from "../results";

const RESULT = /^(not )?ok \d+ - (.*?)( # (?:SKIP|TODO))?\n((?: {2}.*\n|\n(?= ))*)/gm;
const PLAN = /^1\.\.\d+$/m;

/** TAP names no files. With several, AVA puts a part of each one's path in front of its cases' names. */
export function parseAvaTap(text: string): TestResults {
  if (!PLAN.test(text)) throw UnreadableResults.truncated("before the count of its tests");
  const cases: CaseResult[] = [];
  const errors: string[] = [];
  for (const [, isFailed, name = "", isSkipped, details = ""] of text.matchAll(RESULT)) {
    if (isSkipped || !isFailed) cases.push({ name, status: isSkipped ? "skipped" : "passed" });
    // AVA wraps whatever fails a case in an AssertionError. Anything else is about a whole file.
    else if (/^ {4}name: AssertionError$/m.test(details)) cases.push(failedCase({ name }, [messageIn(details)]));
    else errors.push(name);
  }
  return resultsOf(cases, errors);
}

function messageIn(details: string): string {
  return details
    .replace(/^ {2}(---|\.\.\.)\n|^ {4}name: .*\n/gm, "")
    .replace(/^ {4}/gm, "")
    .trimEnd();
}
