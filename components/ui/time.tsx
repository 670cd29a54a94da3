"use client";

import { type ReactNode, useEffect, useState } from "react";
import { MINUTE_MS, SECOND_MS } from "@/lib/platform/time";
import { formatDateTime, formatDuration } from "./format";

export function useNow(everyMs: number): number {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), everyMs);
    return () => clearInterval(timer);
  }, [everyMs]);
  return now;
}

/** Shows a time as "3h ago" or "in 2d", with the exact time on hover. */
export function RelativeTime({ date }: { date: string }): ReactNode {
  const agoMs = useNow(20 * SECOND_MS) - Date.parse(date);
  const span = formatDuration(Math.abs(agoMs), 1);
  return (
    <time dateTime={date} title={formatDateTime(date)} className="whitespace-nowrap">
      {Math.abs(agoMs) < MINUTE_MS ? "just now" : agoMs > 0 ? `${span} ago` : `in ${span}`}
    </time>
  );
}

/** The time at the end of a list's row. A phone has no room for it. */
export function RowTime({ date }: { date: string }): ReactNode {
  return (
    <span className="w-14 text-right text-muted text-xs max-sm:hidden">
      <RelativeTime date={date} />
    </span>
  );
}

/** Shows a duration, which keeps counting up until it is given an end time. */
export function Elapsed({ from, to }: { from: string; to?: string | null }): ReactNode {
  return to ? formatDuration(Date.parse(to) - Date.parse(from)) : <RunningDuration from={from} />;
}

function RunningDuration({ from }: { from: string }): ReactNode {
  return formatDuration(useNow(SECOND_MS) - Date.parse(from));
}
