"use client";

import type { ReactNode } from "react";
import { request } from "@/components/api/client";
import { useAction, useApi } from "@/components/api/hooks";
import { useRepository } from "@/components/shell/repository-context";
import { Callout } from "@/components/ui/callout";
import { FormDialog } from "@/components/ui/dialog";
import { Field, Input, Textarea } from "@/components/ui/field";
import { formatDate } from "@/components/ui/format";
import { useShortcut } from "@/components/ui/shortcuts";
import type { Summary } from "./status";

export const CHOICES = {
  approved: { label: "Approve", key: "a" },
  "changes-requested": { label: "Request changes", key: "c" },
  reassign: { label: "Reassign", key: "r" },
  rejected: { label: "Reject", key: "x" },
};
export type Choice = keyof typeof CHOICES;

/**
 * Holds the pull request as it was when the reviewer chose an action, so that a verdict never applies to a newer
 * commit.
 */
export interface PendingReview {
  choice: Choice;
  pull: Summary;
}

export function useReviewKeys(choose: (choice: Choice) => void, enabled: boolean): void {
  const bind = (choice: Choice) => [CHOICES[choice].key, CHOICES[choice].label, () => choose(choice), enabled] as const;
  useShortcut(...bind("approved"));
  useShortcut(...bind("changes-requested"));
  useShortcut(...bind("reassign"));
  useShortcut(...bind("rejected"));
}

interface DialogProps {
  pull: Summary;
  warning?: string;
  onClose(): void;
  onDone(): void;
}

export function ReviewDialog({ choice, ...props }: PendingReview & DialogProps): ReactNode {
  return choice === "reassign" ? <ReassignDialog {...props} /> : <VerdictDialog verdict={choice} {...props} />;
}

const VERDICTS = {
  approved: { outcome: "It merges by itself once CI is green.", field: null },
  "changes-requested": {
    outcome: "An agent revises the tests, and you are asked again.",
    field: "What should change",
  },
  rejected: { outcome: "It is closed, and its file cools down.", field: "Reason" },
};

function withoutCooldown({ isRefactoring, isForFlake }: Summary): string | false {
  if (isRefactoring) return "It is closed, and the blocker stays.";
  return isForFlake && "It is closed, and Coverloop proposes no more for this flake.";
}

function VerdictDialog({
  verdict,
  pull,
  warning,
  onClose,
  onDone,
}: { verdict: keyof typeof VERDICTS } & DialogProps): ReactNode {
  const { api } = useRepository();
  const { number, head, title, ownership } = pull;
  const { field } = VERDICTS[verdict];
  const outcome = (verdict === "rejected" && withoutCooldown(pull)) || VERDICTS[verdict].outcome;
  const action = useAction(
    (body: string) => request("POST", `${api}/pulls/${number}/reviews`, { body: { verdict, head, body } }),
    { onSuccess: onDone, showsError: true },
  );
  const takenOver = ownership === "theirs" && verdict === "changes-requested";
  return (
    <FormDialog
      title={`${CHOICES[verdict].label}${verdict === "changes-requested" ? " on" : ""} #${number}`}
      description={
        <>
          <span className="block text-ink">{title}</span>
          {takenOver ? "A person has taken it over, so no agent revises it." : ownership !== "draft" && outcome}
        </>
      }
      submitLabel={CHOICES[verdict].label}
      danger={verdict === "rejected"}
      action={action}
      onClose={onClose}
      onSubmit={(values) => action.mutate(String(values.get("body") ?? ""))}
    >
      {warning && <Callout tone="warning">{warning}</Callout>}
      {field && (
        <Field label={field} hint="⌘↵ or Ctrl+↵ sends it.">
          <Textarea name="body" required maxLength={20_000} />
        </Field>
      )}
    </FormDialog>
  );
}

function ReassignDialog({ pull, onClose, onDone }: DialogProps): ReactNode {
  const { api } = useRepository();
  const people = useApi(`${api}/reviewers`, { limit: 200 }, { refresh: "never" }).data?.items ?? [];
  const action = useAction(
    (reviewer: string) => request("PUT", `${api}/pulls/${pull.number}/reviewer`, { body: { reviewer } }),
    { onSuccess: onDone, showsError: true },
  );
  return (
    <FormDialog
      title={`Reassign #${pull.number}`}
      description={
        pull.reviewers.length > 0 ? `In the place of ${pull.reviewers.join(", ")}.` : "Nobody is reviewing it yet."
      }
      submitLabel="Reassign"
      action={action}
      onClose={onClose}
      onSubmit={(values) => action.mutate(String(values.get("reviewer")).trim())}
    >
      <Field label="Reviewer" hint="Their login. Coverloop never undoes your choice.">
        <Input name="reviewer" list="reviewers" required autoComplete="off" autoCapitalize="none" spellCheck={false} />
      </Field>
      <datalist id="reviewers">
        {people.map(({ login, open, awayUntil }) => (
          <option key={login} value={login}>
            {awayUntil ? `Away until ${formatDate(awayUntil)}` : `${open} open`}
          </option>
        ))}
      </datalist>
    </FormDialog>
  );
}
