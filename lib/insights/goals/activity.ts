// What the forecasts and their limits are worked out from.
import { DEFAULT_CAMPAIGN } from "@/lib/campaigns";
import type { LayerTotals } from "@/lib/coverage/snapshots";
import type { Layer } from "@/lib/layers/layers";
import { queryRows, type Sql, sql } from "@/lib/platform/sql";
import { DAY_MS, fromNow, HOUR_MS } from "@/lib/platform/time";
import type { Settings } from "@/lib/settings/settings";
import { MAX_WEEKS } from "./forecast";

/** Limits are looked for in this many days. */
export const RECENT_DAYS = 14;

/** The unit tests' runs of one layer that began in one week. */
export interface RunCounts {
  layer: Layer | null;
  /** Counted back from the last report, from 0. It is negative after that report. */
  week: number;
  costUsd: number | null;
  /** Runs whose agent worked and reported no cost. */
  unpriced: number;
  /** Runs that began to write in the recent days. The next two are among them. */
  recent: number;
  blocked: number;
  /** They waited so long for a worker that they were not done by the next backfill, and took a place in its batch. */
  late: number;
}

/** Times are in milliseconds since 1970. */
export interface Activity {
  firstRunAt: number | null;
  /** The last report, and then the one that held a week before it, two weeks before it, and so on. */
  reports: { takenAt: number; totals: LayerTotals }[];
  runs: RunCounts[];
  /** For how long, in the recent days, the open pull requests left no room for a whole batch. */
  crowdedMs: number;
  daysOverBudget: number;
  /** How many runs the last backfill started. */
  lastBatch: number | null;
}

export async function readActivity(repositoryId: string, { backfill, budget }: Settings): Promise<Activity> {
  const [now, recently] = [new Date(), fromNow(-RECENT_DAYS * DAY_MS)];
  const own = sql`"repositoryId" = ${repositoryId}`;
  const inMs = (span: Sql): Sql => sql`(date_part('epoch', ${span}) * 1000)`;
  const lastReportAt = sql`(select "takenAt" from last_report)`;
  const intervalMs = backfill.everyHours * HOUR_MS;
  const isRecent = sql`task = 'write' and "createdAt" >= ${recently}`;
  const untilNow = (time: Sql): Sql => inMs(sql`coalesce(${time}, ${now}) - "createdAt"`);

  const [{ activity }] = await queryRows<[{ activity: string }]>(sql`
    with last_report as (
      select "takenAt", totals from "CoverageSnapshot" where ${own} order by position desc limit 1
    ), report as (
      select 0 as week, * from last_report
      union all
      select week, earlier.* from generate_series(1, ${MAX_WEEKS}::int) week, lateral (
        select "takenAt", totals from "CoverageSnapshot"
        where ${own} and "takenAt" <= ${lastReportAt} - week * interval '7 days'
        order by "takenAt" desc, position desc limit 1
      ) earlier
    ), run as (
      select (select layer from "ReportedPath" where ${own} and path = paths[1]) as layer,
        floor(${inMs(sql`${lastReportAt} - "createdAt"`)} / ${7 * DAY_MS}::float)::int as week, sum("costUsd") as "costUsd",
        count(*) filter (where "costUsd" is null and agent is not null and status in ('succeeded', 'rejected', 'blocked')
          and task not in ('fix', 'replay', 'verify')) as unpriced,
        count(*) filter (where ${isRecent}) as recent,
        count(*) filter (where ${isRecent} and status = 'blocked') as blocked,
        count(*) filter (where ${isRecent} and ${untilNow(sql`"endedAt"`)} > ${intervalMs}::float
          and ${untilNow(sql`"startedAt", "endedAt"`)} > ${intervalMs / 4}::float) as late
      from "Run" where ${own} and campaign = ${DEFAULT_CAMPAIGN}
        and "createdAt" >= least(${recently}, ${lastReportAt} - ${MAX_WEEKS}::int * interval '7 days')
      group by 1, 2
    ), crowd as (
      select at, lead(at, 1, ${now}::timestamptz) over steps as until, sum(step) over steps as open
      from "PullRequest", lateral (values (greatest("openedAt", ${recently}), 1), (coalesce("endedAt", ${now}), -1)) event(at, step)
      where ${own} and "parentNumber" is null and (state = 'open' or state in ('merged', 'closed') and "endedAt" > ${recently})
      window steps as (order by at, step desc rows unbounded preceding)
    )
    select json_build_object(
      'firstRunAt', (select ${inMs(sql`min("createdAt")`)} from "Run" where ${own} and campaign = ${DEFAULT_CAMPAIGN}),
      'reports', array(
        select json_build_object('takenAt', ${inMs(sql`"takenAt"`)}, 'totals', totals) from report order by week),
      'runs', array(select to_json(run) from run),
      'crowdedMs', (
        select coalesce(sum(${inMs(sql`until - at`)}), 0) from crowd
        where open > ${Math.max(0, backfill.maxOpen - backfill.files)}::bigint),
      'daysOverBudget', (
        select count(*) from "DailySpending"
        where ${own} and day > ${recently}::timestamptz::date and "costUsd" >= ${budget.perDayUsd}),
      'lastBatch', (select runs from "LastBatch" where ${own} and campaign = ${DEFAULT_CAMPAIGN})
    )::text as activity`);
  return JSON.parse(activity);
}
