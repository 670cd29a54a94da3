"use client";

import { CircleCheck } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { request } from "@/components/api/client";
import { useAction, useApi } from "@/components/api/hooks";
import type { Json } from "@/components/api/routes";
import { useRepository } from "@/components/shell/repository-context";
import { Badge, type Tone } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { CodeBlock } from "@/components/ui/code";
import { Pager, usePaging } from "@/components/ui/pager";
import { Prose } from "@/components/ui/prose";
import { rangePhrase, useRange } from "@/components/ui/range";
import { EmptyState, Loaded } from "@/components/ui/states";
import { RelativeTime } from "@/components/ui/time";
import type { FlakeView } from "@/lib/insights/after-merge/flakes";
import { NO_RESULTS, type Totals } from "./figures";
import { CaseTitle, CommitLink, PullRequestLink } from "./links";

type Flake = Json<FlakeView>;
type Standing = [label: string, tone: Tone];

const STAGES: Record<Flake["stage"], Standing> = {
  waiting: ["Waiting", "warning"],
  reproducing: ["Being reproduced", "accent"],
  fixing: ["Being fixed", "accent"],
  removing: ["Being removed", "accent"],
  fixed: ["Fixed", "success"],
  removed: ["Removed", "neutral"],
  stopped: ["Left alone", "warning"],
};

function standingOf({ stage, needsPerson, endedAt }: Flake): Standing {
  if (needsPerson) return ["Needs a person", "danger"];
  return endedAt && stage !== "fixed" && stage !== "removed" ? ["Ended", "neutral"] : STAGES[stage];
}

export function Flakes({ regressions }: Totals): ReactNode {
  const { api } = useRepository();
  const [range] = useRange();
  const paging = usePaging(20);
  const query = useApi(`${api}/flakes`, { ...range, ...paging.query });
  return (
    <Card title="Flakes" description="A merged test both passed and failed on one commit.">
      <Loaded query={query}>
        {({ items, total }) => (
          <>
            {total === 0 && regressions === null && <EmptyState title={NO_RESULTS} />}
            {total === 0 && regressions !== null && (
              <EmptyState icon={CircleCheck} title={`No flake seen ${rangePhrase(range)}`}>
                A flake shows only where the tests run more than once on a commit, as when a red job is run again.
              </EmptyState>
            )}
            <ol>
              {items.map((flake) => (
                <FlakeRow key={flake.id} {...flake} />
              ))}
            </ol>
            <Pager paging={paging} total={total} />
          </>
        )}
      </Loaded>
    </Card>
  );
}

function FlakeRow(flake: Flake): ReactNode {
  const { id, commit, seenAt, endedAt, stage, reason, message, remedy, runId } = flake;
  const { api, href, can } = useRepository();
  const fix = useAction(() => request("POST", `${api}/flakes/${id}/fix`));
  const [label, tone] = standingOf(flake);
  return (
    <li className="flex flex-col gap-2 border-t px-4 py-3 first:border-t-0">
      <div className="flex items-start gap-3">
        <CaseTitle {...flake} />
        <Badge tone={tone}>{label}</Badge>
      </div>
      {reason && <Prose>{reason}</Prose>}
      {remedy && (
        <p className="wrap-anywhere">
          Pull request <PullRequestLink {...remedy} /> {remedy.state === "open" ? "is open" : `was ${remedy.state}`}.
        </p>
      )}
      <p className="text-muted text-xs">
        It passed and failed on <CommitLink commit={commit} />, <RelativeTime date={seenAt} />.{" "}
        {runId && !remedy && (
          <Link href={`${href}/runs/${runId}`} prefetch={false} className="link">
            Open its run
          </Link>
        )}
      </p>
      {message && (
        <details>
          <summary className="text-muted text-xs">How it failed</summary>
          <CodeBlock className="mt-2">{message}</CodeBlock>
        </details>
      )}
      {stage === "stopped" && !endedAt && can("admin") && (
        <Button size="sm" className="self-start" busy={fix.isPending} onClick={() => fix.mutate()}>
          Ask for a fix
        </Button>
      )}
    </li>
  );
}
