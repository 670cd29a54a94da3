"use client";

import type { ReactNode } from "react";
import { useApi } from "@/components/api/hooks";
import { useRepository } from "@/components/shell/repository-context";
import { ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Change } from "@/components/ui/change";
import { formatCount, formatPercent, formatUsd, plural } from "@/components/ui/format";
import { Stat, Stats } from "@/components/ui/stat";
import { Loaded } from "@/components/ui/states";
import { coverageOf, firstCoverageOf } from "@/lib/insights/coverage/shares";
import { GROUP_NAMES } from "@/lib/layers/groups";

const range = "30d";

/** Shows the headline figures of the screens Results and Coverage, from the same routes. */
export function Achieved(): ReactNode {
  const { api, href } = useRepository();
  const query = useApi(`${api}/results`, { range }, { refresh: "slow" });
  const points = useApi(`${api}/coverage/trend`, { range }, { refresh: "slow" }).data?.points ?? [];
  const latest = points.at(-1)?.groups;
  const group = latest?.mvvm ? "mvvm" : "app";
  const coverage = coverageOf(latest?.[group]);
  return (
    <Card
      title="Achieved"
      description="In the last 30 days"
      actions={
        <ButtonLink size="sm" variant="ghost" href={`${href}/results?range=${range}`}>
          More figures
        </ButtonLink>
      }
    >
      <Loaded query={query}>
        {({ merged, closed, testCases, lostTestCases, linesCovered, regressionsCaught, costUsd }) => (
          <Stats className="rounded-none border-0 lg:grid-cols-5">
            <Stat label="Pull requests merged" hint={`${formatCount(closed)} closed`}>
              {formatCount(merged)}
            </Stat>
            <Stat
              label="Test cases merged"
              hint={`${plural(linesCovered, "line")} newly covered${lostTestCases > 0 ? `; ${plural(lostTestCases, "more case")} lost` : ""}`}
            >
              {formatCount(testCases)}
            </Stat>
            <Stat
              label={`Coverage: ${GROUP_NAMES[group]}`}
              hint={<Change from={firstCoverageOf(points, group)} to={coverage} />}
            >
              {formatPercent(coverage)}
            </Stat>
            <Stat label="Regressions caught" hint={regressionsCaught === null ? "No test results" : "By merged tests"}>
              {formatCount(regressionsCaught)}
            </Stat>
            <Stat
              label="Cost"
              hint={costUsd === null ? "No run in this range reported a cost" : "Without work on flaky tests"}
            >
              {formatUsd(costUsd)}
            </Stat>
          </Stats>
        )}
      </Loaded>
    </Card>
  );
}
