"use client";

import { ChartColumn } from "lucide-react";
import type { ReactNode } from "react";
import { apiUrl } from "@/components/api/client";
import { useApi } from "@/components/api/hooks";
import type { Json } from "@/components/api/routes";
import { useGroup } from "@/components/coverage/groups";
import { useRepository } from "@/components/shell/repository-context";
import { ButtonLink } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { Card } from "@/components/ui/card";
import { ExportLink } from "@/components/ui/export-link";
import { Select } from "@/components/ui/field";
import { formatCount, formatDuration, formatUsd, formatWholePercent, plural, shareOf } from "@/components/ui/format";
import { Page } from "@/components/ui/page";
import { RangePicker, rangePhrase, useRange } from "@/components/ui/range";
import { Stat, Stats } from "@/components/ui/stat";
import { EmptyState, Loaded } from "@/components/ui/states";
import type { Results } from "@/lib/insights/results/results";
import { GROUP_NAMES, LAYER_GROUPS, type LayerGroup } from "@/lib/layers/groups";
import { FunnelSteps } from "./funnel-steps";
import { OutcomesChart } from "./outcomes-chart";

export function ResultsScreen(): ReactNode {
  const { api, href } = useRepository();
  const [[range], [group, setGroup]] = [useRange(), useGroup()];
  const filter = { ...range, group };
  const query = useApi(`${api}/results`, filter, { refresh: "slow" });
  return (
    <Page
      title="Results"
      actions={
        <>
          <RangePicker />
          <Select aria-label="Layer" value={group} onChange={({ target }) => setGroup(target.value as LayerGroup)}>
            {LAYER_GROUPS.map((name) => (
              <option key={name} value={name}>
                {name === "app" ? "Any layer" : GROUP_NAMES[name]}
              </option>
            ))}
          </Select>
          <ExportLink href={apiUrl(`${api}/exports/results`, filter)} />
        </>
      }
    >
      <Caught count={query.data?.regressionsCaught} />
      <Loaded query={query}>
        {(results) =>
          results.attemptFunnel[0]?.count || results.costUsd ? (
            <>
              <Figures {...results} />
              <Lost {...results} />
              {results.series.length > 0 && <OutcomesChart {...results} />}
              <FunnelSteps {...results} />
            </>
          ) : (
            <Card>
              <EmptyState
                icon={ChartColumn}
                title="No work in this range"
                action={<ButtonLink href={`${href}/workers`}>Go to the backfill</ButtonLink>}
              >
                Choose another range or layer, or run the backfill to start the first files.
              </EmptyState>
            </Card>
          )
        }
      </Loaded>
    </Page>
  );
}

function Caught({ count }: { count?: number | null }): ReactNode {
  const { href } = useRepository();
  const [[range], [group]] = [useRange(), useGroup()];
  if (!count) return null;
  const link = (
    <ButtonLink size="sm" href={{ pathname: `${href}/after-merge`, query: range }}>
      {group === "app" ? "See what they caught" : "See those of all layers"}
    </ButtonLink>
  );
  return (
    <Callout tone="success" action={link}>
      The merged tests caught {plural(count, "regression")} {rangePhrase(range)}.
    </Callout>
  );
}

function Lost({ lostTestCases, lostTestLines, lostPullRequests }: Json<Results>): ReactNode {
  const { href } = useRepository();
  const [range] = useRange();
  if (lostTestCases + lostTestLines + lostPullRequests === 0) return null;
  const link = (
    <ButtonLink size="sm" href={{ pathname: `${href}/after-merge`, query: { ...range, tab: "tests" } }}>
      See the merged ones
    </ButtonLink>
  );
  return (
    <Callout action={link}>
      Lost since the merge, and not counted as tests here: {plural(lostTestCases, "case")} in{" "}
      {plural(lostTestLines, "test line")}.
      {lostPullRequests > 0 && ` Nothing is left of ${plural(lostPullRequests, "pull request")}.`}
    </Callout>
  );
}

function Figures(results: Json<Results>): ReactNode {
  const { merged, closed, testFiles, testCases, ciFinished, greenAtFirstTry, costUsd, shareOfNewTests } = results;
  const [selectedFiles = 0, mergedFiles = 0] = [results.funnel[0]?.count, results.funnel.at(-1)?.count];
  return (
    <Stats>
      <Stat
        label="Pull requests merged"
        hint={`For ${plural(mergedFiles, "file")}, with ${plural(results.linesCovered, "line")} newly covered`}
      >
        {formatCount(merged)}
      </Stat>
      <Stat label="Test lines merged" hint={`${plural(testCases, "case")} in ${plural(testFiles, "test file")}`}>
        {formatCount(results.testLines)}
      </Stat>
      <Stat
        label="Share of all new tests"
        hint={
          shareOfNewTests === null
            ? "No new test lines counted"
            : `of ${plural(results.allTestLines, "test line")} added`
        }
      >
        {formatWholePercent(shareOfNewTests)}
      </Stat>
      <Stat
        label="Cost per merge"
        hint={
          costUsd === null
            ? "No run in this range reported a cost"
            : `${formatUsd(costUsd)} in all, without work on flaky tests`
        }
      >
        {formatUsd(costUsd === null ? null : shareOf(costUsd, merged))}
      </Stat>
      <Stat label="Merge rate" hint={`${formatCount(merged)} merged, ${formatCount(closed)} closed`}>
        {formatWholePercent(shareOf(merged, merged + closed))}
      </Stat>
      <Stat
        label="Green on first try"
        hint={`${formatCount(greenAtFirstTry)} of ${formatCount(ciFinished)} needed no repair`}
      >
        {formatWholePercent(shareOf(greenAtFirstTry, ciFinished))}
      </Stat>
      <Stat label="Time to review" hint={`Median of ${formatCount(results.reviewed)}, from opening`}>
        {formatDuration(results.medianReviewMs)}
      </Stat>
      <Stat
        label="Selected to merged"
        hint={`${formatCount(mergedFiles)} of ${plural(selectedFiles, "file")} worked on`}
      >
        {formatWholePercent(shareOf(mergedFiles, selectedFiles))}
      </Stat>
    </Stats>
  );
}
