import { recordWaitingResults } from "@/lib/after-merge/results/record-results";
import { recordWaitingReports, remapLastReport } from "@/lib/coverage/intake/record-waiting";
import { coverageSource } from "@/lib/coverage/intake/source";
import { db } from "@/lib/platform/database";
import { enqueue } from "@/lib/queue/jobs";
import { fetchClone } from "@/lib/selection/refresh-coverage";
import { loadSettings } from "@/lib/settings/settings-store";

interface Payload {
  repositoryId: string;
}

export async function recordReports({ repositoryId }: Payload, shutdown: AbortSignal): Promise<void> {
  const repository = await db().repository.findUnique({ where: { id: repositoryId } });
  if (repository) await recordWaitingReports(repositoryId, () => fetchClone(repository), shutdown);
}

export async function recordResults({ repositoryId }: Payload, shutdown: AbortSignal): Promise<void> {
  const repository = await db().repository.findUnique({ where: { id: repositoryId } });
  if (repository) await recordWaitingResults(repository, () => fetchClone(repository), shutdown);
}

export async function remapReport({ repositoryId }: Payload): Promise<void> {
  const repository = await db().repository.findUnique({ where: { id: repositoryId } });
  if (repository) await remapLastReport(repository);
}

/** Measures coverage or looks for new reports in the bucket. A repository that uploads its reports needs neither. */
export async function pollReports({ repositoryId }: Payload, shutdown: AbortSignal): Promise<void> {
  const repository = await db().repository.findUnique({ where: { id: repositoryId } });
  const settings = await loadSettings(repositoryId);
  if (!repository) return;
  const source = coverageSource(repository, settings);
  if (source === "command") await enqueue(db(), repository, "measure-coverage", { repositoryId }, { priority: -1 });
  if (source !== "s3") return;
  // The AWS SDK is slow to load, and most installs never need it.
  const { pollBucket } = await import("@/lib/coverage/s3/poll");
  await pollBucket(repository, settings.coverage.s3, shutdown);
}
