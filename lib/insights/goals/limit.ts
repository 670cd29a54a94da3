import { z } from "zod";
import { DEFAULT_CAMPAIGN } from "@/lib/campaigns";
import { isDryRun } from "@/lib/forge";
import type { Repository } from "@/lib/platform/database";
import { plural } from "@/lib/platform/text";
import { DAY_MS } from "@/lib/platform/time";
import { haltOf } from "@/lib/records/operations/halts";
import { whyAgentCannotRun } from "@/lib/records/operations/obstacles";
import type { Settings } from "@/lib/settings/settings";
import { type Activity, RECENT_DAYS, type RunCounts } from "./activity";
import type { Reach } from "./reach";

/** Something limits the pace if it has held back at least this share of the recent time or runs. */
const MUCH = 0.25;

export const Limit = z.object({
  kind: z.enum(["pause", "set-up", "workers", "reviewers", "budget", "blockers", "files", "selector", "schedule"]),
  evidence: z.string().describe("One sentence."),
});
export type Limit = z.infer<typeof Limit>;

/** What keeps every run from starting now, if anything does. A spent budget passes at midnight, so it is none. */
export async function standstillOf(repository: Repository, settings: Settings): Promise<Limit | undefined> {
  const { agent, backfill } = settings;
  const halt = repository.haltCause !== "budget" && haltOf(repository);
  if (repository.pausedAt) return { kind: "pause", evidence: "The repository is paused." };
  if (halt) return { kind: "pause", evidence: `The agents are halted. ${halt}` };
  if (!agent.kind) return { kind: "set-up", evidence: "No agent is chosen." };
  if (!backfill.enabled) return { kind: "set-up", evidence: "The backfill is switched off." };
  if (backfill.pausedCampaigns.includes(DEFAULT_CAMPAIGN))
    return { kind: "set-up", evidence: `The campaign ${DEFAULT_CAMPAIGN} is paused.` };
  if (isDryRun({ repository, settings })) return { kind: "set-up", evidence: "The dry run is on, so no run starts." };
  // Generated data stands for a team that has workers.
  const problem = repository.generated ? undefined : await whyAgentCannotRun(repository, settings);
  return problem ? { kind: "workers", evidence: problem } : undefined;
}

export interface LimitFacts {
  settings: Settings;
  activity: Activity;
  /** The runs on the goal's layers. */
  own: RunCounts[];
  reach: Reach;
  /** From 0 to 1. */
  goal: number;
}

/** What has held the work back the most, while the backfill is running. */
export function limitOf({ settings: { backfill, budget }, activity, own, reach, goal }: LimitFacts): Limit {
  if (reach.blockedFiles > 0 && (reach.eligibleFiles === 0 || (reach.share < goal && goal <= reach.shareWithBlocked))) {
    const [files, percent] = [plural(reach.blockedFiles, "file"), Math.floor(100 * reach.shareWithBlocked)];
    return { kind: "blockers", evidence: `Blockers hold up ${files}, with which coverage could reach ${percent}%.` };
  }
  if (reach.share < goal)
    return { kind: "files", evidence: "Too many of the uncovered lines are in files that the selector passes over." };

  const spanMs = Math.min(RECENT_DAYS * DAY_MS, Date.now() - (activity.firstRunAt ?? 0));
  const days = Math.max(1, Math.ceil(spanMs / DAY_MS));
  const recently = days === 1 ? "the last day" : `the last ${days} days`;
  const count = (runs: RunCounts[], figure: "recent" | "blocked" | "late"): number =>
    runs.reduce((sum, each) => sum + each[figure], 0);
  const [allRuns, late] = [count(activity.runs, "recent"), count(activity.runs, "late")];
  const [ownRuns, blocked] = [count(own, "recent"), count(own, "blocked")];
  const crowded = Math.min(1, activity.crowdedMs / spanMs);
  const { daysOverBudget, lastBatch } = activity;

  const suspects: (Limit & { share: number })[] = [
    {
      kind: "budget",
      share: daysOverBudget / days,
      evidence: `The daily budget of $${budget.perDayUsd} was spent on ${plural(daysOverBudget, "day")} in ${recently}.`,
    },
    {
      kind: "reviewers",
      share: crowded,
      evidence: `For ${Math.round(100 * crowded)}% of ${recently}, so many pull requests were open that the limit of ${backfill.maxOpen} left no room for a whole batch.`,
    },
    {
      kind: "reviewers",
      share: reach.unreviewableFiles > 0 ? 1 - (lastBatch ?? backfill.files) / backfill.files : 0,
      evidence: `The last backfill started ${lastBatch} of ${plural(backfill.files, "run")}, and passed over ${plural(reach.unreviewableFiles, "file")} whose reviewers had no room.`,
    },
    {
      kind: "workers",
      share: late / allRuns,
      evidence: `In ${recently}, ${late} of ${plural(allRuns, "run")} waited so long for a worker that they were not done by the next backfill.`,
    },
    {
      kind: "blockers",
      share: blocked / ownRuns,
      evidence: `In ${recently}, ${blocked} of ${plural(ownRuns, "run")} on these files ended at a blocker or a suspected bug.`,
    },
  ];
  const [worst] = suspects.filter(({ share }) => share >= MUCH).sort((a, b) => b.share - a.share);
  // More of anything else would go to the other layers too.
  if (ownRuns < MUCH * allRuns && (!worst || ownRuns === 0))
    return {
      kind: "selector",
      evidence: `In ${recently}, ${ownRuns} of ${plural(allRuns, "run")} went to these files.`,
    };
  if (worst) return { kind: worst.kind, evidence: worst.evidence };
  const batch = `${plural(backfill.files, "run")} every ${plural(backfill.everyHours, "hour")}`;
  return {
    kind: "schedule",
    evidence: `No other limit shows in ${recently}, and the backfill starts at most ${batch}.`,
  };
}
