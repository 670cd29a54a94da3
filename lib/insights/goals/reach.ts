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
  const own = new Set(layers);
  const [eligible, blocked]: [Candidate[], Candidate[]] = [selected.filter(({ layer }) => own.has(layer)), []];
  let unreviewableFiles = 0;
  for (const file of skipped) {
    const { layer, reason, hasNewerTests } = file;
    if (!own.has(layer)) continue;
    // Tests that are newer than the report may cover any of their file's lines.
    if (PASSING.includes(reason) || (reason === "has-tests" && hasNewerTests)) eligible.push(file);
    if (reason === "blocked") blocked.push(file);
    if (reason === "reviewers-full") unreviewableFiles++;
  }
  const withEligible = whenCovered(eligible, lines);
  const [share, shareWithBlocked] = [shareOf(withEligible), shareOf(whenCovered(blocked, withEligible))];
  return { eligibleFiles: eligible.length, blockedFiles: blocked.length, unreviewableFiles, share, shareWithBlocked };
}

/** A file that no test loads joins the report once it has tests. */
function whenCovered(files: Candidate[], lines: LineCounts): LineCounts {
  let { coveredLines, executableLines } = lines;
  for (const file of files) {
    coveredLines += uncoveredLines(file);
    if (!file.reported) executableLines += file.executableLines;
  }
  return { coveredLines, executableLines };
}

function shareOf({ coveredLines, executableLines }: LineCounts): number {
  return coveredLines / executableLines;
}
