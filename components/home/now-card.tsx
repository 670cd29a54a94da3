"use client";

import Link from "next/link";
import type { ReactNode } from "react";
import type { Json } from "@/components/api/routes";
import { FaultCount } from "@/components/runs/fault-count";
import { RunStatus, TASK_NAMES } from "@/components/runs/run-status";
import { useCounts, useRepository } from "@/components/shell/repository-context";
import { Card } from "@/components/ui/card";
import { fileName } from "@/components/ui/code";
import { plural } from "@/components/ui/format";
import { ROW_TARGET } from "@/components/ui/table";
import { RelativeTime } from "@/components/ui/time";
import type { Home } from "@/lib/insights/home/home";
import { MINUTE_MS } from "@/lib/platform/time";
import { MoreRow, QuietRow } from "./rows";

/** Says what the agents are doing, and when more work starts. */
export function NowCard({ liveRuns, backfill }: Json<Home>): ReactNode {
  const moreRuns = (useCounts()?.liveRuns ?? 0) - liveRuns.length;
  return (
    <Card title="Now">
      <div className="divide-y">
        {liveRuns.length === 0 && <QuietRow>No agent is at work.</QuietRow>}
        {liveRuns.map((run) => (
          <RunRow key={run.id} {...run} />
        ))}
        {liveRuns.length > 0 && moreRuns > 0 && (
          <MoreRow to="/runs?status=live">{plural(moreRuns, "more run")}</MoreRow>
        )}
        <MoreRow to="/pulls">{plural(backfill.inFlight, "pull request")} open or being written</MoreRow>
        <MoreRow to="/workers">
          <NextBackfill {...backfill} />
        </MoreRow>
      </div>
    </Card>
  );
}

export function NextBackfill({ blocker, nextAt, batch, lastBatches }: Json<Home>["backfill"]): ReactNode {
  if (blocker || !nextAt) return `No new file starts by itself. ${blocker ?? ""}`;
  const isDue = Date.parse(nextAt) - Date.now() < MINUTE_MS;
  const when = isDue ? "within a minute" : <RelativeTime date={nextAt} />;
  const [last] = lastBatches;
  if (last && lastBatches.every(({ runs }) => runs === 0))
    return (
      <>
        The backfill looks for new files again {when}. Last time: {last.message}
      </>
    );
  return (
    <>
      Up to {plural(batch, "new file")} will start {when}.
    </>
  );
}

function RunRow(run: Json<Home>["liveRuns"][number]): ReactNode {
  const { href } = useRepository();
  const { id, task, paths, step, reason, faultProgress } = run;
  return (
    <div className="relative min-h-11 content-center px-4 py-2 hover:bg-subtle">
      <div className="flex items-center justify-between gap-3">
        <Link href={`${href}/runs/${id}`} prefetch={false} data-row className={`truncate font-medium ${ROW_TARGET}`}>
          {TASK_NAMES[task]}: {paths.map(fileName).join(", ")}
        </Link>
        <RunStatus {...run} />
      </div>
      <div className="wrap-anywhere line-clamp-2 text-muted text-xs">
        {faultProgress ? <FaultCount {...faultProgress} /> : (step ?? reason)}
      </div>
    </div>
  );
}
