"use client";

import Link from "next/link";
import { parseAsStringLiteral, useQueryState } from "nuqs";
import type { ReactNode } from "react";
import { useApi } from "@/components/api/hooks";
import type { Json } from "@/components/api/routes";
import { useRepository } from "@/components/shell/repository-context";
import { Card } from "@/components/ui/card";
import { formatCount, plural, sentence } from "@/components/ui/format";
import { Pager, usePaging } from "@/components/ui/pager";
import { rangePhrase, useRange } from "@/components/ui/range";
import { EmptyState, Loaded } from "@/components/ui/states";
import { Segmented } from "@/components/ui/tabs";
import { RowTime } from "@/components/ui/time";
import type { MergedTestsView } from "@/lib/insights/after-merge/merged-tests";
import { ChangeLine } from "./change-line";
import type { Totals } from "./figures";
import { AfterMergeBadge } from "./state-badge";

const CHOICES = ["all", "kept", "flaky", "edited", "removed", "reverted"] as const;

export function MergedTests({ merged: { pullRequests } }: Totals): ReactNode {
  const { api } = useRepository();
  const [range] = useRange();
  const paging = usePaging(20);
  const [choice, choose] = useQueryState("state", parseAsStringLiteral(CHOICES).withDefault("all"));
  const state = choice === "all" ? undefined : choice;
  const query = useApi(`${api}/after-merge/pulls`, { ...range, ...paging.query, state });
  const counts = { ...pullRequests, all: Object.values(pullRequests).reduce((sum, count) => sum + count, 0) };
  return (
    <>
      <div className="flex">
        <Segmented
          label="State"
          value={choice}
          options={CHOICES.map((value) => ({ value, label: sentence(value), count: counts[value] }))}
          onChange={(next) => {
            choose(next);
            paging.setPage(1);
          }}
        />
      </div>
      <Card
        title="Merged pull requests"
        description={`Merged ${rangePhrase(range)}, with their tests as they are now.`}
      >
        <Loaded query={query}>
          {({ items, total }) => (
            <>
              {total === 0 && <EmptyState title={state ? `None of them is ${state}` : "None merged in this range"} />}
              <ol>
                {items.map((pull) => (
                  <MergedRow key={pull.number} {...pull} />
                ))}
              </ol>
              <Pager paging={paging} total={total} />
            </>
          )}
        </Loaded>
      </Card>
    </>
  );
}

function MergedRow({ number, title, mergedAt, state, cases, lostCases, lastChange }: Json<MergedTestsView>): ReactNode {
  const { href } = useRepository();
  return (
    <li className="border-t first:border-t-0">
      <Link
        data-row
        href={`${href}/pulls/${number}`}
        prefetch={false}
        className="flex min-h-9.5 touch:min-h-11 items-center gap-3 px-4 py-1.5 -outline-offset-2 hover:bg-subtle"
      >
        <span className="min-w-0 flex-1">
          <span className="wrap-anywhere block">
            <span className="mr-1 text-muted tabular-nums">#{number}</span> {title}
          </span>
          {lastChange && <ChangeLine {...lastChange} />}
        </span>
        <span className="whitespace-nowrap text-muted text-xs tabular-nums max-sm:hidden">
          {lostCases > 0 && `${formatCount(cases - lostCases)} of `}
          {plural(cases, "case")}
        </span>
        <span className="flex sm:w-18">
          <AfterMergeBadge state={state} />
        </span>
        <RowTime date={mergedAt} />
      </Link>
    </li>
  );
}
