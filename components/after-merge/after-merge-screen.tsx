"use client";

import { GitMerge } from "lucide-react";
import { parseAsInteger, parseAsStringLiteral, useQueryStates } from "nuqs";
import type { ReactNode } from "react";
import { apiUrl } from "@/components/api/client";
import { useApi } from "@/components/api/hooks";
import { useRepository } from "@/components/shell/repository-context";
import { ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { ExportLink } from "@/components/ui/export-link";
import { Page } from "@/components/ui/page";
import { RangePicker, useRange } from "@/components/ui/range";
import { useRowKeys } from "@/components/ui/shortcuts";
import { EmptyState, Loaded } from "@/components/ui/states";
import { Tabs } from "@/components/ui/tabs";
import { Failures } from "./failures";
import { Figures } from "./figures";
import { Flakes } from "./flakes";
import { MergedTests } from "./merged-tests";
import { ResultsNotices } from "./results-notices";
import { SlowestCases } from "./slowest-cases";

const TABS = [
  { value: "regressions", label: "Regressions" },
  { value: "flakes", label: "Flakes" },
  { value: "tests", label: "Still there" },
  { value: "time", label: "CI time" },
] as const;

const CONTENT = { regressions: Failures, flakes: Flakes, tests: MergedTests, time: SlowestCases };

export function AfterMergeScreen(): ReactNode {
  const { api } = useRepository();
  const [range] = useRange();
  const [{ tab }, setPlace] = useQueryStates({
    tab: parseAsStringLiteral(TABS.map(({ value }) => value)).withDefault("regressions"),
    page: parseAsInteger,
  });
  const query = useApi(`${api}/after-merge`, range);
  useRowKeys();
  const exports = {
    regressions: apiUrl(`${api}/exports/failures`, range),
    flakes: apiUrl(`${api}/exports/flakes`, range),
    tests: apiUrl(`${api}/exports/merged-tests`, range),
    // The CI time is that of all the cases, whenever they were merged.
    time: apiUrl(`${api}/exports/merged-tests`, { range: "all" }),
  };
  const Content = CONTENT[tab];
  return (
    <Page
      title="After the merge"
      actions={
        <>
          <RangePicker />
          <ExportLink href={exports[tab]} />
        </>
      }
    >
      <Loaded query={query}>
        {(totals) =>
          totals.hasMergedTests ? (
            <>
              <Figures {...totals} />
              <ResultsNotices {...totals} />
              <Tabs
                label="After the merge"
                value={tab}
                options={TABS}
                onChange={(next) => setPlace({ tab: next, page: null })}
              >
                <Content {...totals} />
              </Tabs>
            </>
          ) : (
            <NothingMerged />
          )
        }
      </Loaded>
    </Page>
  );
}

function NothingMerged(): ReactNode {
  const { href, isSample } = useRepository();
  return (
    <Card>
      <EmptyState
        icon={GitMerge}
        title="No test has merged yet"
        action={<ButtonLink href={`${href}/pulls`}>Go to the pull requests</ButtonLink>}
      >
        Once one has, this screen shows the regressions that it catches, whether it flakes, and whether it is still
        there.
        {isSample && " Approve a pull request, and then come back to commit a scripted bug for its tests to catch."}
      </EmptyState>
    </Card>
  );
}
