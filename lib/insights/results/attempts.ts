import { z } from "zod";
import { LAYER_GROUPS, layersOf } from "@/lib/layers/groups";
import { joinSql, type Sql, sql } from "@/lib/platform/sql";
import { FLAKE_CAMPAIGNS } from "@/lib/settings/campaign-names";
import { hasAllItsTests } from "../coverage/measurements";
import { periodOf, RangeQuery } from "../range";

export const ResultsQuery = RangeQuery.extend({
  group: z.enum(LAYER_GROUPS).optional().describe("Only the attempts whose first file is in this layer, or in MVVM."),
});
export type ResultsQuery = z.infer<typeof ResultsQuery>;

/** An attempt's `reached` is an index into these. */
export const STAGES = ["selected", "written", "proven", "green", "merged"] as const;

/** What is left of a pull request's tests and what is lost, from its digest and its row in `AfterMerge`. */
export const TEST_AMOUNTS = [
  { name: sql`"testFiles"`, added: sql`"testFiles"`, lost: sql`"lostTestFiles"` },
  { name: sql`"testLines"`, added: sql`"testLines"`, lost: sql`"lostTestLines"` },
  { name: sql`"testCases"`, added: sql`"testCases"`, lost: sql`"lostTestCases"` },
  { name: sql`"linesCovered"`, added: sql`"coveredAfter" - "coveredBefore"`, lost: sql`"lostLinesCovered"` },
].flatMap(({ name, added, lost }) => [
  { name, amount: sql`${added} - coalesce(${lost}, 0)` },
  { name: lost, amount: lost },
]);

/**
 * The rows from which every result is worked out, one for each attempt that was under way at some time in the range.
 * An attempt is a pull request with all its runs, or a run that has opened none. Work on a flaky test is none.
 *
 * Each row says how things stood at the end of the range, and holds only the amounts that count in the range. So a
 * figure is a plain sum or count of one column. Only what has become of its merged tests is as of now.
 */
export function attemptsIn(repositoryId: string, { group = "app", ...range }: ResultsQuery): Sql {
  const { from, until, isOver } = periodOf(range);
  const inRange = (time: Sql): Sql => sql`(${time} >= ${from} and ${time} < ${until})`;
  const [begun, opened, ended] = [inRange(sql`"createdAt"`), inRange(sql`"openedAt"`), inRange(sql`"endedAt"`)];
  const ifMerged = (amount: Sql): Sql => sql`case when pull.state = 'merged' and ${ended} then ${amount} end`;
  const merged = TEST_AMOUNTS.map(({ name, amount }) => sql`${ifMerged(amount)} as ${name}`);
  const ifMeasured = (faults: Sql): Sql =>
    ifMerged(sql`case when "faultsPossible" > 0 and ${hasAllItsTests(sql`followed`)} then ${faults} end`);
  // Few rows get as far as these two questions. Without `offset 0`, Postgres would answer them for all of the history.
  const wasWritten = (runs: Sql): Sql => sql`exists (
    select from "Round" round join "Run" writer on writer.id = "runId"
    where ${runs} and round."createdAt" < ${until} offset 0)`;
  const hadByThen = (facts: Sql): Sql => sql`(not ${isOver} or "endedAt" < ${until} or exists (
    select from "Decision" where "pullRequestId" = pull.id and "createdAt" < ${until} and (${facts}) offset 0))`;
  const green = sql`facts ->> 'ci' = 'green'`;
  const finished = sql`${green} or (facts ->> 'ci' = 'red' and facts ->> 'excuse' is null)`;

  const pullRequests = sql`
    select pull.id, campaign, paths, "baseBranch", number, title, reviewers,
      least(runs."startedAt", "openedAt") as "startedAt", "openedAt", "endedAt", pull.state::text as ending,
      case when pull.state = 'merged' and "endedAt" < ${until} then 4
        when ${isOver} and least("openedAt", "endedAt") >= ${until} then ${wasWritten(sql`writer."pullRequestId" = pull.id`)}::int
        when "everGreen" and ${hadByThen(green)} then 3
        else 2 end as reached,
      case when pull.state = 'closed' and ${ended} then coalesce("closeReason", 'closed') end as reason,
      case when ${ended} then "closeComment" end as comment, runs."costUsd",
      case when ${opened} and ${hadByThen(finished)} then "greenAtFirstTry" end as "greenAtFirstTry",
      case when ${opened} and (not ${isOver} or review."seenAt" < ${until})
        then date_part('epoch', review."seenAt" - "openedAt") * 1000 end as "reviewMs",
      ${ifMerged(sql`followed.state::text`)} as "afterMerge", ${joinSql(merged)},
      ${ifMeasured(sql`"faultsCaught"`)} as "faultsCaught", ${ifMeasured(sql`"faultsPossible"`)} as "faultsPossible"
    from "PullRequest" pull
      left join "PullRequestDigest" digest on digest."pullRequestId" = pull.id
      left join "AfterMerge" followed on followed."pullRequestId" = pull.id
      left join (
        select "pullRequestId", min("createdAt") as "startedAt", sum("costUsd") filter (where ${begun}) as "costUsd"
        from "Run" where "repositoryId" = ${repositoryId} group by 1
      ) runs on runs."pullRequestId" = pull.id
      left join (
        select "pullRequestId", min("seenAt") as "seenAt" from "SeenReview" where "seenAt" >= ${from} group by 1
      ) review on review."pullRequestId" = pull.id
    where pull."repositoryId" = ${repositoryId}`;

  const runsAlone = sql`
    select id, campaign, paths, "baseBranch", null, null, null, "createdAt", null, "endedAt", 'lost',
      case when status = 'rejected' and ${ended} then 1 else ${wasWritten(sql`writer.id = run.id`)}::int end,
      case when ${ended} then
        case when status <> 'rejected' then status::text else coalesce(
          (select failures -> 0 ->> 'stage' from "Verification" where "runId" = run.id order by id desc limit 1), 'failed') end
      end,
      case when ${ended} then reason end, case when ${begun} then "costUsd" end, null, null, null,
      ${joinSql(TEST_AMOUNTS.map(() => sql`null`))}, null, null
    from "Run" run where "repositoryId" = ${repositoryId} and "pullRequestId" is null`;

  // A file that no test loads has been in no report.
  const layer = sql`coalesce(
    file.layer, (select layer from "SourceFile" where "repositoryId" = ${repositoryId} and path = paths[1]))`;

  // One that ended before the range has no outcome in it. It is listed only if a late run of it began in the range.
  return sql`
    select attempt.*, ${layer} as layer,
      case when ${ended} then ending when "endedAt" < ${from} then null else 'under-way' end as outcome
    from (${pullRequests} union all ${runsAlone}) attempt
      left join "ReportedPath" file on file."repositoryId" = ${repositoryId} and file.path = paths[1]
    where least("startedAt", "endedAt") < ${until} and ("endedAt" is null or "endedAt" >= ${from} or "costUsd" is not null)
      and campaign <> all(${FLAKE_CAMPAIGNS}::text[])
      and (${group === "app"} or ${layer} = any(${[...layersOf(group)]}::text[]))`;
}
