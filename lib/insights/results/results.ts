import { z } from "zod";
import { joinSql, queryRows, type Sql, sql } from "@/lib/platform/sql";
import { UNBLOCK_CAMPAIGN } from "@/lib/settings/campaign-names";
import { RegressionCount, regressionCountOf } from "../after-merge/failures";
import { BucketUnit, bucketUnitOf, fillBuckets } from "../buckets";
import { periodOf } from "../range";
import { attemptsIn, type ResultsQuery, TEST_AMOUNTS } from "./attempts";
import { Funnel, funnelOf, type Standing } from "./funnel";

/** The figures by which any set of attempts is judged. */
export const Outcomes = z.object({
  merged: z.int().describe("Pull requests merged in the range."),
  closed: z.int().describe("Closed without a merge."),
  ciFinished: z.int().describe("Pull requests opened in the range on which CI has finished."),
  greenAtFirstTry: z.int(),
  costUsd: z.number().nullable().describe("Of every run begun in the range; null if no agent reported any."),
});

/** Works out `Outcomes` from the rows of `attemptsIn`. */
export const OUTCOME_COLUMNS = sql`
  count(*) filter (where outcome = 'merged')::int as merged, count(*) filter (where outcome = 'closed')::int as closed,
  count("greenAtFirstTry")::int as "ciFinished", count(*) filter (where "greenAtFirstTry")::int as "greenAtFirstTry",
  sum("costUsd") as "costUsd"`;

const Totals = Outcomes.extend({
  testLines: z.int().describe("Merged in the range and still there, like the files and cases."),
  testFiles: z.int(),
  testCases: z.int(),
  linesCovered: z.int().describe("Lines of the app that the merged tests were proven to cover anew, less those lost."),
  lostPullRequests: z.int().describe("Merged in the range, and since removed or reverted as a whole."),
  lostTestLines: z.int().describe("Merged in the range and no longer there, like the other lost amounts."),
  lostTestFiles: z.int(),
  lostTestCases: z.int(),
  lostLinesCovered: z.int().describe("An estimate where only some of a pull request's cases are lost."),
  reviewed: z.int(),
  medianReviewMs: z.number().nullable().describe("From opening to a person's first verdict."),
});

const Bucket = z.object({ start: z.date(), merged: z.int(), closed: z.int(), testLines: z.int() });

export const Results = Totals.extend({
  shareOfNewTests: z.number().nullable().describe("Of the test lines added to the default branch, from 0 to 1."),
  allTestLines: z.int().describe("Added to the default branch by anyone, since the repository was connected."),
  regressionsCaught: RegressionCount,
  bucket: BucketUnit,
  series: z.array(Bucket).describe("Pull requests by when they ended, in UTC."),
  funnel: Funnel.describe(
    "What became of the files worked on in the range. Each counts once, as merged or by its last attempt.",
  ),
  attemptFunnel: Funnel.describe("The same for attempts. An attempt is a pull request, or a run that has opened none."),
});
export type Results = z.infer<typeof Results>;

type Sums = z.infer<typeof Totals> & {
  onDefaultBranch: number;
  byAnyone: number | null;
  regressionsCaught: number | null;
  series: (Omit<z.infer<typeof Bucket>, "start"> & { start: string })[];
  files: Standing[];
  attempts: Standing[];
};

export async function readResults(repositoryId: string, query: ResultsQuery): Promise<Results> {
  const period = periodOf(query);
  const bucket = bucketUnitOf(period);
  const { onDefaultBranch, byAnyone, series, files, attempts, ...totals } = await sumAttempts(
    repositoryId,
    query,
    bucket,
  );
  // A merge is recorded a moment before the sweep counts its commit.
  const allTestLines = Math.max(byAnyone ?? 0, onDefaultBranch);
  const counted = series.map(({ start, ...counts }) => ({ ...counts, start: new Date(start) }));
  return {
    ...totals,
    allTestLines,
    shareOfNewTests: byAnyone ? onDefaultBranch / allTestLines : null,
    bucket,
    series: fillBuckets(counted, period, { merged: 0, closed: 0, testLines: 0 }),
    funnel: funnelOf(files),
    attemptFunnel: funnelOf(attempts),
  };
}

/** One statement, so that the totals, the chart and the funnels all see the same moment. */
async function sumAttempts(repositoryId: string, query: ResultsQuery, bucket: BucketUnit): Promise<Sums> {
  const { from, until } = periodOf(query);
  const asList = (rows: Sql): Sql => sql`(select coalesce(json_agg(listed), '[]') from (${rows}) listed)`;
  const standingsOf = (rows: Sql): Sql =>
    asList(
      sql`select reached, reason, count(*) from ${rows} where outcome is not null group by 1, 2 order by 3 desc, 2`,
    );
  const [sums] = await queryRows<[Sums]>(sql`
    with attempt as (
      select id, campaign, paths, "baseBranch", "startedAt", "endedAt", outcome, reached, reason, "costUsd",
        "greenAtFirstTry", "reviewMs", "afterMerge", ${joinSql(TEST_AMOUNTS.map(({ name }) => name))}
      from (${attemptsIn(repositoryId, query)}) attempt
    ), file as (
      select distinct on (path collate "C") outcome, reached, reason
      from (
        select *, unnest(case when campaign = ${UNBLOCK_CAMPAIGN} then paths[1:1] else paths end) as path
        from attempt where outcome is not null
      ) attempt
      order by path collate "C", outcome = 'merged' desc, "startedAt" desc, id
    ), series as (
      select date_trunc(${bucket}, "endedAt") as start, count(*) filter (where outcome = 'merged') as merged,
        count(*) filter (where outcome = 'closed') as closed, coalesce(sum("testLines"), 0) as "testLines"
      from attempt where outcome in ('merged', 'closed') group by 1
    )
    select ${OUTCOME_COLUMNS},
      ${joinSql(TEST_AMOUNTS.map(({ name }) => sql`coalesce(sum(${name}), 0)::int as ${name}`))},
      count(*) filter (where "afterMerge" in ('removed', 'reverted'))::int as "lostPullRequests",
      coalesce(sum("testLines") filter (
        where "baseBranch" = (select "defaultBranch" from "Repository" where id = ${repositoryId})
      ), 0)::int as "onDefaultBranch", (
        select sum("testLines")::float from "TestGrowth"
        where "repositoryId" = ${repositoryId} and "committedAt" >= ${from} and "committedAt" < ${until}
      ) as "byAnyone", ${regressionCountOf(repositoryId, query)} as "regressionsCaught",
      count("reviewMs")::int as reviewed, percentile_cont(0.5) within group (order by "reviewMs") as "medianReviewMs",
      ${asList(sql`select * from series`)} as series, ${standingsOf(sql`file`)} as files, ${standingsOf(sql`attempt`)} as attempts
    from attempt`);
  return sums;
}
