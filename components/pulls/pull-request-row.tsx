"use client";

import Link from "next/link";
import type { ReactNode } from "react";
import { AfterMergeBadge } from "@/components/after-merge/state-badge";
import { DiffSize } from "@/components/code/diff-view";
import { useRepository } from "@/components/shell/repository-context";
import { Badge } from "@/components/ui/badge";
import { plural, sentence } from "@/components/ui/format";
import { ROW_TARGET } from "@/components/ui/table";
import { RelativeTime } from "@/components/ui/time";
import type { Condition } from "@/lib/insights/pulls/conditions";
import { percentOf } from "@/lib/verification/describe-evidence";
import { ConditionIcon, StateIcon, type Summary } from "./status";

const CI: Record<Summary["ci"], Condition> = {
  green: { label: "Green", state: "met" },
  red: { label: "Red", state: "failed" },
  running: { label: "Running", state: "pending" },
  "not-started": { label: "No CI yet", state: "pending" },
  "needs-approval": { label: "Blocked", state: "failed" },
};

export function PullRequestRow({ pull }: { pull: Summary }): ReactNode {
  const { href } = useRepository();
  const { number, title, turn, layer, coverage, size, closeReason, blockingComments } = pull;
  const explained = turn === "needs-person" || turn === "agent" || turn === "approved";
  return (
    <li className="relative flex min-h-10 flex-wrap items-center gap-x-3 gap-y-1 px-4 py-2 hover:bg-subtle">
      <div className="flex min-w-0 grow basis-full items-center gap-2.5 lg:basis-0">
        <StateIcon {...pull} />
        <Link
          href={`${href}/pulls/${number}`}
          prefetch={false}
          data-row={number}
          className={`wrap-anywhere min-w-0 font-medium lg:truncate ${ROW_TARGET}`}
        >
          <span className="mr-1 font-normal text-muted tabular-nums">#{number}</span> {title}
        </Link>
        {pull.isRefactoring && <Badge tone="warning">Changes the app</Badge>}
        {blockingComments > 0 && <Badge tone="warning">{plural(blockingComments, "thread")}</Badge>}
        {pull.afterMerge && <AfterMergeBadge state={pull.afterMerge.state} />}
        {closeReason && <Badge>{sentence(closeReason)}</Badge>}
      </div>
      <div className="flex items-center gap-3 text-muted text-xs *:truncate max-lg:pl-6.5">
        <span className="w-20 max-xl:hidden">{layer && (layer === "ui" ? "UI" : sentence(layer))}</span>
        <span className="tabular-nums max-lg:empty:hidden lg:w-21 lg:text-right" title="Coverage before and after">
          {coverage && (
            <>
              {percentOf(coverage.coveredBefore, coverage.executableLines)}% →{" "}
              <span className="text-ink">{percentOf(coverage.coveredAfter, coverage.executableLines)}%</span>
            </>
          )}
        </span>
        <span className="lg:w-14 lg:text-right">{size && <DiffSize {...size} />}</span>
        <span className="flex items-center gap-1 lg:ml-3 lg:w-19 [&>svg]:size-3.5">
          <ConditionIcon state={CI[pull.ci].state} /> {CI[pull.ci].label}
        </span>
        <span className="w-24 max-lg:hidden">{pull.reviewers.join(", ")}</span>
        <span className="lg:w-14 lg:text-right">
          <RelativeTime date={pull.endedAt ?? pull.openedAt} />
        </span>
      </div>
      {explained && pull.reason && (
        <p className="wrap-anywhere -mt-1 basis-full pl-6.5 text-muted text-xs max-lg:mt-0">{pull.reason}</p>
      )}
    </li>
  );
}
