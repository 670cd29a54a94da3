"use client";

import { Timer } from "lucide-react";
import type { ReactNode } from "react";
import { useApi } from "@/components/api/hooks";
import { useRepository } from "@/components/shell/repository-context";
import { Card } from "@/components/ui/card";
import { formatTestTime } from "@/components/ui/format";
import { Pager, usePaging } from "@/components/ui/pager";
import { EmptyState, Loaded } from "@/components/ui/states";
import { CaseTitle } from "./links";

export function SlowestCases(): ReactNode {
  const { api } = useRepository();
  const paging = usePaging(20);
  const query = useApi(`${api}/after-merge/slowest`, paging.query, { refresh: "slow" });
  return (
    <Card
      title="The slowest cases"
      description="Each merged case's own time when it last passed, without the build and the runner's start."
    >
      <Loaded query={query}>
        {({ items, total }) => (
          <>
            {total === 0 && (
              <EmptyState icon={Timer} title="No case has been timed">
                The times come with the test results.
              </EmptyState>
            )}
            <ol>
              {items.map(({ id, durationMs, ...testCase }) => (
                <li key={id} className="flex items-center gap-3 border-t px-4 py-2 first:border-t-0">
                  <CaseTitle {...testCase} />
                  <span className="whitespace-nowrap font-medium tabular-nums">{formatTestTime(durationMs)}</span>
                </li>
              ))}
            </ol>
            <Pager paging={paging} total={total} />
          </>
        )}
      </Loaded>
    </Card>
  );
}
