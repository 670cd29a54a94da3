import { readFile } from "node:fs/promises";
import { stripVTControlCharacters } from "node:util";
import { z } from "zod";
import { type CaseResult, failedCase, resultsOf, type TestResults } from "../results";

const Case = z.object({
  fullName: z.string(),
  status: z.string(),
  failureMessages: z.array(z.string()).nullish(),
  invocations: z.number().nullish(),
  duration: z.number().nullish(),
});
const TestFile = z.object({
  name: z.string(),
  status: z.string(),
  message: z.string(),
  assertionResults: z.array(Case),
});
const JestJson = z.object({ testResults: z.array(TestFile) });

export async function readJestJson(file: string): Promise<TestResults> {
  return parseJestJson(JSON.parse(await readFile(file, "utf8")));
}

/** Reads the report of `jest --json`. Vitest's JSON reporter writes the same format. */
export function parseJestJson(json: unknown): TestResults {
  const { testResults: files } = JestJson.parse(json);
  const failedOutsideCases = files.filter(
    ({ status, assertionResults }) => status === "failed" && assertionResults.every((each) => each.status !== "failed"),
  );
  return resultsOf(
    files.flatMap(({ name, assertionResults }) => assertionResults.map((each) => toCaseResult(name, each))),
    failedOutsideCases.map(({ message }) => stripVTControlCharacters(message)),
  );
}

function toCaseResult(
  file: string,
  { fullName: name, status, failureMessages, invocations, duration }: z.infer<typeof Case>,
): CaseResult {
  const which = { file, name, durationMs: duration ?? undefined };
  if (status === "failed") return failedCase(which, failureMessages ?? []);
  if (status !== "passed") return { ...which, status: "skipped" };
  // Jest counts the attempts. Vitest keeps the errors of those that failed.
  const wasRetried = (invocations ?? 1) > 1 || Boolean(failureMessages?.length);
  return { ...which, status, retriedAfter: wasRetried ? (failureMessages?.[0] ?? "") : undefined };
}
