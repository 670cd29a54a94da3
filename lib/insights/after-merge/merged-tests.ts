// Whether merged tests are still there. The range chooses pull requests by their merge, and their state is that of now.
import { z } from "zod";
import { db } from "@/lib/platform/database";
import { countRows, joinSql, queryRows, type Sql, sql } from "@/lib/platform/sql";
import type { Page, Paging } from "../page";
import { periodOf, type RangeQuery } from "../range";
import { AfterMergeSummary, CaseChangeView } from "./pull-request";

export const AfterMergeState = AfterMergeSummary.shape.state;
export type AfterMergeState = z.infer<typeof AfterMergeState>;

const CaseCounts = z.object({
  cases: z.int().describe("The cases that were added."),
  editedCases: z.int(),
  lostCases: z.int().describe("Removed, skipped or reverted."),
});

export const MergedTestCounts = CaseCounts.extend({ pullRequests: z.record(AfterMergeState, z.int()) });
export type MergedTestCounts = z.infer<typeof MergedTestCounts>;

export const MergedTestsView = CaseCounts.extend({
  number: z.int(),
  title: z.string(),
  mergedAt: z.date(),
  state: AfterMergeState,
  durationMs: z.number().nullable().describe("The time in CI of its timed cases that are still there."),
  lastChange: CaseChangeView.omit({ id: true, diff: true }).nullable(),
});
export type MergedTestsView = z.infer<typeof MergedTestsView>;

type Filter = RangeQuery & { state?: AfterMergeState };
type Row = Omit<MergedTestsView, "lastChange"> & { id: string };

function mergedIn(repositoryId: string, { state, ...range }: Filter): Sql {
  const { from, until } = periodOf(range);
  return sql`
    select pull.id, number, title, "endedAt" as "mergedAt", followed.state::text
    from "PullRequest" pull join "AfterMerge" followed on followed."pullRequestId" = pull.id
    where pull."repositoryId" = ${repositoryId} and pull.state = 'merged' and "endedAt" >= ${from} and "endedAt" < ${until}
      and (${!state} or followed.state::text = ${state ?? ""})`;
}

/** Leaves out a pull request that added no case, such as the fix of a flake. */
function withCases(merged: Sql): Sql {
  return sql`select * from (${merged}) merged where exists (select from "MergedCase" where "pullRequestId" = merged.id)`;
}

const CASE_COUNTS = sql`
  count(*)::int as cases, count(*) filter (where test.state = 'edited')::int as "editedCases",
  count(*) filter (where test.state = 'removed')::int as "lostCases"`;

/** One row of `MergedTestCounts`. */
export function mergedTestCountsOf(repositoryId: string, range: RangeQuery): Sql {
  const states = AfterMergeState.options.map((state) => sql`${state}::text, count(*) filter (where state = ${state})`);
  return sql`
    select coalesce(sum(cases), 0) as cases, coalesce(sum("editedCases"), 0) as "editedCases",
      coalesce(sum("lostCases"), 0) as "lostCases", json_build_object(${joinSql(states)}) as "pullRequests"
    from (${mergedIn(repositoryId, range)}) merged join (
      select "pullRequestId" as id, ${CASE_COUNTS} from "MergedCase" test where "repositoryId" = ${repositoryId} group by 1
    ) counted using (id)`;
}

/** The newest merge first. */
export function mergedTestRows(
  repositoryId: string,
  { offset = 0, limit, ...filter }: Filter & Partial<Paging>,
): Promise<Row[]> {
  const merged = withCases(mergedIn(repositoryId, filter));
  const newestFirst = sql`order by "mergedAt" desc, number desc`;
  return queryRows(sql`
    select * from (${merged} ${newestFirst} offset ${offset} limit ${limit ?? null}) merged, lateral (
      select ${CASE_COUNTS}, sum("durationMs") filter (where test.state <> 'removed') as "durationMs"
      from "MergedCase" test where "pullRequestId" = merged.id
    ) counted ${newestFirst}`);
}

export async function listMergedTests(repositoryId: string, query: Filter & Paging): Promise<Page<MergedTestsView>> {
  const [rows, total] = await Promise.all([
    mergedTestRows(repositoryId, query),
    countRows(withCases(mergedIn(repositoryId, query))),
  ]);
  const changes = await db().$queryRaw<(NonNullable<MergedTestsView["lastChange"]> & { pullRequestId: string })[]>`
    select distinct on ("pullRequestId") "pullRequestId", kind::text, commit, author, "byCoverloop", "changedAt",
      split_part(message, E'\n', 1) as subject
    from "CaseChange" change join "MergedCase" test on test.id = "caseId"
    where "pullRequestId" = any(${rows.map(({ id }) => id)}::text[]) order by "pullRequestId", change.id desc`;
  const lastChanges = new Map(changes.map((change) => [change.pullRequestId, change]));
  return { items: rows.map((row) => ({ ...row, lastChange: lastChanges.get(row.id) ?? null })), total };
}
