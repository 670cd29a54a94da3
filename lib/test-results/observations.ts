import { createHash } from "node:crypto";
import { groupBy } from "@/lib/languages/code/code";
import type { CasePlace } from "@/lib/languages/printed-cases";
import { secretMasker } from "@/lib/platform/mask";
import { shortened, storable } from "@/lib/platform/text";
import { findOutageSign } from "@/lib/toolchains/logs";
import type { CaseName, CaseResult } from "@/lib/toolchains/results";
import { CaseMatcher, hasTitle, type Match } from "./case-matcher";

/** What one report says about one of our cases, or about one row of it. */
export interface Observation {
  caseId: number;
  /** Tells the rows of a parameterised case apart. It is 0 for a case that has one name. */
  row: number;
  status: "passed" | "failed" | "flaky";
  durationMs?: number;
  /** Unless it passed: why not, and how the runner named it. */
  failure?: CaseName & { message: string };
}

export interface Observed {
  observations: Observation[];
  /** How many of our cases could not be told from another test. */
  ambiguous: number;
}

type OurCase = CasePlace & { id: number };
type Matched = Match<OurCase> & { result: CaseResult };
type Status = Observation["status"] | "ambiguous";

const MAX_MESSAGE_LENGTH = 1000;
/** A table may have thousands of rows, and a few that fail say enough. */
const MAX_FAILED_ROWS = 5;

/** Keeps what the results say about these cases, and nothing about any other test. */
export function observe(results: CaseResult[], cases: OurCase[], folder?: string): Observed {
  const matcher = new CaseMatcher(cases, folder);
  const ambiguous = new Set<OurCase>();
  const matched = results.flatMap((result): Matched[] => {
    const matches = result.status === "skipped" ? [] : matcher.match(result);
    if (matches.length > 1) for (const { testCase } of matches) ambiguous.add(testCase);
    return matches.map((match) => ({ ...match, result }));
  });

  const observations = [...groupBy(matched, ({ testCase }) => testCase)].flatMap(([testCase, all]) => {
    const ofCase = ambiguous.has(testCase) ? undefined : observeCase(testCase, all);
    if (!ofCase) ambiguous.add(testCase);
    return ofCase ?? [];
  });
  return { observations, ambiguous: ambiguous.size };
}

/** Undefined if the results may be those of several tests. */
function observeCase(testCase: OurCase, all: Matched[]): Observation[] | undefined {
  const rank = all.reduce((best, match) => Math.max(best, match.rank), 0);
  const matches = all.filter((match) => match.rank === rank);
  if (new Set(matches.map(({ result, qualifier }) => `${result.file}\n${qualifier}`)).size > 1) return undefined;

  const rows: Observation[] = [];
  let failedRows = 0;
  for (const [name, ofRow] of groupBy(matches, ({ result }) => result.name)) {
    const results = ofRow.map(({ result }) => result);
    const status = statusOf(results, hasTitle(testCase));
    if (status === "ambiguous") return undefined;
    const row = ofRow.some(({ isRow, isLoose }) => isRow || isLoose) ? hashOf(testCase.id, name) : 0;
    const which = { caseId: testCase.id, row, status };
    if (status === "passed") rows.push({ ...which, durationMs: durationOf(results) });
    else if (++failedRows <= MAX_FAILED_ROWS) rows.push({ ...which, failure: failureOf(results) });
  }
  // The machine failed, so the run says nothing about the test.
  return rows.some(({ failure }) => findOutageSign(failure?.message ?? "")) ? [] : rows;
}

/** Results of one name in separate suites are separate runs, such as Gradle's for debug and for release. */
function statusOf(results: CaseResult[], isTitle: boolean): Status {
  const runs = [...groupBy(results, ({ group }) => group).values()];
  // jest-junit names no files, so these are cases of one title in two files.
  if (isTitle && runs.length > 1 && !results[0]?.file) return "ambiguous";
  const statuses = runs.map((attempts) => statusOfAttempts(attempts, isTitle));
  return (["ambiguous", "failed", "flaky"] as const).find((status) => statuses.includes(status)) ?? "passed";
}

function statusOfAttempts(attempts: CaseResult[], isTitle: boolean): Status {
  const passes = attempts.filter(({ status }) => status === "passed").length;
  if (passes === 0) return "failed";
  if (passes === attempts.length)
    return attempts.some(({ retriedAfter }) => retriedAfter !== undefined) ? "flaky" : "passed";
  if (!isTitle) return "flaky";
  // A table's rows may share one title. Where only the last passed, they cannot be told from retries.
  return passes === 1 && attempts.at(-1)?.status === "passed" ? "ambiguous" : "failed";
}

function durationOf(results: CaseResult[]): number | undefined {
  const known = results.flatMap(({ durationMs }) =>
    Number.isFinite(durationMs) ? [Math.max(0, durationMs ?? 0)] : [],
  );
  return known.length > 0 ? known.reduce((sum, each) => sum + each) : undefined;
}

function failureOf(results: CaseResult[]): Observation["failure"] {
  const messages = results.flatMap((each) => (each.status === "failed" ? each.message : (each.retriedAfter ?? [])));
  const [{ file, name } = { name: "", file: undefined }] = results;
  // Cut first, since masking is slow, but not so short that half a token is left.
  const masked = secretMasker({})((messages[0] ?? "").slice(0, 4 * MAX_MESSAGE_LENGTH));
  return { file: file?.slice(-1000), name, message: storable(shortened(masked.trim(), MAX_MESSAGE_LENGTH)) };
}

function hashOf(caseId: number, name: string): number {
  return createHash("sha1").update(`${caseId} ${name}`).digest().readInt32BE() || 1;
}
