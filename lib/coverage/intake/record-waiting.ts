import { db, type Repository } from "@/lib/platform/database";
import { CoverloopError } from "@/lib/platform/errors";
import { log } from "@/lib/platform/log";
import { storable } from "@/lib/platform/text";
import { enqueue } from "@/lib/queue/jobs";
import { loadSettings } from "@/lib/settings/settings-store";
import type { Clone } from "../history/survey";
import { mapPaths } from "../map-paths";
import { unpackContent } from "./content";
import { placeReport } from "./place-report";
import { settleReport } from "./settle";

async function recordReport(repositoryId: string, clone: Clone, id: number): Promise<void> {
  const report = await db().receivedReport.findFirst({ where: { id, state: "waiting" } });
  if (!report?.content) return;
  const placement = await placeReport(clone, report);
  if (placement.state !== "placed") {
    await db().receivedReport.updateMany({ where: { id }, data: { ...placement, content: null } });
    return;
  }
  const { prefixes } = (await loadSettings(repositoryId)).paths;
  const tracked = await clone.git.trackedFiles(placement.tree);
  const mapped = mapPaths(await unpackContent(report.content), tracked, { prefixes });
  await settleReport(repositoryId, clone, { placement, mapped }, async () => id);
}

/** Maps and records the reports that wait, in the order they came. One that fails waits on, and fails the job once the rest are done. */
export async function recordWaitingReports(
  repositoryId: string,
  fetchClone: () => Promise<Clone>,
  signal?: AbortSignal,
): Promise<void> {
  // Listed before the fetch, so that the clone has every commit that was pushed before its report was sent.
  const waiting = await db().receivedReport.findMany({
    where: { repositoryId, state: "waiting" },
    select: { id: true },
    orderBy: { receivedAt: "asc" },
  });
  if (waiting.length === 0) return;
  const cloning = fetchClone();
  const errors: unknown[] = [];
  for (const { id } of waiting) {
    try {
      await recordReport(repositoryId, await cloning, id);
    } catch (error) {
      errors.push(error);
      log.warn({ err: error, repositoryId, reportId: id }, "A report could not be recorded");
      const reason =
        error instanceof CoverloopError
          ? storable(error.message)
          : "Recording it failed. The worker's log has the cause.";
      await db().receivedReport.updateMany({ where: { id, state: "waiting" }, data: { reason } });
    }
    signal?.throwIfAborted();
  }
  if (errors.length > 0) throw errors[0];
}

/** Tries the last report's unmatched paths again, under the prefixes as they are now. */
export function remapLastReport(repository: Repository): Promise<void> {
  const repositoryId = repository.id;
  return db().$transaction(async (tx) => {
    await tx.receivedReport.updateMany({ where: { repositoryId, content: { not: null } }, data: { state: "waiting" } });
    await enqueue(tx, repository, "record-reports", { repositoryId });
  });
}
