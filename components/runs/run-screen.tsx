"use client";

import Link from "next/link";
import { useParams } from "next/navigation";
import { parseAsStringLiteral, useQueryState } from "nuqs";
import type { ReactNode } from "react";
import { useApi } from "@/components/api/hooks";
import type { Json } from "@/components/api/routes";
import { useRepository } from "@/components/shell/repository-context";
import { Callout } from "@/components/ui/callout";
import { Card } from "@/components/ui/card";
import { fileName } from "@/components/ui/code";
import { formatCompact, formatUsd, NO_VALUE } from "@/components/ui/format";
import { Page } from "@/components/ui/page";
import { Prose } from "@/components/ui/prose";
import { useRowKeys } from "@/components/ui/shortcuts";
import { Stat, Stats } from "@/components/ui/stat";
import { Loaded } from "@/components/ui/states";
import { Tabs } from "@/components/ui/tabs";
import { Elapsed, RelativeTime } from "@/components/ui/time";
import type { RunDetail } from "@/lib/insights/runs/runs";
import { FIX_FLAKE_CAMPAIGN, REMOVE_FLAKE_CAMPAIGN } from "@/lib/settings/campaign-names";
import { FaultCount } from "./fault-count";
import { Rounds } from "./rounds";
import { RunActions } from "./run-actions";
import { RunStatus, STATUS_STYLES, TASK_NAMES } from "./run-status";
import { Timeline, Transcript } from "./timeline";
import { useRunEvents } from "./use-run-events";

const TABS = ["events", "transcript", "rounds", "brief"] as const;
const FLAKE_VERBS = new Map([
  [FIX_FLAKE_CAMPAIGN, "Fix"],
  [REMOVE_FLAKE_CAMPAIGN, "Remove"],
]);

export function RunScreen(): ReactNode {
  const { api, href } = useRepository();
  const { runId } = useParams<{ runId: string }>();
  const runPath = `${api}/runs/${runId}` as const;
  const query = useApi(runPath, {}, { refresh: "live" });
  const run = query.data;
  const events = useRunEvents(runPath, !run?.endedAt);
  const [tab, setTab] = useQueryState("tab", parseAsStringLiteral(TABS).withDefault("events"));
  useRowKeys();
  return (
    <Page
      parent={{ label: "Runs", href: `${href}/runs` }}
      title={run ? titleOf(run) : "Run"}
      actions={run && <RunActions run={run} events={events.data} />}
    >
      <Loaded query={query}>
        {(run) => (
          <>
            <RunOverview {...run} />
            <Figures {...run} />
            <Tabs
              label="Run"
              value={tab}
              onChange={setTab}
              options={[
                { value: "events", label: "Events" },
                { value: "transcript", label: "Transcript" },
                { value: "rounds", label: "Rounds", count: run.rounds.length },
                { value: "brief", label: "Brief" },
              ]}
            >
              {tab === "rounds" ? (
                <Rounds runPath={runPath} rounds={run.rounds} deliveredRound={run.deliveredRound} />
              ) : tab === "brief" ? (
                <Card padded>
                  <Prose>{run.brief}</Prose>
                </Card>
              ) : (
                <Card>
                  <Loaded query={events}>
                    {(all) =>
                      tab === "events" ? (
                        <Timeline events={all} startedAt={run.startedAt ?? run.createdAt} live={!run.endedAt} />
                      ) : (
                        <Transcript events={all} />
                      )
                    }
                  </Loaded>
                </Card>
              )}
            </Tabs>
          </>
        )}
      </Loaded>
    </Page>
  );
}

function titleOf({ task, campaign, paths }: Json<RunDetail>): string {
  const verb = task === "write" && FLAKE_VERBS.get(campaign);
  if (verb) return `${verb} a flaky test: ${fileName(paths.at(-1) ?? "")}`;
  return `${TASK_NAMES[task]}: ${paths.map(fileName).join(", ")}`;
}

function RunOverview({
  status,
  paths,
  reason,
  pullRequest,
  retryOf,
  retriedAs,
  nextTryAt,
  needsPerson,
  deadline,
  faultProgress,
}: Json<RunDetail>): ReactNode {
  const { href } = useRepository();
  const links = [
    pullRequest && { label: `Pull request #${pullRequest.number}`, to: `/pulls/${pullRequest.number}` },
    retryOf && { label: "The run that this retries", to: `/runs/${retryOf}` },
    retriedAs && { label: "Its retry", to: `/runs/${retriedAs}` },
  ];
  return (
    <>
      <div className="flex flex-wrap items-center gap-x-3 gap-y-1.5">
        <RunStatus status={status} needsPerson={needsPerson} />
        <span className="wrap-anywhere mr-auto text-muted">{paths.join(", ")}</span>
        {links.map(
          (link) =>
            link && (
              <Link key={link.to} href={href + link.to} className="link">
                {link.label}
              </Link>
            ),
        )}
      </div>
      {faultProgress && (
        <Callout tone="accent">
          <FaultCount {...faultProgress} />
        </Callout>
      )}
      {reason && (
        <Callout tone={needsPerson ? "danger" : STATUS_STYLES[status].tone}>
          {/* The first line is enough, because the last event shows a rejection's whole reason. */}
          <Prose>{status === "rejected" ? (reason.split("\n")[0] ?? "") : reason}</Prose>
          {deadline && (
            <p className="mt-1">
              {needsPerson && "It goes on by itself once that is mended. "}
              {nextTryAt && (
                <>
                  The next try is due <RelativeTime date={nextTryAt} />.{" "}
                </>
              )}
              If nothing changes, it {needsPerson ? "ends" : "asks for a person"} <RelativeTime date={deadline} />.
            </p>
          )}
        </Callout>
      )}
    </>
  );
}

function Figures({
  createdAt,
  startedAt,
  endedAt,
  costUsd,
  inputTokens,
  outputTokens,
  agent,
  model,
  promptVersion,
  lessonsVersion,
}: Json<RunDetail>): ReactNode {
  return (
    <Stats>
      <Stat
        label="Waited for a worker"
        hint={
          <>
            Queued <RelativeTime date={createdAt} />
          </>
        }
      >
        <Elapsed from={createdAt} to={startedAt ?? endedAt} />
      </Stat>
      <Stat
        label="Ran for"
        hint={
          endedAt ? (
            <>
              Ended <RelativeTime date={endedAt} />
            </>
          ) : startedAt ? (
            "So far"
          ) : (
            "Not started"
          )
        }
      >
        {startedAt ? <Elapsed from={startedAt} to={endedAt} /> : NO_VALUE}
      </Stat>
      <Stat
        label="Tokens"
        hint={
          inputTokens + outputTokens > 0
            ? `${formatCompact(inputTokens)} in, ${formatCompact(outputTokens)} out`
            : "None reported"
        }
      >
        {inputTokens + outputTokens > 0 ? formatCompact(inputTokens + outputTokens) : NO_VALUE}
      </Stat>
      <Stat
        label="Cost"
        hint={
          agent
            ? [
                `Agent: ${agent}`,
                model,
                promptVersion && `prompt ${promptVersion}`,
                lessonsVersion && `lessons version ${lessonsVersion}`,
              ]
                .filter(Boolean)
                .join(", ")
            : "No agent"
        }
      >
        {formatUsd(costUsd)}
      </Stat>
    </Stats>
  );
}
