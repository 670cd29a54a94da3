import type { Transaction } from "@/lib/platform/database";
import { enqueue } from "@/lib/queue/jobs";
import type { SettingChange } from "./fields";

/** Most settings are read when they are needed. These shape what is already stored, what is polled, or what waits. */
const JOBS_BY_GROUP = {
  layers: "reclassify",
  paths: "remap-report",
  coverage: "poll-reports",
  flakes: "fix-flakes",
} as const;

export async function enqueueConsequences(
  tx: Transaction,
  repositoryId: string,
  changed: SettingChange[],
): Promise<void> {
  for (const [group, job] of Object.entries(JOBS_BY_GROUP)) {
    if (!changed.some(({ key }) => key.startsWith(`${group}.`))) continue;
    await enqueue(tx, { id: repositoryId, runner: null }, job, { repositoryId });
  }
}
