import type { LineCounts } from "@/lib/coverage/snapshots";
import type { Layer } from "@/lib/layers/layers";
import { type Candidate, type Ranking, type SkipReason, uncoveredLines } from "@/lib/selection/rank";

/** These pass by themselves. */
const PASSING: SkipReason[] = ["in-progress", "open-pr", "cooldown", "reviewers-full"];

/** How far the agents could take some layers. The shares are from 0 to 1. */
export interface Reach {
  /** Files that are in line, or will be again. */
  eligibleFiles: number;
  blockedFiles: number;
  /** Files that the last backfill passed over, because none of their reviewers had room. */
  unreviewableFiles: number;
  /** The coverage if every line of the eligible files were covered. */
  share: number;
  shareWithBlocked: number;
}

export function reachOf({ selected, skipped }: Ranking, layers: readonly Layer[], lines: LineCounts): Reach {
  const isOwn = ({ layer }: Candidate): boolean => layers.includes(layer);
  const waiting = skipped.filter(isOwn);
  // Tests that are newer than the report may cover any of their file's lines.
  const eligible = (selected.filter(isOwn) as Candidate[]).concat(
    waiting.filter(
      ({ reason, hasNewerTests }) => PASSING.includes(reason) || (reason === "has-tests" && hasNewerTests),
    ),
  );
  const blocked = waiting.filter(({ reason }) => reason === "blocked");
  return {
    eligibleFiles: eligible.length,
    blockedFiles: blocked.length,
    unreviewableFiles: waiting.filter(({ reason }) => reason === "reviewers-full").length,
    share: shareWith(eligible, lines),
    shareWithBlocked: shareWith(eligible.concat(blocked), lines),
  };
}

/** A file that no test loads joins the report once it has tests. */
function shareWith(files: Candidate[], lines: LineCounts): number {
  let { coveredLines, executableLines } = lines;
  for (const file of files) {
    coveredLines += uncoveredLines(file);
    if (!file.reported) executableLines += file.executableLines;
  }
  return coveredLines / executableLines;
}
