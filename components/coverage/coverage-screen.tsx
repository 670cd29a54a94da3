"use client";

import { ChartLine, X } from "lucide-react";
import type { ReactNode } from "react";
import { apiUrl } from "@/components/api/client";
import { useApi } from "@/components/api/hooks";
import type { Json } from "@/components/api/routes";
import { Goals } from "@/components/goals/goals";
import { useRepository } from "@/components/shell/repository-context";
import { Button, ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Change } from "@/components/ui/change";
import { Legend } from "@/components/ui/chart";
import { Code } from "@/components/ui/code";
import { ExportLink } from "@/components/ui/export-link";
import { formatPercent } from "@/components/ui/format";
import { Page } from "@/components/ui/page";
import { RangePicker, rangePhrase, useRange } from "@/components/ui/range";
import { useRowKeys } from "@/components/ui/shortcuts";
import { Stat, Stats } from "@/components/ui/stat";
import { EmptyState, Loaded } from "@/components/ui/states";
import { RelativeTime } from "@/components/ui/time";
import type { CoverageTrend } from "@/lib/insights/coverage/coverage";
import { coverageOf, firstCoverageOf } from "@/lib/insights/coverage/shares";
import { periodOf } from "@/lib/insights/range";
import { GROUP_NAMES, type LayerGroup } from "@/lib/layers/groups";
import { MVVM_LAYERS } from "@/lib/layers/layers";
import { Breakdown } from "./breakdown";
import { CoverageChart } from "./coverage-chart";
import { GROUP_COLORS, useGroup } from "./groups";
import { LayerTable } from "./layer-table";

const HEADLINE_GROUPS: LayerGroup[] = ["app", "mvvm", ...MVVM_LAYERS];

export function CoverageScreen(): ReactNode {
  const { api } = useRepository();
  const [[range], [group]] = [useRange(), useGroup()];
  const query = useApi(`${api}/coverage/trend`, range);
  useRowKeys();
  return (
    <Page
      title="Coverage"
      actions={
        <>
          <RangePicker />
          <ExportLink href={apiUrl(`${api}/exports/coverage`, { ...range, group: group === "app" ? null : group })} />
        </>
      }
    >
      <Loaded query={query}>{(trend) => <Trend {...trend} />}</Loaded>
    </Page>
  );
}

function Trend({ points, from }: Json<CoverageTrend>): ReactNode {
  const { api } = useRepository();
  const [[range], [group, setGroup]] = [useRange(), useGroup()];
  const latest = points.at(-1);
  if (!latest) return periodOf(range).isOver ? <NoReportThen /> : <NoReport />;
  const charted = group === "app" ? HEADLINE_GROUPS.filter((candidate) => latest.groups[candidate]) : [group];
  return (
    <>
      <Stats className="lg:grid-cols-5 max-lg:*:first:col-span-2">
        {HEADLINE_GROUPS.map((headline) => {
          const now = coverageOf(latest.groups[headline]);
          const change = (
            <>
              <Change from={firstCoverageOf(points, headline)} to={now} /> {rangePhrase(range)}
            </>
          );
          return (
            <Stat key={headline} label={GROUP_NAMES[headline]} hint={now === null ? "No such files" : change}>
              {formatPercent(now)}
            </Stat>
          );
        })}
      </Stats>
      {!periodOf(range).isOver && <Goals />}
      <Card
        title="Over time"
        description={
          <>
            Last report <RelativeTime date={latest.takenAt} />, at {latest.commit.slice(0, 7)}
          </>
        }
        actions={
          group !== "app" && (
            <Button size="sm" aria-label={`Stop filtering by ${GROUP_NAMES[group]}`} onClick={() => setGroup("app")}>
              {GROUP_NAMES[group]} <X />
            </Button>
          )
        }
      >
        <div className="flex flex-col items-center gap-2 p-4 pl-2">
          <CoverageChart points={points} from={from} groups={charted} />
          <Legend series={charted.map((shown) => ({ name: GROUP_NAMES[shown], color: GROUP_COLORS[shown] }))} />
        </div>
      </Card>
      <Card
        title="By layer"
        description="Choose one to filter this page"
        actions={<ExportLink href={apiUrl(`${api}/exports/strength`, range)}>Export strength</ExportLink>}
      >
        <LayerTable points={points} />
      </Card>
      {/* The breakdown refreshes slowly, so the key remounts it when a new report arrives. */}
      <Breakdown key={latest.commit} />
    </>
  );
}

function NoReportThen(): ReactNode {
  return (
    <Card>
      <EmptyState icon={ChartLine} title="No coverage report by then">
        Choose a range that ends later.
      </EmptyState>
    </Card>
  );
}

function NoReport(): ReactNode {
  const { id } = useRepository();
  return (
    <Card>
      <EmptyState
        icon={ChartLine}
        title="No coverage report yet"
        action={<ButtonLink href={`/r/${id}/setup`}>Finish setting up</ButtonLink>}
      >
        Send one from CI with <Code>coverloop upload</Code>, or give <Code>.coverloop.yml</Code> a coverage command. It
        shows here as soon as a worker has read it.
      </EmptyState>
    </Card>
  );
}
