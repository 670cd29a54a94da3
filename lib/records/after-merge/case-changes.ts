import { inBatches } from "@/lib/coverage/history/batches";
import type { CaseChange, MergedCase, Transaction } from "@/lib/platform/database";
import { storableJson } from "@/lib/platform/text";
import { DAY_MS } from "@/lib/platform/time";
import { startCooldown } from "../files/cooldowns";
import { refreshAfterMerge } from "./state";

export type NewChange = Omit<CaseChange, "id" | "caseId" | "seenAt">;

export interface CaseUpdate {
  /** The case as it is now. */
  updated: MergedCase;
  /** Absent if it has only arrived, moved or been renamed. */
  change?: NewChange;
}

/** What one commit did to merged tests. */
export interface CommitEffects {
  commit: string;
  cases: CaseUpdate[];
  endedFlakeIds: number[];
  /** By pull request: true if the commit reverts it, and false if it undoes that. */
  reverts: Map<string, boolean>;
}

export async function recordEffects(
  tx: Transaction,
  { commit, cases, endedFlakeIds, reverts }: CommitEffects,
  cooldownDays: number,
): Promise<void> {
  const rows = storableJson(cases.map(({ updated }) => updated));
  await inBatches(
    rows,
    (json) => tx.$executeRaw`
      update "MergedCase" test set path = next.path, suites = next.suites, name = next.name,
        "displayName" = next."displayName", state = next.state,
        fingerprint = next.fingerprint, "deliveredFingerprint" = next."deliveredFingerprint",
        "isAwaited" = next."isAwaited", "arrivedIn" = next."arrivedIn"
      from json_populate_recordset(null::"MergedCase", ${json}::json) next where test.id = next.id`,
  );
  const changes = cases.flatMap(({ updated, change }) => (change ? [{ ...change, caseId: updated.id }] : []));
  if (changes.length > 0) await tx.caseChange.createMany({ data: storableJson(changes) });
  if (endedFlakeIds.length > 0)
    await tx.flake.updateMany({ where: { id: { in: endedFlakeIds }, endedAt: null }, data: { endedAt: new Date() } });

  const changed = cases.filter(({ change }) => change);
  const restored = changed.filter(({ change }) => change?.kind === "restored");
  const standing = new Map([...restored.map(({ updated }) => [updated.pullRequestId, false] as const), ...reverts]);
  for (const [pullRequestId, isReverted] of standing)
    await tx.afterMerge.update({ where: { pullRequestId }, data: { revertedIn: isReverted ? commit : null } });
  const concerned = [...new Set([...changed.map(({ updated }) => updated.pullRequestId), ...standing.keys()])];
  await refreshAfterMerge(tx, concerned);

  const removals = changed.filter(({ updated, change }) => updated.state === "removed" && isByPerson(change));
  for (const [pullRequestId, change] of new Map(removals.map(({ updated, change }) => [updated.pullRequestId, change])))
    if (change) await coolDown(tx, pullRequestId, change, cooldownDays);
}

function isByPerson(change: NewChange | undefined): boolean {
  return change !== undefined && change.author !== null && !change.byCoverloop;
}

/** A file that has lost its tests ranks high again, and the backfill would bring back what a person has just removed. */
async function coolDown(tx: Transaction, pullRequestId: string, change: NewChange, days: number): Promise<void> {
  const until = new Date(change.changedAt.getTime() + days * DAY_MS);
  const { repositoryId, campaign, paths, number, parentNumber } = await tx.pullRequest.findUniqueOrThrow({
    where: { id: pullRequestId },
    select: { repositoryId: true, campaign: true, paths: true, number: true, parentNumber: true },
  });
  if (parentNumber !== null || until <= new Date()) return;
  const longer = await tx.cooldown.findMany({
    where: { repositoryId, campaign, path: { in: paths }, until: { gte: until } },
  });
  const files = { repositoryId, campaign, paths: paths.filter((path) => !longer.some((held) => held.path === path)) };
  const reason = `${change.author} ${change.kind} tests of #${number}: ${change.message.split("\n", 1).join()}`;
  await startCooldown(tx, files, { until, reason });
}
