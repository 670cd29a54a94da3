"use client";

import Link from "next/link";
import type { ReactNode } from "react";
import type { Json } from "@/components/api/routes";
import { GROUP_COLORS } from "@/components/coverage/groups";
import { useRepository } from "@/components/shell/repository-context";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { formatCount, formatDate, formatPercent, NO_VALUE, plural } from "@/components/ui/format";
import { Prose } from "@/components/ui/prose";
import { Meter, Stat, Stats } from "@/components/ui/stat";
import { coverageOf } from "@/lib/insights/coverage/shares";
import { FRESH_DAYS, HORIZON_YEARS, MIN_WEEKS } from "@/lib/insights/goals/forecast";
import type { Goal as StoredGoal } from "@/lib/insights/goals/goals";
import type { Limit } from "@/lib/insights/goals/limit";
import { GROUP_NAMES } from "@/lib/layers/groups";

type Goal = Json<StoredGoal>;

const LIMITS: Record<Limit["kind"], [title: string, remedy: string, path: string]> = {
  pause: ["The work has stopped", "Start it again", "/workers"],
  "set-up": ["The backfill starts nothing", "Open the settings", "/settings"],
  workers: ["Workers limit the pace", "See the workers", "/workers"],
  reviewers: ["Reviewers limit the pace", "See what waits for a review", "/pulls"],
  budget: ["The budget limits the pace", "Raise the budget", "/settings?search=budget"],
  blockers: ["Blockers limit the pace", "See the blockers", "/blockers"],
  files: ["Too few files are eligible", "See why files are passed over", "/files"],
  selector: ["The selector puts other layers first", "Tune the selector", "/selector"],
  schedule: ["Only the schedule limits the pace", "Change the schedule", "/settings?search=backfill"],
};

/** An estimate has no more than two digits that mean anything. */
const roughUsd = new Intl.NumberFormat("en", { style: "currency", currency: "USD", maximumSignificantDigits: 2 })
  .format;
const signed = new Intl.NumberFormat("en", { signDisplay: "exceptZero", maximumFractionDigits: 0 }).format;

export function GoalRow({ goal, onEdit }: { goal: Goal; onEdit(): void }): ReactNode {
  const { can } = useRepository();
  const { group, percent, status, lines, shortfallLines, limit } = goal;
  const share = coverageOf(lines);
  return (
    <li aria-label={`Goal for ${GROUP_NAMES[group]}`}>
      <div className="flex flex-wrap items-center gap-x-3 gap-y-1 px-4 py-2.5">
        <h3 className="font-medium">
          {GROUP_NAMES[group]}: {percent}%
        </h3>
        {status === "met" && <Badge tone="success">Met</Badge>}
        {share !== null && (
          <p className="flex items-center gap-2 text-muted max-md:order-last max-md:w-full">
            <Meter share={Math.min(1, (100 * share) / percent)} color={GROUP_COLORS[group]} />
            {formatPercent(share)} now{shortfallLines > 0 && `, ${plural(shortfallLines, "line")} short`}
          </p>
        )}
        {can("admin") && (
          <Button size="sm" variant="ghost" className="ml-auto" onClick={onEdit}>
            Change
          </Button>
        )}
      </div>
      {status === "forecast" && <Forecast {...goal} />}
      {status !== "forecast" && status !== "met" && <p className="px-4 pb-3">{whyNoDate(goal)}</p>}
      {limit && <LimitLine {...limit} />}
    </li>
  );
}

function Forecast({ date, costUsd, pace }: Goal): ReactNode {
  if (!date || !pace) return null;
  const dates = date.latest
    ? `${formatDate(date.earliest)} to ${formatDate(date.latest)}, 8 times in 10`
    : `From ${formatDate(date.earliest)}, but the pace is so uneven that it may take over ${HORIZON_YEARS} years`;
  const costs =
    costUsd && `${roughUsd(costUsd.least)} ${costUsd.most === null ? "or more" : `to ${roughUsd(costUsd.most)}`}`;
  const unpriced = pace.unpricedRuns > 0 ? `. Too low, since ${plural(pace.unpricedRuns, "run")} reported no cost` : "";
  const noCost = pace.unpricedRuns > 0 ? "The agent reports no cost" : "No agent has worked on these files lately";
  return (
    <Stats className="rounded-none border-x-0 border-b-0 max-lg:*:first:col-span-2 lg:grid-cols-3">
      <Stat label="Likely date" hint={dates}>
        {formatDate(date.likely)}
      </Stat>
      <Stat label="Likely cost" hint={costs ? costs + unpriced : noCost}>
        {costUsd ? roughUsd(costUsd.likely) : NO_VALUE}
      </Stat>
      <Stat
        label="Lines nearer each week"
        hint={`${signed(pace.coveredLines)} covered and ${signed(pace.executableLines)} in all, on average over ${pace.weeks} weeks`}
      >
        {formatCount(pace.gainedLines)}
      </Stat>
    </Stats>
  );
}

function whyNoDate({ status, reachablePercent, reportedWeeks, pace }: Goal): string {
  if (status === "no-files") return "The last report has no such files.";
  if (status === "out-of-reach") {
    const most = formatPercent(Math.floor(10 * (reachablePercent ?? 0)) / 1000);
    return `The agents alone cannot reach it. If they covered every line of the eligible files, coverage would be ${most}.`;
  }
  if (status === "old-report") return `There is no forecast, because the last report is over ${FRESH_DAYS} days old.`;
  if (!pace)
    return `There is too little history for a forecast. It needs ${MIN_WEEKS} weeks with a new report since the agents began, and has ${reportedWeeks}.`;
  const verdict =
    pace.gainedLines > 0 ? `At this pace it would take over ${HORIZON_YEARS} years.` : "It has not come nearer.";
  return `${verdict} In an average week of the last ${pace.weeks}, covered lines changed by ${signed(pace.coveredLines)} and all lines by ${signed(pace.executableLines)}.`;
}

function LimitLine({ kind, evidence }: Limit): ReactNode {
  const { href } = useRepository();
  const [title, remedy, path] = LIMITS[kind];
  return (
    <div className="flex flex-wrap items-baseline gap-x-1.5 border-t px-4 py-2.5">
      <span className="font-medium">{title}.</span>
      <div className="min-w-0 text-muted">
        <Prose>{evidence}</Prose>
      </div>
      <Link href={href + path} className="link inline-flex items-center touch:min-h-11">
        {remedy}
      </Link>
    </div>
  );
}
