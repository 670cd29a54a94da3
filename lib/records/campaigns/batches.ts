import { db, type LastBatch, type Transaction } from "@/lib/platform/database";
import { abridge, storable } from "@/lib/platform/text";
import { LIVE } from "../runs/runs";

export async function recordBatch(tx: Transaction, batch: Omit<LastBatch, "at">): Promise<void> {
  const { repositoryId, campaign, runs } = batch;
  const data = { runs, message: storable(abridge(batch.message, 1000)), at: new Date() };
  await tx.lastBatch.upsert({
    where: { repositoryId_campaign: { repositoryId, campaign } },
    create: { repositoryId, campaign, ...data },
    update: data,
  });
}

export interface WorkInFlight {
  campaign: string;
  /** Otherwise it is an open pull request. */
  isBeingWritten: boolean;
}

/** What counts towards the limit on open pull requests. Tests that an engineer asked for do not. */
export function workInFlight(repositoryId: string, tx: Transaction = db()): Promise<WorkInFlight[]> {
  // One statement, so that a run which opens its pull request meanwhile counts exactly once.
  return tx.$queryRaw`
    select campaign, true as "isBeingWritten" from "Run"
    where "repositoryId" = ${repositoryId} and "parentNumber" is null and task = 'write'
      and status = any(${LIVE}::"RunStatus"[])
    union all
    select campaign, false from "PullRequest"
    where "repositoryId" = ${repositoryId} and "parentNumber" is null and state = 'open'`;
}
