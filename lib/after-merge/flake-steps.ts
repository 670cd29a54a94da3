// What follows from a flake's run and pull request. Every path ends: at most one fix merges, and setbacks are counted.
import type { Flake, PullRequest, Run } from "@/lib/platform/database";
import { abridge, codeBlock, paragraphs } from "@/lib/platform/text";
import type { FlakeChange } from "@/lib/records/after-merge/flake-work";
import { LIVE } from "@/lib/records/runs/runs";
import { FIX_FLAKE_CAMPAIGN } from "@/lib/settings/campaign-names";

/** A crash or a conflict may not come again, so the work starts afresh this often. */
const MAX_SETBACKS = 1;

export const BY_HAND = "Mend or remove the case yourself, or ask for a fix again.";
export const CASE_CHANGED = "The case has changed on the default branch, so nothing is left to do.";

export type FlakeRun = Pick<Run, "campaign" | "status" | "reason"> & {
  pullRequest: Pick<PullRequest, "number" | "state" | "closedBy" | "closeReason" | "closeComment" | "endedAt"> | null;
};

type Standing = Pick<Flake, "stage" | "reason" | "setbacks" | "endedAt">;

export function stopped(reason: string, { needsPerson = true } = {}): FlakeChange {
  return { stage: "stopped", reason, needsPerson };
}

/** Undefined if the flake stays as it is. */
export function afterRun(
  flake: Standing,
  { campaign, status, reason, pullRequest: pull }: FlakeRun,
): FlakeChange | undefined {
  const isFix = campaign === FIX_FLAKE_CAMPAIGN;
  const wasStopped = flake.stage === "stopped";
  const kept = wasStopped ? null : flake.reason;
  if (pull?.state === "merged")
    return { stage: isFix ? "fixed" : "removed", reason: kept, endedAt: flake.endedAt ?? pull.endedAt };
  if (pull ? pull.state === "open" : LIVE.includes(status))
    return wasStopped ? { stage: isFix ? "fixing" : "removing", reason: null } : undefined;
  if (wasStopped) return undefined;
  if (flake.endedAt) return stopped(CASE_CHANGED, { needsPerson: false });

  if (pull?.closedBy)
    return stopped(`${pull.closedBy} closed #${pull.number}, so Coverloop proposes no more.`, { needsPerson: false });
  if (pull?.closeReason === "stale") return stopped(`Nobody approved #${pull.number}, so it was closed. ${BY_HAND}`);
  if (pull && !pull.closeReason) return stopped(`#${pull.number} was closed. ${BY_HAND}`);
  if (!pull && status === "cancelled") return stopped(paragraphs(`Its run was cancelled. ${BY_HAND}`, quote(reason)));

  const afresh = { stage: "waiting", reason: null, runId: null } as const;
  const isSetback = pull !== null || status === "failed";
  if (isSetback && flake.setbacks < MAX_SETBACKS) return { ...afresh, setbacks: flake.setbacks + 1 };
  const what = isFix ? "fix" : "removal";
  const cause = pull
    ? `The ${what} in #${pull.number} could not be merged.`
    : status === "failed"
      ? `The run for a ${what} failed.`
      : `No ${what} passed verification within the agent's rounds.`;
  const details = quote(pull?.closeComment ?? reason);
  if (isFix) return { ...afresh, setbacks: 0, whyRemove: paragraphs(cause, details) };
  return stopped(paragraphs(`${cause} ${BY_HAND}`, details));
}

/** The first line names the cause, and the run or the pull request has the rest. */
function quote(text: string | null): string | false {
  return !!text && codeBlock(abridge(text.split("\n")[0] ?? "", 500));
}
