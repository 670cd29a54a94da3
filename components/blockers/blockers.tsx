"use client";

import { CircleCheck } from "lucide-react";
import Link from "next/link";
import { type ReactNode, useState } from "react";
import { request } from "@/components/api/client";
import { useApi } from "@/components/api/hooks";
import { useSettings } from "@/components/settings/use-settings";
import { useRepository } from "@/components/shell/repository-context";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { FilePath } from "@/components/ui/code";
import { DisclosureRow } from "@/components/ui/disclosure-row";
import { plural } from "@/components/ui/format";
import { Pager, usePaging } from "@/components/ui/pager";
import { Prose } from "@/components/ui/prose";
import { EmptyState, Loaded } from "@/components/ui/states";
import type { BlockerView } from "@/lib/insights/blockers/blockers";
import { isUnderWay, RefactoringBadge, RefactoringDialog, RefactoringStatus, RefactoringsAreOff } from "./refactoring";
import { ResolveDialog } from "./resolve-dialog";

export function Blockers(): ReactNode {
  const { api } = useRepository();
  const paging = usePaging(25);
  const blockers = useApi(`${api}/blockers`, paging.query);
  const mayRefactor = useSettings().data?.settings.unblock.enabled;
  return (
    <Loaded query={blockers}>
      {({ items, total }) =>
        total === 0 ? (
          <EmptyState icon={CircleCheck} title="Nothing blocks the agents">
            When one meets code that it may not change, such as a singleton that cannot be mocked, it names that here.
          </EmptyState>
        ) : (
          <div className="flex flex-col gap-4">
            <Card title="What to refactor first" description="By the uncovered lines that each holds up">
              <ol>
                {items.map((blocker) => (
                  <BlockerRow key={blocker.id} {...blocker} mayRefactor={mayRefactor} />
                ))}
              </ol>
              <Pager paging={paging} total={total} />
            </Card>
            {mayRefactor === false && <RefactoringsAreOff />}
          </div>
        )
      }
    </Loaded>
  );
}

function BlockerRow({
  id,
  name,
  uncoveredLines,
  files,
  refactoring,
  mayRefactor,
}: BlockerView & { mayRefactor?: boolean }): ReactNode {
  const { api, href, can } = useRepository();
  const [isClearing, setClearing] = useState(false);
  const [isAsking, setAsking] = useState(false);
  const holdsUpTests = files.some(({ campaign }) => campaign === "unit-tests");
  const summary = (
    <>
      <span className="min-w-0 flex-1 truncate font-medium">{name}</span>
      {refactoring && <RefactoringBadge {...refactoring} />}
      <span className="whitespace-nowrap text-muted text-xs max-sm:hidden">{plural(files.length, "file")}</span>
      <span className="w-20 whitespace-nowrap text-right tabular-nums">{plural(uncoveredLines, "line")}</span>
    </>
  );
  return (
    <DisclosureRow summary={summary}>
      {refactoring && <RefactoringStatus {...refactoring} />}
      {files.map(({ path, campaign, reason, runId }) => (
        <div key={`${campaign} ${path}`}>
          <Link href={`${href}/runs/${runId}`} className="block hover:underline">
            <FilePath path={path} />
          </Link>
          <div className="text-muted">
            <Prose>{reason}</Prose>
          </div>
        </div>
      ))}
      {can("reviewer") && (
        <div className="flex flex-wrap gap-2">
          {can("admin") && mayRefactor && holdsUpTests && !isUnderWay(refactoring) && (
            <Button onClick={() => setAsking(true)}>{refactoring ? "Ask again" : "Ask for a refactoring"}</Button>
          )}
          <Button onClick={() => setClearing(true)}>Clear and requeue</Button>
        </div>
      )}
      {isAsking && <RefactoringDialog id={id} name={name} refactoring={refactoring} onClose={() => setAsking(false)} />}
      {isClearing && (
        <ResolveDialog
          title={`Clear ${name}`}
          description={`Do this once the change is on the default branch. It requeues ${plural(files.length, "file")}.`}
          submitLabel="Clear"
          send={(note) => request("POST", `${api}/blockers/${id}/clear`, { body: { note } })}
          onClose={() => setClearing(false)}
        />
      )}
    </DisclosureRow>
  );
}
