"use client";

import { Download, RotateCw, Square } from "lucide-react";
import { useRouter } from "next/navigation";
import { type ReactNode, useState } from "react";
import { request } from "@/components/api/client";
import { useAction } from "@/components/api/hooks";
import type { Json } from "@/components/api/routes";
import { useRepository } from "@/components/shell/repository-context";
import { Button } from "@/components/ui/button";
import { FormDialog } from "@/components/ui/dialog";
import type { RunDetail } from "@/lib/insights/runs/runs";
import type { RunEvent } from "./use-run-events";

function download(run: Json<RunDetail>, events: RunEvent[]): void {
  const href = URL.createObjectURL(
    new Blob([JSON.stringify({ ...run, events }, null, 2)], { type: "application/json" }),
  );
  Object.assign(document.createElement("a"), { href, download: `run-${run.id}.json` }).click();
  URL.revokeObjectURL(href);
}

export function RunActions({ run, events }: { run: Json<RunDetail>; events: RunEvent[] | undefined }): ReactNode {
  const { api, href, can } = useRepository();
  const router = useRouter();
  const [cancelling, setCancelling] = useState(false);
  const cancel = useAction(() => request("POST", `${api}/runs/${run.id}/cancel`), {
    onSuccess: () => setCancelling(false),
    showsError: true,
  });
  const retry = useAction(() => request("POST", `${api}/runs/${run.id}/retry`), {
    onSuccess: ({ runId }) => router.push(`${href}/runs/${runId}`),
  });
  return (
    <>
      <Button variant="ghost" disabled={!events} onClick={() => download(run, events ?? [])}>
        <Download /> JSON
      </Button>
      {can("reviewer") && !run.endedAt && (
        <Button variant="danger" onClick={() => setCancelling(true)}>
          <Square /> Cancel run
        </Button>
      )}
      {can("reviewer") && run.canRetry && (
        <Button busy={retry.isPending} onClick={() => retry.mutate()}>
          <RotateCw /> {run.status === "waiting" ? "Retry now" : "Retry"}
        </Button>
      )}
      {cancelling && (
        <FormDialog
          title="Cancel this run?"
          description={
            run.pullRequest
              ? "The agent stops and nothing is pushed. If the pull request still needs this work, another run starts; reject it or pause the repository to prevent that."
              : "The agent stops and no pull request opens. The file does not cool down, so the backfill may pick it again."
          }
          submitLabel="Stop the run"
          danger
          action={cancel}
          onClose={() => setCancelling(false)}
          onSubmit={() => cancel.mutate()}
        />
      )}
    </>
  );
}
