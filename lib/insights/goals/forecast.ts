// When a goal is reached if the coming weeks are like the past ones. docs/planning.md explains the method.

export const MIN_WEEKS = 4;
export const MAX_WEEKS = 12;
export const HORIZON_YEARS = 3;
/** A report that is older than this no longer says how things stand. */
export const FRESH_DAYS = 14;

/** Student's t for a range that holds 8 times in 10, from `MIN_WEEKS` to `MAX_WEEKS` weeks. */
const T_VALUES = [1.638, 1.533, 1.476, 1.44, 1.415, 1.397, 1.383, 1.372, 1.363];

export interface Week {
  /** By how many lines the shortfall shrank. It is negative if the app outgrew its tests. */
  gainedLines: number;
  costUsd: number;
}

/** `most` is null if the goal may also lie beyond the horizon. */
export interface Estimate {
  least: number;
  likely: number;
  most: number | null;
}

export interface Forecast {
  days: Estimate;
  costUsd: Estimate;
}

/** Takes `MIN_WEEKS` to `MAX_WEEKS` weeks. Returns null if their average pace does not get there within the horizon. */
export function forecast(shortfallLines: number, weeks: Week[]): Forecast | null {
  const gains = weeks.map(({ gainedLines }) => gainedLines);
  const pace = mean(gains);
  const gainMargin = marginOf(gains);
  const firstDay = (side: -1 | 0 | 1): number | null => {
    for (let day = 1; day <= HORIZON_YEARS * 365; day++)
      if ((pace * day) / 7 + side * gainMargin(day) >= shortfallLines) return day;
    return null;
  };
  const [least, likely, most] = [firstDay(1), firstDay(0), firstDay(-1)];
  if (least === null || likely === null) return null;

  // A busy week both costs and gains more. Only what its gain does not explain makes the cost uncertain.
  const usdPerLine = mean(weeks.map(({ costUsd }) => costUsd)) / pace;
  const costMargin = marginOf(weeks.map(({ costUsd, gainedLines }) => costUsd - usdPerLine * gainedLines));
  const costUsd = usdPerLine * shortfallLines;
  return {
    days: { least, likely, most },
    costUsd: {
      least: Math.max(0, costUsd - costMargin(least)),
      likely: costUsd,
      most: most === null ? null : costUsd + costMargin(most),
    },
  };
}

export function mean(values: number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}

/**
 * How far the sum over some coming days may be from what the weekly average predicts. Those days vary as the past ones
 * did, and an average of so few weeks is itself uncertain.
 */
function marginOf(values: number[]): (days: number) => number {
  const count = values.length;
  const average = mean(values);
  const variance = (mean(values.map((value) => (value - average) ** 2)) * count) / (count - 1);
  const t = T_VALUES[count - MIN_WEEKS] as number;
  return (days) => t * Math.sqrt(variance * (days / 7 + (days / 7) ** 2 / count));
}
