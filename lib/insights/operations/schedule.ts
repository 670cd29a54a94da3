import { z } from "zod";
import { hasSnapshot } from "@/lib/coverage/snapshots";
import { db } from "@/lib/platform/database";
import { HOUR_MS, MINUTE_MS } from "@/lib/platform/time";
import { workInFlight } from "@/lib/records/campaigns/batches";
import { hasDeclaredCampaigns, scheduledCampaigns } from "@/lib/records/campaigns/campaigns";
import { whyAgentCannotRun, whyBackfillIsIdle } from "@/lib/records/operations/obstacles";
import { loadSettings } from "@/lib/settings/settings-store";
import { BatchView } from "../campaigns/campaigns";

const Turn = z.object({
  lastAt: z.date().nullable(),
  nextAt: z.date().nullable().describe("Null when it does not run by itself."),
});

export const Schedule = z.object({
  backfill: Turn.extend({
    enabled: z.boolean(),
    batch: z.int().describe("Files that one backfill starts."),
    inFlight: z.int().describe("Pull requests that are open or being written."),
    maxOpen: z.int(),
    blocker: z.string().nullable().describe("Why it would start nothing by itself now."),
    lastBatches: z.array(BatchView).describe("What came of the last batch of each scheduled campaign."),
  }),
  sweep: Turn,
  hasCoverage: z.boolean(),
  agentProblem: z.string().nullable().describe("Why no worker can run the chosen agent."),
});
export type Schedule = z.infer<typeof Schedule>;

/** Says when the next backfill and sweep are due, and what would keep the backfill from starting a run. */
export async function readSchedule(repositoryId: string): Promise<Schedule> {
  const [repository, settings] = await Promise.all([
    db().repository.findUniqueOrThrow({ where: { id: repositoryId } }),
    loadSettings(repositoryId),
  ]);
  const [hasCoverage, inFlight, blocker, agentProblem, campaigns, batches] = await Promise.all([
    hasSnapshot(repositoryId),
    workInFlight(repositoryId),
    whyBackfillIsIdle(repository, settings),
    whyAgentCannotRun(repository, settings),
    scheduledCampaigns(repositoryId, settings),
    db().lastBatch.findMany({ where: { repositoryId } }),
  ]);
  const hasFiles = hasCoverage || (await hasDeclaredCampaigns(repositoryId));
  const { backfill, lifecycle } = settings;
  const { generated, pausedAt, lastBackfillAt, lastSweepAt } = repository;
  const turn = (lastAt: Date | null, everyMs: number, enabled = true): z.infer<typeof Turn> => {
    // Even a very long interval must give a date with a four-digit year.
    const dueAt = Math.min((lastAt?.getTime() ?? -Infinity) + everyMs, Date.UTC(9999, 0));
    return { lastAt, nextAt: enabled && !generated && !pausedAt ? new Date(Math.max(Date.now(), dueAt)) : null };
  };
  return {
    backfill: {
      ...turn(lastBackfillAt, backfill.everyHours * HOUR_MS, backfill.enabled && hasFiles),
      enabled: backfill.enabled,
      batch: backfill.files,
      inFlight: inFlight.length,
      maxOpen: backfill.maxOpen,
      blocker: blocker ?? null,
      lastBatches: campaigns.flatMap(({ name }) => batches.filter(({ campaign }) => campaign === name)),
    },
    sweep: turn(lastSweepAt, lifecycle.sweepEveryMinutes * MINUTE_MS),
    hasCoverage,
    agentProblem: agentProblem ?? null,
  };
}
