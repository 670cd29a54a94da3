import { z } from "zod";
import { sumLines } from "@/lib/coverage/snapshots";
import { LAYER_GROUPS, type LayerGroup, layersOf } from "@/lib/layers/groups";
import { db } from "@/lib/platform/database";
import { DAY_MS } from "@/lib/platform/time";
import type { Ranking } from "@/lib/selection/rank";
import { rankStored } from "@/lib/selection/rank-stored";
import type { Settings } from "@/lib/settings/settings";
import { loadSettings } from "@/lib/settings/settings-store";
import { Lines } from "../coverage/coverage";
import { type Activity, readActivity } from "./activity";
import { FRESH_DAYS, forecast, HORIZON_YEARS, MIN_WEEKS, mean } from "./forecast";
import { Limit, limitOf, standstillOf } from "./limit";
import { reachOf } from "./reach";

const WEEK_MS = 7 * DAY_MS;

export const Goal = z.object({
  group: z.enum(LAYER_GROUPS),
  percent: z.number(),
  status: z
    .enum(["no-files", "met", "out-of-reach", "old-report", "too-little-history", "too-slow", "forecast"])
    .describe(
      `The first that holds. At a pace that is \`too-slow\`, it is never met or takes over ${HORIZON_YEARS} years.`,
    ),
  lines: Lines.describe("At the last report."),
  shortfallLines: z.int().describe("How many more would have to be covered today."),
  reachablePercent: z.number().nullable().describe("The coverage if every line of the eligible files were covered."),
  reportedWeeks: z.int().describe(`Recent weeks with a new report, since the first run. A pace needs ${MIN_WEEKS}.`),
  pace: z
    .object({
      weeks: z.int(),
      coveredLines: z.number().describe("Added in an average week, by anyone's tests."),
      executableLines: z.number().describe("Added in an average week."),
      gainedLines: z.number().describe("By how much the shortfall shrank in an average week."),
      unpricedRuns: z.int().describe("Runs of those weeks whose agent reported no cost. The cost leaves them out."),
    })
    .nullable(),
  date: z
    .object({ earliest: z.date(), likely: z.date(), latest: z.date().nullable() })
    .nullable()
    .describe(`The range holds 8 times in 10 if the pace lasts. It has no end beyond ${HORIZON_YEARS} years.`),
  costUsd: z
    .object({ least: z.number(), likely: z.number(), most: z.number().nullable() })
    .nullable()
    .describe("Of the agents, from the last report on. Null without a date, or if no run reported a cost."),
  limit: Limit.nullable().describe("What limits the pace. Null if there is nothing left to do."),
});
export type Goal = z.infer<typeof Goal>;

interface Facts {
  settings: Settings;
  activity: Activity;
  ranking: Ranking;
  standstill: Limit | undefined;
}

/** The goals that are set, each with its forecast. */
export async function listGoals(repositoryId: string): Promise<Goal[]> {
  const settings = await loadSettings(repositoryId);
  const goals = LAYER_GROUPS.flatMap((group) => {
    const percent = settings.goals[group];
    return percent === null ? [] : { group, percent };
  });
  if (goals.length === 0) return [];
  const found = db().repository.findUniqueOrThrow({ where: { id: repositoryId } });
  const [activity, [ranking, standstill]] = await Promise.all([
    readActivity(repositoryId, settings),
    found.then((repository) => Promise.all([rankStored(repository, settings), standstillOf(repository, settings)])),
  ]);
  return goals.map(({ group, percent }) => goalOf(group, percent, { settings, activity, ranking, standstill }));
}

function goalOf(group: LayerGroup, percent: number, { settings, activity, ranking, standstill }: Facts): Goal {
  const layers = layersOf(group);
  const reports = usableReports(activity, group);
  const [last] = reports;
  const shortfallOf = (lines: Lines): number => (percent * lines.executableLines) / 100 - lines.coveredLines;
  const lines = last?.lines ?? { executableLines: 0, coveredLines: 0 };
  const shortfallLines = Math.max(0, Math.ceil(shortfallOf(lines) - 1e-6));
  const reportedWeeks = Math.max(0, new Set(reports.map(({ takenAt }) => takenAt)).size - 1);
  const unknown = { reachablePercent: null, pace: null, date: null, costUsd: null, limit: null };
  const present = { ...unknown, group, percent, lines, shortfallLines, reportedWeeks };
  if (!last) return { ...present, status: "no-files" };
  if (shortfallLines === 0) return { ...present, status: "met" };

  const own = activity.runs.filter(({ layer }) => layer && layers.includes(layer));
  const reach = reachOf(ranking, layers, lines);
  const limit = standstill ?? limitOf({ settings, activity, own, reach, goal: percent / 100 });
  const open = { ...present, limit, reachablePercent: 100 * reach.share };
  if (reach.share < percent / 100) return { ...open, status: "out-of-reach" };
  if (Date.now() - last.takenAt > FRESH_DAYS * DAY_MS) return { ...open, status: "old-report" };
  if (reportedWeeks < MIN_WEEKS) return { ...open, status: "too-little-history" };

  const weeks = reports.slice(1).map(({ lines: before }, week) => {
    const after = reports[week]?.lines ?? before;
    return {
      coveredLines: after.coveredLines - before.coveredLines,
      executableLines: after.executableLines - before.executableLines,
      gainedLines: shortfallOf(before) - shortfallOf(after),
      costUsd: own.reduce((sum, runs) => sum + (runs.week === week ? (runs.costUsd ?? 0) : 0), 0),
    };
  });
  const runs = own.filter(({ week }) => week >= 0 && week < weeks.length);
  const pace = {
    weeks: weeks.length,
    coveredLines: mean(weeks.map(({ coveredLines }) => coveredLines)),
    executableLines: mean(weeks.map(({ executableLines }) => executableLines)),
    gainedLines: mean(weeks.map(({ gainedLines }) => gainedLines)),
    unpricedRuns: runs.reduce((sum, { unpriced }) => sum + unpriced, 0),
  };
  const found = forecast(shortfallLines, weeks);
  if (!found) return { ...open, pace, status: "too-slow" };

  const { least, likely, most } = found.days;
  const dateAfter = (days: number): Date => new Date(Math.max(Date.now(), last.takenAt + days * DAY_MS));
  const date = {
    earliest: dateAfter(least),
    likely: dateAfter(likely),
    latest: most === null ? null : dateAfter(most),
  };
  const hasCost = runs.some(({ costUsd }) => costUsd !== null);
  return { ...open, pace, date, costUsd: hasCost ? found.costUsd : null, status: "forecast" };
}

/**
 * The group's lines a week apart, newest first. They go back only as far as the agents have been at work, and stop at a
 * long gap in the reports, whose whole change would otherwise count as one week's.
 */
function usableReports({ reports, firstRunAt }: Activity, group: LayerGroup): { takenAt: number; lines: Lines }[] {
  const all = reports.map(({ takenAt, totals }) => ({
    takenAt,
    lines: sumLines(layersOf(group).map((layer) => totals[layer])),
  }));
  const end = all.findIndex(({ takenAt, lines }, week) => {
    const moment = (all[0]?.takenAt ?? 0) - week * WEEK_MS;
    const isBeforeAgents = week > 0 && moment < (firstRunAt ?? 0);
    return lines.executableLines === 0 || isBeforeAgents || moment - takenAt > FRESH_DAYS * DAY_MS;
  });
  return end < 0 ? all : all.slice(0, end);
}
