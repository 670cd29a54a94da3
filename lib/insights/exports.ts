import { stringify } from "csv-stringify/sync";
import { LAYER_GROUPS, type LayerGroup } from "@/lib/layers/groups";
import { joinSql, queryRows, sql } from "@/lib/platform/sql";
import { type Lines, readCoverageTrend } from "./coverage/coverage";
import { type BreakdownQuery, listModules } from "./coverage/coverage-breakdown";
import { coverageOf } from "./coverage/shares";
import { readStrength } from "./coverage/strength";
import { periodOf, type RangeQuery } from "./range";
import { attemptsIn, type ResultsQuery, STAGES, TEST_AMOUNTS } from "./results/attempts";

/**
 * A cell that a spreadsheet would run as a formula gets a leading apostrophe. The byte order mark tells Excel that the
 * file is UTF-8.
 */
export function toCsv(columns: string[], rows: object[]): string {
  return stringify(rows, {
    columns,
    header: true,
    bom: true,
    quoted_string: true,
    escape_formulas: true,
    record_delimiter: "windows",
    cast: { date: (date) => date.toISOString(), boolean: String },
  });
}

function percent(lines: Lines | null): number | null {
  const share = coverageOf(lines);
  return share && Math.round(share * 10_000) / 100;
}

export async function coverageCsv(
  repositoryId: string,
  { group: only, ...range }: RangeQuery & { group?: LayerGroup },
): Promise<string> {
  const { points } = await readCoverageTrend(repositoryId, range);
  const rows = points.flatMap(({ takenAt, commit, groups }) =>
    (only ? [only] : LAYER_GROUPS).flatMap((group) => {
      const lines = groups[group];
      return lines ? [{ takenAt, commit, group, ...lines, percent: percent(lines) }] : [];
    }),
  );
  return toCsv(["takenAt", "commit", "group", "executableLines", "coveredLines", "percent"], rows);
}

const STRENGTH_COLUMNS = ["faultsCaught", "faultsPossible", "measuredFiles", "partlyMeasuredFiles"];

export async function modulesCsv(repositoryId: string, { sort, ...query }: BreakdownQuery): Promise<string> {
  const [modules, strength] = await Promise.all([
    listModules(repositoryId, { ...query, sort }),
    readStrength(repositoryId, query),
  ]);
  const strengths = new Map(strength.modules.map((module) => [module.path, module]));
  const rows = modules.map((module) => ({
    ...strengths.get(module.path),
    ...module,
    percent: percent(module),
    percentBefore: percent(module.before),
  }));
  const columns = ["path", "files", "executableLines", "coveredLines", "percent", "percentBefore"];
  return toCsv([...columns, ...STRENGTH_COLUMNS], rows);
}

export async function strengthCsv(repositoryId: string, range: RangeQuery): Promise<string> {
  const { groups } = await readStrength(repositoryId, { ...range, group: "app" });
  const rows = LAYER_GROUPS.flatMap((group) => (groups[group] ? { group, ...groups[group] } : []));
  return toCsv(["group", "files", ...STRENGTH_COLUMNS], rows);
}

const AFTER_MERGE_COLUMNS = ["afterMerge", "lostTestFiles", "lostTestLines", "lostTestCases", "lostLinesCovered"];

const RESULT_COLUMNS = [
  ...["number", "title", "paths", "layer", "campaign", "outcome", "stage", "reason", "comment", "reviewers"],
  ...["startedAt", "openedAt", "endedAt", "testFiles", "testLines", "testCases", "linesCovered"],
  ...["greenAtFirstTry", "reviewMs", "costUsd"],
  ...AFTER_MERGE_COLUMNS,
];

/** The very rows that the results add up, oldest first. */
export async function resultsCsv(repositoryId: string, query: ResultsQuery): Promise<string> {
  const attempts = await queryRows<{ paths: string[]; reviewers: string[] | null; reached: number }[]>(
    sql`select * from (${attemptsIn(repositoryId, query)}) attempt order by "startedAt", id`,
  );
  const rows = attempts.map(({ paths, reviewers, reached, ...attempt }) => ({
    ...attempt,
    paths: paths.join("\n"),
    reviewers: reviewers?.join(" "),
    stage: STAGES[reached],
  }));
  return toCsv(RESULT_COLUMNS, rows);
}

const PULL_REQUEST_COLUMNS = [
  ...["number", "title", "paths", "state", "openedAt", "endedAt", "reviewers", "closeReason", "closeComment"],
  ...["testFiles", "testLines", "testCases", "linesCovered", "greenAtFirstTry", "costUsd"],
  ...AFTER_MERGE_COLUMNS,
];

/** Every pull request that was open at some time in the range, as it is now and with the cost of its whole life. */
export async function pullRequestsCsv(repositoryId: string, range: RangeQuery): Promise<string> {
  const { from, until } = periodOf(range);
  const rows = await queryRows<object[]>(sql`
    select number, title, array_to_string(paths, E'\n') as paths, pull.state::text, "openedAt", "endedAt",
      array_to_string(reviewers, ' ') as reviewers, "closeReason", "closeComment", "greenAtFirstTry",
      followed.state::text as "afterMerge", ${joinSql(TEST_AMOUNTS.map(({ name, amount }) => sql`${amount} as ${name}`))},
      (select round(sum("costUsd")::numeric, 4)::float from "Run" where "pullRequestId" = pull.id) as "costUsd"
    from "PullRequest" pull left join "PullRequestDigest" digest on digest."pullRequestId" = id
      left join "AfterMerge" followed on followed."pullRequestId" = id
    where pull."repositoryId" = ${repositoryId} and "openedAt" < ${until} and ("endedAt" is null or "endedAt" >= ${from})
    order by number`);
  return toCsv(PULL_REQUEST_COLUMNS, rows);
}
