"use client";

import { Fragment, type ReactNode, useState } from "react";
import type { Json } from "@/components/api/routes";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { CodeBlock, FilePath } from "@/components/ui/code";
import { DisclosureRow } from "@/components/ui/disclosure-row";
import { formatCount, plural } from "@/components/ui/format";
import type { AfterMergeDetail } from "@/lib/insights/after-merge/pull-request";
import { ChangeLine } from "./change-line";
import { AfterMergeBadge } from "./state-badge";

const FIRST_CASES = 8;

type Props = Json<AfterMergeDetail> & { baseBranch: string };
type Case = Props["cases"][number];

/** Shows what has become of a merged pull request's tests, and lists those to which something has happened. */
export function AfterMergeCard(afterMerge: Props): ReactNode {
  const [showsAll, setShowsAll] = useState(false);
  const eventful = afterMerge.cases.filter(({ state, changes }) => state !== "kept" || changes.length > 0);
  const shown = showsAll ? eventful : eventful.slice(0, FIRST_CASES);
  return (
    <Card title="After the merge" actions={<AfterMergeBadge state={afterMerge.state} />}>
      <p className="wrap-anywhere px-4 py-3">{describe(afterMerge)}</p>
      {shown.length > 0 && (
        <ul className="border-t">
          {shown.map((each) => (
            <CaseRow key={each.id} {...each} />
          ))}
          {shown.length < eventful.length && (
            <li className="border-t px-4 py-2">
              <Button size="sm" onClick={() => setShowsAll(true)}>
                Show {plural(eventful.length - shown.length, "more case")}
              </Button>
            </li>
          )}
        </ul>
      )}
    </Card>
  );
}

function describe({ isNew, revertedIn, cases, baseBranch }: Props): string {
  if (revertedIn) return `It was reverted in ${revertedIn.slice(0, 7)}, so the results no longer count its tests.`;
  if (isNew) return "A worker has not read its tests yet.";
  if (cases.length === 0) return "It added no test case, so it counts as kept unless it is reverted.";
  const counts = (["kept", "flaky", "edited", "removed"] as const).flatMap((state) => {
    const count = cases.filter((each) => each.state === state).length;
    return count > 0 ? `${formatCount(count)} ${state}` : [];
  });
  const awaited = cases.some(({ isAwaited }) => isAwaited) ? ` So far, they have been seen only on ${baseBranch}.` : "";
  return `It added ${plural(cases.length, "case")}: ${counts.join(", ")}.${awaited}`;
}

function CaseRow({ path, suites, name, state, changes }: Case): ReactNode {
  const last = changes.at(-1);
  const summary = (
    <>
      <span className="min-w-0 flex-1">
        <span className="wrap-anywhere block">{[...suites, name].join(" › ")}</span>
        {last && <ChangeLine {...last} />}
      </span>
      <AfterMergeBadge state={state} />
    </>
  );
  return (
    <DisclosureRow summary={summary}>
      <FilePath path={path} />
      {changes.map((change) => (
        <Fragment key={change.id}>
          {changes.length > 1 && <ChangeLine {...change} />}
          {change.diff && <CodeBlock>{change.diff}</CodeBlock>}
        </Fragment>
      ))}
    </DisclosureRow>
  );
}
