import { z } from "zod";
import { coverageTrend, type LayerTotals, sumLines } from "@/lib/coverage/snapshots";
import { LAYER_GROUPS, type LayerGroup, layersOf } from "@/lib/layers/groups";
import { queryRows, type Sql, sql } from "@/lib/platform/sql";
import { lastMomentOf, type Period, periodOf, type RangeQuery } from "../range";

/** If the range has more reports than this, the trend shows only the last report of each day. */
const MAX_POINTS = 200;

export const Lines = z.object({ executableLines: z.int(), coveredLines: z.int() });
export type Lines = z.infer<typeof Lines>;

export const CoverageTrend = z.object({
  from: z.date(),
  points: z
    .array(
      z.object({
        commit: z.string(),
        takenAt: z.date(),
        groups: z.partialRecord(z.enum(LAYER_GROUPS), Lines).describe("A group without executable lines is absent."),
      }),
    )
    .describe("Oldest first, from the report that held when the range began to the one that held at its end."),
});
export type CoverageTrend = z.infer<typeof CoverageTrend>;

interface Report {
  commit: string;
  takenAt: Date;
  position: bigint;
}

/** The report from which a change is measured: the one that held when the period began, or else the first in it. */
function firstReportIn(repositoryId: string, { from, until }: Period): Sql {
  return sql`
    select * from (
      (select commit, "takenAt", position from "CoverageSnapshot"
        where "repositoryId" = ${repositoryId} and "takenAt" <= ${from} order by "takenAt" desc, position desc limit 1)
      union all
      (select commit, "takenAt", position from "CoverageSnapshot"
        where "repositoryId" = ${repositoryId} and "takenAt" > ${from} and "takenAt" < ${until}
        order by "takenAt", position limit 1)
    ) report order by "takenAt" limit 1`;
}

export async function firstReportOf(repositoryId: string, period: Period): Promise<Report | null> {
  const [first] = await queryRows<Report[]>(firstReportIn(repositoryId, period));
  return first ?? null;
}

export async function readCoverageTrend(repositoryId: string, range: RangeQuery): Promise<CoverageTrend> {
  const period = periodOf(range);
  const [first] = await queryRows<(Report & { reports: number })[]>(sql`
    select *, (
      select count(*)::int from "CoverageSnapshot"
      where "repositoryId" = ${repositoryId} and "takenAt" >= ${period.from} and "takenAt" < ${period.until}
    ) as reports from (${firstReportIn(repositoryId, period)}) report`);
  if (!first) return { from: period.from, points: [] };
  const to = period.isOver ? lastMomentOf(period) : undefined;
  const trend = await coverageTrend(repositoryId, { from: first.takenAt, to, daily: first.reports > MAX_POINTS });
  // Other commits may bear the same time as the first.
  const points = trend.slice(trend.findIndex(({ commit }) => commit === first.commit));
  return {
    from: period.from,
    points: points.map(({ commit, takenAt, totals }) => ({ commit, takenAt, groups: groupsOf(totals) })),
  };
}

function groupsOf(totals: LayerTotals): Partial<Record<LayerGroup, Lines>> {
  const sums = LAYER_GROUPS.map((group) => [group, sumLines(layersOf(group).map((layer) => totals[layer]))] as const);
  return Object.fromEntries(sums.filter(([, lines]) => lines.executableLines > 0));
}
