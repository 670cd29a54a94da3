import { db } from "@/lib/platform/database";
import { abridge, paragraphs } from "@/lib/platform/text";
import { DAY_MS, fromNow } from "@/lib/platform/time";
import type { CooldownTerms } from "@/lib/records/files/cooldowns";
import { recordClosing, recordEnd } from "@/lib/records/pulls/pull-requests";
import { findVerdict } from "@/lib/records/runs/verifications";
import { describeFailures } from "@/lib/verification/verdict";
import { explain } from "../decisions/causes";
import type { Decision } from "../decisions/decide";
import { sweepSoon } from "../scheduling";
import { deleteBranch } from "./delete-branch";
import type { Observation } from "./observe";

type Closing = Decision & { action: "close"; comment: string };

function cooldown({ settings, pullRequest }: Observation, reason: string): CooldownTerms | undefined {
  return pullRequest.parentNumber !== null
    ? undefined
    : { until: fromNow(settings.lifecycle.cooldownDays * DAY_MS), reason };
}

/**
 * Deletes the branch and schedules a sweep, because the reviewer has room again. After a merge, other pull requests may
 * also conflict, and coverage has changed.
 */
async function tidyUp(observation: Observation): Promise<void> {
  await deleteBranch(observation);
  if (observation.seen.state === "merged" || observation.forge.people) await sweepSoon(observation.repository);
}

export async function recordMerged(observation: Observation): Promise<void> {
  await tidyUp(observation);
  await recordEnd(observation.pullRequest, { state: "merged", baseBranch: await renamedBase(observation) });
}

/** A forge gives no new base to a pull request that merged just before a rename. Its claims have followed the rename. */
async function renamedBase({ pullRequest, repository, mirror }: Observation): Promise<string | undefined> {
  const { id: pullRequestId, baseBranch } = pullRequest;
  if (baseBranch === repository.defaultBranch || (await mirror.tipOf(baseBranch))) return undefined;
  return (await db().claim.findFirst({ where: { pullRequestId } }))?.baseBranch;
}

/**
 * Records that the pull request was closed. If Coverloop closed it and the worker died before recording that, it
 * returns the earlier decision. It returns null if it reopened the pull request because the head had moved.
 */
export async function recordClosed(observation: Observation, decision: Decision): Promise<Decision | null> {
  const { forge, pullRequest, seen } = observation;
  const { closedBy } = seen;
  const closeComment = decision.cause.code === "closed-with-base" ? explain(decision.cause) : seen.closeComment;
  const closing = pullRequest.closing as Closing | null;
  if (closing && !closedBy) {
    if (seen.head !== pullRequest.head && !(await forge.close(pullRequest.number, pullRequest.head))) return null;
    await recordOurClose(observation, closing);
    return closing;
  }
  await tidyUp(observation);
  const rejection = closedBy && {
    closeReason: "rejected",
    cooldown: cooldown(observation, `Rejected by ${closedBy}. ${closeComment ?? ""}`.trim()),
  };
  await recordEnd(pullRequest, { state: "closed", closedBy, closeComment, ...rejection });
  return decision;
}

/**
 * Comments first, so that the label and the close always have an explanation. Returns false if someone pushed
 * meanwhile.
 */
export async function closePullRequest(
  observation: Observation,
  decision: Decision & { action: "close" },
): Promise<boolean> {
  const { forge, pullRequest } = observation;
  const { id, number, repositoryId, head } = pullRequest;
  const verdict = decision.closeReason === "verification-failed" ? await findVerdict({ repositoryId, head }) : null;
  const comment = abridge(paragraphs(explain(decision.cause), verdict && describeFailures(verdict.failures)), 30_000);
  const closing = { ...decision, comment };

  await recordClosing(id, closing);
  await forge.ensureComment(number, "closed", `Coverloop closed this pull request. ${comment}`);
  await forge.addLabel(number, closedLabel(decision.closeReason));
  if (!(await forge.close(number, head))) return false;
  await recordOurClose(observation, closing);
  return true;
}

export function closedLabel(closeReason: string): string {
  return `closed:${closeReason}`;
}

/**
 * Corrects the comment and removes the label if Coverloop began to close the pull request and no longer has a reason
 * to.
 */
export async function withdrawClose({ forge, pullRequest: { id, number, closing } }: Observation): Promise<void> {
  if (!closing) return;
  await forge.ensureComment(number, "closed", "Coverloop was about to close this pull request, but it has changed.");
  await forge.removeLabel(number, closedLabel((closing as Closing).closeReason));
  await recordClosing(id, null);
}

async function recordOurClose(
  observation: Observation,
  { closeReason, cause, coolsDown, comment }: Closing,
): Promise<void> {
  await tidyUp(observation);
  await recordEnd(observation.pullRequest, {
    state: "closed",
    closeReason,
    closeComment: comment,
    cooldown: coolsDown ? cooldown(observation, explain(cause)) : undefined,
  });
}
