import { fullName } from "@/lib/languages/test-source";
import { joinSql, queryRows, sql } from "@/lib/platform/sql";
import { toCsv } from "../exports";
import type { RangeQuery } from "../range";
import type { NamedCase } from "./cases";
import { caseFailuresIn, FailureOutcome } from "./failures";
import { listFlakes } from "./flakes";
import { mergedTestRows } from "./merged-tests";

const CASE_COLUMNS = ["path", "case", "pullRequest"];

const FAILURE_COLUMNS = [
  ...["outcome", "failedOn", "failedAt", "failedBy", "failedSubject", "branch"],
  ...["passedOn", "passedAt", "passedBy", "passedSubject", "changedFiles", ...CASE_COLUMNS, "variant", "message"],
];

/** One row for each case and failure, oldest first. */
export async function failuresCsv(repositoryId: string, range: RangeQuery): Promise<string> {
  const ofEachOutcome = FailureOutcome.options.map((outcome) => caseFailuresIn(repositoryId, outcome, range));
  const rows = await queryRows<(NamedCase & { changedFiles: string[] })[]>(
    sql`${joinSql(ofEachOutcome, " union all ")} order by "failedAt", "failedOn", "caseId"`,
  );
  return toCsv(
    FAILURE_COLUMNS,
    rows.map((row) => ({ ...row, case: fullName(row), changedFiles: row.changedFiles.join("\n") })),
  );
}

export async function flakesCsv(repositoryId: string, range: RangeQuery): Promise<string> {
  const { items } = await listFlakes(repositoryId, range);
  return toCsv(
    [...CASE_COLUMNS, "commit", "seenAt", "endedAt", "stage", "needsPerson", "reason", "remedy", "message"],
    items.map((flake) => ({ ...flake, case: fullName(flake), remedy: flake.remedy?.number })),
  );
}

export async function mergedTestsCsv(repositoryId: string, range: RangeQuery): Promise<string> {
  const columns = ["number", "title", "mergedAt", "state", "cases", "editedCases", "lostCases", "durationMs"];
  return toCsv(columns, await mergedTestRows(repositoryId, range));
}
