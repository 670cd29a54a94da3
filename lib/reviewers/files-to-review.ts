import type { PullRequest } from "@/lib/platform/database";
import { lastPass } from "@/lib/records/runs/verifications";
import { UNBLOCK_CAMPAIGN } from "@/lib/settings/campaign-names";

/**
 * The files whose authors and owners are asked to review, in that order. The other files that a refactoring changes come
 * before the one that it tests, because more of the app depends on them.
 */
export async function filesToReview(pullRequest: PullRequest): Promise<string[]> {
  const tested = pullRequest.paths.slice(0, 1);
  if (pullRequest.campaign !== UNBLOCK_CAMPAIGN) return tested;
  const changed = (await lastPass(pullRequest))?.evidence.refactoring?.files ?? [];
  return [...changed.filter((file) => !tested.includes(file)), ...tested];
}
