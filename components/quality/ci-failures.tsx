"use client";

import { CircleCheck } from "lucide-react";
import Link from "next/link";
import { parseAsString, useQueryStates } from "nuqs";
import type { ReactNode } from "react";
import { useApi } from "@/components/api/hooks";
import type { Json } from "@/components/api/routes";
import { useRepository } from "@/components/shell/repository-context";
import { Badge } from "@/components/ui/badge";
import { Callout } from "@/components/ui/callout";
import { Card } from "@/components/ui/card";
import { CodeBlock } from "@/components/ui/code";
import { DisclosureRow } from "@/components/ui/disclosure-row";
import { formatWholePercent, plural } from "@/components/ui/format";
import { usePaging } from "@/components/ui/pager";
import { rangePhrase, useRange } from "@/components/ui/range";
import { EmptyState, Loaded } from "@/components/ui/states";
import { RowTime } from "@/components/ui/time";
import type { CiFailureView } from "@/lib/insights/quality/ci-failures";
import { CountBars } from "./count-bars";
import { FilteredList } from "./filtered-list";

const LEADING = "var(--color-chart-1)";
const TRAILING = "var(--color-chart-8)";

export function CiFailures(): ReactNode {
  const { api } = useRepository();
  const [range] = useRange();
  const [filter, setFilter] = useQueryStates({ job: parseAsString, rule: parseAsString });
  const paging = usePaging(20);
  const summary = useApi(`${api}/ci-failures/summary`, range, { refresh: "slow" });
  const list = useApi(`${api}/ci-failures`, { ...range, ...filter, ...paging.query }, { refresh: "slow" });
  const only = [filter.rule, filter.job].filter(Boolean).join(" in ");
  function choose(next: Partial<typeof filter>): void {
    setFilter({ job: null, rule: null, ...next });
    paging.setPage(1);
  }
  return (
    <Loaded query={summary}>
      {({ failures, jobs, rules, behindTopRules }) => {
        if (failures === 0) {
          return (
            <EmptyState icon={CircleCheck} title={`No generated change turned CI red ${rangePhrase(range)}`}>
              When one does, its job and the lint rules in its log are counted here.
            </EmptyState>
          );
        }
        const top = rules.slice(0, 2).map(({ name }) => name);
        return (
          <>
            {top.length > 0 && (
              <Callout tone="accent">
                <strong className="font-semibold">{top.join(" and ")}</strong> {top.length > 1 ? "are" : "is"} behind{" "}
                {formatWholePercent(behindTopRules / failures)} of {plural(failures, "failure")}. Run that linter as the
                lint command in .coverloop.yml, and the agent hears of it before a pull request opens.
              </Callout>
            )}
            <div className="grid grid-cols-1 gap-4 lg:grid-cols-2">
              <Card title="By lint rule">
                {rules.length === 0 && <p className="px-4 pt-3 text-muted">No log named a lint rule.</p>}
                <CountBars
                  rows={rules.map((rule) => ({ ...rule, color: top.includes(rule.name) ? LEADING : TRAILING }))}
                  whole={failures}
                  isChosen={({ name }) => name === filter.rule}
                  onChoose={(rule) => choose({ rule: rule?.name ?? null })}
                />
              </Card>
              <Card title="By job">
                <CountBars
                  rows={jobs.map((job) => ({ ...job, color: TRAILING }))}
                  whole={failures}
                  isChosen={({ name }) => name === filter.job}
                  onChoose={(job) => choose({ job: job?.name ?? null })}
                />
              </Card>
            </div>
            <FilteredList title="Red jobs" only={only} onShowAll={() => choose({})} query={list} paging={paging}>
              {(failure) => <FailureRow {...failure} />}
            </FilteredList>
          </>
        );
      }}
    </Loaded>
  );
}

function FailureRow({
  job,
  rules,
  excerpt,
  createdAt,
  pullRequest: { number, title },
}: Json<CiFailureView>): ReactNode {
  const { href } = useRepository();
  const summary = (
    <>
      <span className="min-w-0 flex-1 truncate">
        <span className="mr-2 text-muted tabular-nums">#{number}</span> {title}
      </span>
      <span className="max-w-56 truncate font-mono text-muted text-xs max-md:hidden">{rules.join(", ")}</span>
      <span className="flex md:w-24">
        <Badge className="max-w-full">
          <span className="max-w-32 truncate">{job}</span>
        </Badge>
      </span>
      <RowTime date={createdAt} />
    </>
  );
  return (
    <DisclosureRow summary={summary}>
      <CodeBlock className="bg-surface">{excerpt || "The job left no log."}</CodeBlock>
      <Link href={`${href}/pulls/${number}`} className="link self-start text-xs">
        Open pull request #{number}
      </Link>
    </DisclosureRow>
  );
}
