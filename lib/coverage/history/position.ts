import { sha256 } from "@/lib/platform/secrets";
import type { Git } from "@/lib/workspace/git";

const MOST_SECONDS = 2 ** 33 - 2;
const MOST_ANCESTORS = 2 ** 22 - 1;

export const BEFORE_ANY_REPORT = -1n;
export const AFTER_ANY_REPORT = 2n ** 63n - 1n;

/** Sorts by time, then by the number of ancestors, then by the commit's name. */
export function positionAt(date: Date, commit: string, ancestors = 0): bigint {
  const seconds = Math.max(0, Math.min(Math.floor(date.getTime() / 1000), MOST_SECONDS));
  const tiebreak = BigInt(`0x${sha256(commit).slice(0, 2)}`);
  return (BigInt(seconds) << 30n) | (BigInt(Math.min(ancestors, MOST_ANCESTORS)) << 8n) | tiebreak;
}

/**
 * A commit is never dated before an ancestor, so it sorts after all of them even if a clock was wrong.
 * The number of ancestors alone would do that too, but it shrinks when a branch is rewritten.
 */
export async function placeCommit(git: Git, commit: string): Promise<{ position: bigint; committedAt: Date }> {
  const seconds = (await git.run(["rev-list", "--timestamp", commit]))
    .split("\n")
    .map((line) => Number.parseInt(line, 10));
  const latest = seconds.reduce((most, next) => Math.max(most, next));
  return {
    position: positionAt(new Date(latest * 1000), commit, seconds.length),
    committedAt: new Date((latest * 1000 <= Date.now() ? latest : (seconds[0] ?? latest)) * 1000),
  };
}
