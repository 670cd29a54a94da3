import type { Round } from "@/lib/platform/database";
import { saveRound } from "@/lib/records/runs/rounds";
import { targetOf } from "@/lib/records/runs/runs";
import { binaryPatch } from "@/lib/workspace/changes";
import type { RunContext } from "./run-context";
import { takeChange } from "./take-change";

const SUMMARY = "Coverloop made this change without an agent.";

/** Stores the first round of a new change, if its campaign can make that without an agent. */
export async function storeDraftedRound(context: RunContext, start: string): Promise<Round | undefined> {
  const { run, campaign, commands, mirror, log } = context;
  if (!campaign.draft || run.task !== "write") return undefined;
  log.step("Round 1, without an agent");
  await commands.prepare(start);
  await commands.workspace.layOver(await campaign.draft(mirror.git, start, targetOf(run)));
  const { tree, refused } = await takeChange(context, start, start);
  return saveRound(run.id, 1, await binaryPatch(mirror.git, start, tree), SUMMARY, { refused });
}
