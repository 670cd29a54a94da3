"use client";

import { Bug, CircleCheck } from "lucide-react";
import { parseAsStringLiteral, useQueryState } from "nuqs";
import type { ReactNode } from "react";
import { request } from "@/components/api/client";
import { useAction, useApi } from "@/components/api/hooks";
import { useRepository } from "@/components/shell/repository-context";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Pager, usePaging } from "@/components/ui/pager";
import { rangePhrase, useRange } from "@/components/ui/range";
import { EmptyState, Loaded } from "@/components/ui/states";
import { Segmented } from "@/components/ui/tabs";
import { FailureRow } from "./failure-row";
import { NO_RESULTS, type Totals } from "./figures";

const OUTCOMES = {
  regression: {
    title: "Regressions caught",
    means: "A merged test failed on a person's commit, and passed again once the source was mended.",
    none: "No regression caught",
  },
  upkeep: {
    title: "Upkeep",
    means: "A merged test failed, and then the test was changed or removed. That is not counted as a regression.",
    none: "No upkeep",
  },
  failing: {
    title: "Failing now",
    means: "A merged test failed on a person's commit, and has not been seen to pass since.",
    none: "No merged test is known to fail",
  },
};

export function Failures({ regressions, upkeep, failing }: Totals): ReactNode {
  const { api, isSample } = useRepository();
  const [range] = useRange();
  const paging = usePaging(20);
  const [outcome, setOutcome] = useQueryState(
    "outcome",
    parseAsStringLiteral(["regression", "upkeep", "failing"] as const).withDefault("regression"),
  );
  const query = useApi(`${api}/after-merge/failures`, { ...range, ...paging.query, outcome });
  const known = (count: number): number | undefined => (regressions === null && count === 0 ? undefined : count);
  const { title, means, none } = OUTCOMES[outcome];
  const offersBug = isSample && outcome === "regression";
  return (
    <>
      <div className="flex">
        <Segmented
          label="Outcome"
          value={outcome}
          options={
            [
              { value: "regression", label: "Caught", count: known(regressions ?? 0) },
              { value: "upkeep", label: "Upkeep", count: known(upkeep) },
              { value: "failing", label: "Failing now", count: known(failing) },
            ] as const
          }
          onChange={(next) => {
            setOutcome(next);
            paging.setPage(1);
          }}
        />
      </div>
      <Card title={title} description={means}>
        <Loaded query={query}>
          {({ items, total }) => (
            <>
              {total === 0 && offersBug && <ScriptedBug />}
              {total === 0 && !offersBug && regressions === null && <EmptyState title={NO_RESULTS} />}
              {total === 0 && !offersBug && regressions !== null && (
                <EmptyState icon={CircleCheck} title={outcome === "failing" ? none : `${none} ${rangePhrase(range)}`} />
              )}
              <ol>
                {items.map((failure) => (
                  <FailureRow key={`${failure.failedOn} ${failure.passedOn}`} outcome={outcome} {...failure} />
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

function ScriptedBug(): ReactNode {
  const { api, can } = useRepository();
  const commit = useAction(() => request("POST", `${api}/scripted-bug`));
  const button = can("admin") && (
    <Button variant="primary" busy={commit.isPending} onClick={() => commit.mutate()}>
      Commit a scripted bug
    </Button>
  );
  return commit.isSuccess ? (
    <EmptyState icon={Bug} title="The scripted bug is on its way">
      A worker runs the merged tests on the bug and on its fix. If they catch it, it shows here within a minute or so.
    </EmptyState>
  ) : (
    <EmptyState icon={Bug} title="See the merged tests catch a regression" action={button}>
      The demo commits a scripted bug to the sample app, and then its fix. The tests really run on both commits.
    </EmptyState>
  );
}
