"use client";

import Link from "next/link";
import type { ReactNode } from "react";
import { request } from "@/components/api/client";
import { useAction, useApi } from "@/components/api/hooks";
import { useRepository } from "@/components/shell/repository-context";
import { Badge, type Tone } from "@/components/ui/badge";
import { Callout } from "@/components/ui/callout";
import { Dialog, FormDialog } from "@/components/ui/dialog";
import { Field, Select, Textarea } from "@/components/ui/field";
import { Prose } from "@/components/ui/prose";
import { Loaded } from "@/components/ui/states";
import type { BlockerView } from "@/lib/insights/blockers/blockers";
import type { RefactoringView } from "@/lib/insights/blockers/refactorings";

const STATES: Record<RefactoringView["state"], { label: string; tone: Tone; hasEnded?: true }> = {
  queued: { label: "Refactoring queued", tone: "neutral" },
  running: { label: "Being refactored", tone: "accent" },
  "held-up": { label: "Refactoring held up", tone: "warning" },
  open: { label: "Refactoring open", tone: "accent" },
  failed: { label: "Refactoring failed", tone: "danger", hasEnded: true },
  closed: { label: "Refactoring closed", tone: "danger", hasEnded: true },
  merged: { label: "Merged elsewhere", tone: "warning", hasEnded: true },
};

export function isUnderWay(refactoring: RefactoringView | null): boolean {
  return refactoring !== null && !STATES[refactoring.state].hasEnded;
}

export function RefactoringBadge({ state }: RefactoringView): ReactNode {
  return <Badge tone={STATES[state].tone}>{STATES[state].label}</Badge>;
}

export function RefactoringStatus({
  requestedBy,
  paths,
  reason,
  runId,
  pullRequestNumber,
}: RefactoringView): ReactNode {
  const { href } = useRepository();
  return (
    <section aria-label="Refactoring" className="flex flex-col gap-1.5 rounded-lg border bg-surface p-3">
      <p className="wrap-anywhere">
        {requestedBy} asked for a change to the app, within {paths.join(", ")}.
      </p>
      {reason && (
        <div className="text-muted">
          <Prose>{reason}</Prose>
        </div>
      )}
      <p className="flex gap-4">
        {pullRequestNumber !== null && (
          <Link href={`${href}/pulls/${pullRequestNumber}`} className="link">
            Pull request #{pullRequestNumber}
          </Link>
        )}
        <Link href={`${href}/runs/${runId}`} className="link">
          Its run
        </Link>
      </p>
    </section>
  );
}

export function RefactoringsAreOff(): ReactNode {
  const { href } = useRepository();
  return (
    <Callout>
      An agent can make the smallest refactoring that lets tests in. That changes the app, so it is off until an admin{" "}
      <Link href={`${href}/settings?search=unblock`} className="link">
        turns it on in the settings
      </Link>
      .
    </Callout>
  );
}

interface RefactoringDialogProps extends Pick<BlockerView, "id" | "name" | "refactoring"> {
  onClose(): void;
}

/** Asks which files may change. After an attempt that ended, it starts from that attempt's. */
export function RefactoringDialog({ id, name, refactoring: last, onClose }: RefactoringDialogProps): ReactNode {
  const { api } = useRepository();
  const route = `${api}/blockers/${id}/refactoring` as const;
  const proposal = useApi(route, {}, { refresh: "never" });
  const ask = useAction(
    (values: FormData) => {
      const lines = String(values.get("otherFiles")).split("\n");
      const body = { testedFile: String(values.get("testedFile")), otherFiles: lines.filter((line) => line.trim()) };
      return request("POST", route, { body });
    },
    { showsError: true, onSuccess: onClose },
  );
  const title = `Refactor for ${name}`;
  if (!proposal.data) {
    return (
      <Dialog title={title} onClose={onClose}>
        <Loaded query={proposal}>{() => null}</Loaded>
      </Dialog>
    );
  }
  const { testableFiles, otherFiles } = proposal.data;
  return (
    <FormDialog
      title={title}
      description="An agent changes the app, within the files below. The whole suite must still pass, and a person must approve the pull request."
      submitLabel="Ask for the refactoring"
      action={ask}
      onSubmit={ask.mutate}
      onClose={onClose}
    >
      <Field label="File that gets the test" hint="The agent may change it.">
        <Select name="testedFile" defaultValue={last?.paths[0]}>
          {testableFiles.map((file) => (
            <option key={file}>{file}</option>
          ))}
        </Select>
      </Field>
      <Field
        label="Other files that it may change"
        hint="One path a line, from the repository's root. A file may be new."
      >
        <Textarea name="otherFiles" defaultValue={(last?.paths.slice(1) ?? otherFiles).join("\n")} />
      </Field>
    </FormDialog>
  );
}
