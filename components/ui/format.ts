import { DAY_MS, HOUR_MS, MINUTE_MS, SECOND_MS } from "@/lib/platform/time";

/** This is shown in place of a figure that is not known. */
export const NO_VALUE = "–";

type Figure = number | null | undefined;

function formatter(options: Intl.NumberFormatOptions): (value: Figure) => string {
  const format = new Intl.NumberFormat("en", options);
  return (value) => (value === null || value === undefined ? NO_VALUE : format.format(value));
}

export const formatCount = formatter({ maximumFractionDigits: 0 });
export const formatCompact = formatter({ notation: "compact", maximumFractionDigits: 1 });
export const formatUsd = formatter({ style: "currency", currency: "USD" });
/** Takes a share from 0 to 1. */
export const formatPercent = formatter({ style: "percent", minimumFractionDigits: 1, maximumFractionDigits: 1 });
export const formatWholePercent = formatter({ style: "percent" });

/** Returns null when there is no total to divide by. */
export function shareOf(part: number, whole: number): number | null {
  return whole > 0 ? part / whole : null;
}

export function plural(count: number, one: string, many = `${one}s`): string {
  return `${formatCount(count)} ${count === 1 ? one : many}`;
}

const UNITS = [
  ["d", DAY_MS],
  ["h", HOUR_MS],
  ["m", MINUTE_MS],
  ["s", SECOND_MS],
] as const;

/** Formats a duration in its largest units, such as "3h 20m". */
export function formatDuration(durationMs: Figure, units = 2): string {
  if (durationMs === null || durationMs === undefined) return NO_VALUE;
  const largest = UNITS.findIndex(([, size]) => durationMs >= size);
  if (largest === -1) return "0s";
  let rest = durationMs;
  return UNITS.slice(largest, largest + units)
    .flatMap(([name, size]) => {
      const count = Math.floor(rest / size);
      rest %= size;
      return count > 0 ? [`${count}${name}`] : [];
    })
    .join(" ");
}

/** Tests often take less than a second, such as "12ms" or "4.2s". */
export function formatTestTime(durationMs: Figure): string {
  if (typeof durationMs !== "number" || durationMs >= MINUTE_MS) return formatDuration(durationMs);
  if (durationMs < 1) return "<1ms";
  return durationMs < SECOND_MS ? `${Math.floor(durationMs)}ms` : `${(durationMs / SECOND_MS).toFixed(1)}s`;
}

export function formatDate(date: string | number): string {
  return new Date(date).toLocaleDateString("en", { dateStyle: "medium" });
}

export function formatDateTime(date: string | number): string {
  return new Date(date).toLocaleString("en", { dateStyle: "medium", timeStyle: "short" });
}

/** Turns "needs-review" into "Needs review". */
export function sentence(identifier: string): string {
  return identifier.charAt(0).toUpperCase() + identifier.slice(1).replace(/[-_]/g, " ");
}
