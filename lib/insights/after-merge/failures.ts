// Failures of merged tests on people's commits: the regressions that they caught, their upkeep, and what fails now.
import { z } from "zod";
import { layersOf } from "@/lib/layers/groups";
import { countRows, queryRows, type Sql, sql } from "@/lib/platform/sql";
import type { Page, Paging } from "../page";
import { periodOf, type RangeQuery } from "../range";
import type { ResultsQuery } from "../results/attempts";
import { NamedCase } from "./cases";

const LISTED_CASES = 20;

export const FailureOutcome = z.enum(["regression", "upkeep", "failing"]);
export type FailureOutcome = z.infer<typeof FailureOutcome>;

export const FailureView = z.object({
  failedOn: z.string().describe("The first commit on which the cases failed."),
  failedAt: z.date(),
  failedBy: z.string(),
  failedSubject: z.string(),
  branch: z.string().nullable(),
  passedOn: z.string().nullable().describe("The commit on which they passed again or were gone. Null while they fail."),
  passedAt: z.date().nullable(),
  passedBy: z.string().nullable(),
  passedSubject: z.string().nullable(),
  changedFiles: z.array(z.string()).describe("For a regression, the first of the source files that its fix changed."),
  caseCount: z.int(),
  cases: z
    .array(NamedCase.extend({ variant: z.string(), message: z.string() }))
    .describe(`The first ${LISTED_CASES}, each with why it failed.`),
});
export type FailureView = z.infer<typeof FailureView>;

export const RegressionCount = z
  .int()
  .nullable()
  .describe("Regressions that merged tests caught, mended in the range. Null if no test results are on record for it.");

/** One row for each case and failure. A failure that has ended counts on the day of its end, and any other always. */
export function caseFailuresIn(
  repositoryId: string,
  outcome: FailureOutcome,
  { group = "app", ...range }: ResultsQuery,
): Sql {
  const { from, until } = periodOf(range);
  const counts =
    outcome === "failing" ? sql`test.state <> 'removed'` : sql`"passedAt" >= ${from} and "passedAt" < ${until}`;
  const layerIn = (table: Sql): Sql =>
    sql`(select layer from ${table} file where file."repositoryId" = ${repositoryId} and file.path = pull.paths[1])`;
  const layer = sql`coalesce(${layerIn(sql`"ReportedPath"`)}, ${layerIn(sql`"SourceFile"`)})`;
  // Postgres leaves out a left join that nothing reads, so a count reads only the failures.
  return sql`
    select outcome::text, "failedOn", "failedAt", "failedBy", "failedSubject", failure.branch, "passedOn", "passedAt",
      "passedBy", "passedSubject", "changedFiles", variant, message, "caseId", path, suites, name, number as "pullRequest"
    from "CaseFailure" failure left join "MergedCase" test on test.id = "caseId"
      left join "PullRequest" pull on pull.id = test."pullRequestId"
    where failure."repositoryId" = ${repositoryId} and outcome = ${outcome}::"FailureOutcome" and ${counts}
      and ${group === "app" ? sql`true` : sql`${layer} = any(${[...layersOf(group)]}::text[])`}`;
}

/** Cases that began to fail on one commit and stopped on one commit are one failure. */
function byCommits(rows: Sql): Sql {
  return sql`from (${rows}) failure group by "failedOn", "passedOn"`;
}

/** A value for another query. */
export function failureCountOf(repositoryId: string, outcome: FailureOutcome, query: ResultsQuery): Sql {
  return sql`(select count(*)::int from (select ${byCommits(caseFailuresIn(repositoryId, outcome, query))}) counted)`;
}

/** Every screen and message takes this value from here. Without test results, zero would be a guess, so it is null. */
export function regressionCountOf(repositoryId: string, query: ResultsQuery): Sql {
  const { from, until } = periodOf(query);
  const inRange = (time: Sql): Sql => sql`(${time} >= ${from} and ${time} < ${until})`;
  // Only the newest receipts are kept, so for an older range a failure is the only sign of results.
  const hasResults = sql`exists (
    select from "ReceivedResults"
    where "repositoryId" = ${repositoryId} and state = 'recorded' and cases > 0 and ${inRange(sql`"receivedAt"`)}
  ) or exists (
    select from "CaseFailure"
    where "repositoryId" = ${repositoryId} and (${inRange(sql`"failedAt"`)} or ${inRange(sql`"passedAt"`)}))`;
  return sql`coalesce(
    nullif(${failureCountOf(repositoryId, "regression", query)}, 0), case when ${hasResults} then 0 end)`;
}

/** Newest first. */
export async function listFailures(
  repositoryId: string,
  { outcome, offset, limit, ...range }: Paging & RangeQuery & { outcome: FailureOutcome },
): Promise<Page<FailureView>> {
  const testCase = sql`json_build_object(
    'path', path, 'suites', suites, 'name', name, 'pullRequest', "pullRequest", 'variant', variant, 'message', message)`;
  const failures = byCommits(caseFailuresIn(repositoryId, outcome, range));
  const [items, total] = await Promise.all([
    queryRows<FailureView[]>(sql`
      select "failedOn", min("failedAt") as "failedAt", min("failedBy") as "failedBy",
        min("failedSubject") as "failedSubject", min(branch) as branch, "passedOn", min("passedAt") as "passedAt",
        min("passedBy") as "passedBy", min("passedSubject") as "passedSubject", max("changedFiles") as "changedFiles",
        count(*)::int as "caseCount", to_json((array_agg(${testCase} order by "caseId"))[1:${LISTED_CASES}::int]) as cases
      ${failures}
      order by min(coalesce("passedAt", "failedAt")) desc, min("caseId"), "failedOn" offset ${offset} limit ${limit}`),
    countRows(sql`select ${failures}`),
  ]);
  return { items, total };
}
