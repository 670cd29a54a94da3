// Sorts the errors of git and of the disk into passing and lasting ones. git runs with LC_ALL=C, so its words are fixed.
import { statfs } from "node:fs/promises";
import { hostname } from "node:os";
import path from "node:path";
import { CoverloopError } from "@/lib/platform/errors";

const MIN_FREE_BYTES = 2 ** 20;

const NO_SPACE = /No space left on device|Disk quota exceeded|Out of diskspace/;
const GONE = /does not appear to be a git repository|repository '.*' not found|Repository not found/;
const NO_ACCESS =
  /Authentication failed|could not read (Username|Password)|returned error: 40[13]|Permission (denied|to .* denied)|insufficient permission|Host key verification failed|dubious ownership/;
const NO_SUCH_COMMIT = /not our ref|couldn't find remote ref|unadvertised object/;
const BY_RULE = /hook declined|protected branch|rule violations|refusing to|permission denied/i;

export function diskFull(folder: string): CoverloopError {
  return new CoverloopError(
    "setup",
    `The disk that holds ${folder} on ${hostname()} is full.`,
    "Free some space there, or move that folder to a larger disk.",
  );
}

/** On a full disk, programs fail in all kinds of words, or in none. So after a failure, the disk itself is asked. */
export async function requireRoom(folder: string): Promise<void> {
  const disk = await statfs(folder).catch(() => null);
  if (!disk || disk.blocks === 0) return;
  if (disk.bavail * disk.bsize < MIN_FREE_BYTES || (disk.files > 0 && disk.ffree === 0)) throw diskFull(folder);
}

export function saysDiskIsFull(stderr: string): boolean {
  return stderr.split("\n").some((line) => NO_SPACE.test(line) && !line.startsWith("remote:"));
}

/** Turns Node's own error for a full disk into one that names the cause and the fix. Any other stays as it is. */
export function sortDiskError(error: unknown, folder: string): unknown {
  const { code, path: file = folder } = (error ?? {}) as NodeJS.ErrnoException;
  return code === "ENOSPC" || code === "EDQUOT" ? diskFull(file) : error;
}

/** A fetch or a push that failed. A forge may sort it again, because it knows its own words in git's output. */
export class TransferFailed extends CoverloopError {
  constructor(
    readonly output: string,
    code: "outage" | "setup",
    cause: string,
    fix?: string,
  ) {
    super(code, cause, fix);
  }
}

function remedyIfGone(url: string): string {
  if (!path.isAbsolute(url)) return "Put it back there, or connect it again.";
  return "Put it back. If it has moved, run `coverloop connect NEW --moved-from OLD`. To remove it, run `coverloop disconnect OLD`.";
}

export function fetchError(url: string, stderr: string): TransferFailed {
  const cause = `Cannot fetch ${url}: ${stderr || "git gave no reason."}`;
  if (GONE.test(stderr)) return new TransferFailed(stderr, "setup", cause, remedyIfGone(url));
  if (NO_ACCESS.test(stderr)) return new TransferFailed(stderr, "setup", cause, "Give Coverloop read access to it.");
  return new TransferFailed(stderr, "outage", cause, "Check that the worker can reach it.");
}

/** Whether a fetch failed only because the remote has no such commit. */
export function lacksCommit(error: unknown): boolean {
  return error instanceof TransferFailed && NO_SUCH_COMMIT.test(error.output);
}

/** `refusal` is the reason that the remote gave for the branch, if the push got that far. */
export function pushError(url: string, branch: string, refusal: string | undefined, stderr: string): TransferFailed {
  const output = `${stderr}\n${refusal ? `(${refusal})` : ""}`;
  const cause = `Cannot push ${branch}: ${refusal ?? (stderr || "git gave no reason")}.`;
  if (refusal?.includes("currently checked out"))
    return new TransferFailed(output, "setup", cause, "Switch to another branch in the repository's folder.");
  if (refusal && BY_RULE.test(refusal))
    return new TransferFailed(
      output,
      "setup",
      cause,
      "Change that rule or hook, so that Coverloop may push this branch.",
    );
  if (GONE.test(stderr)) return new TransferFailed(output, "setup", cause, remedyIfGone(url));
  if (NO_ACCESS.test(stderr))
    return new TransferFailed(output, "setup", cause, `Give Coverloop write access to ${url}.`);
  return new TransferFailed(output, "outage", cause);
}

/** Two commits share no ancestor, as when a branch was replaced with another history. */
export class UnrelatedHistories extends CoverloopError {
  constructor(first: string, second: string) {
    super("setup", `${first.slice(0, 12)} and ${second.slice(0, 12)} have no history in common.`, "Rebase the branch.");
  }
}

/** A patch was made for other contents than those that it is applied to. */
export class PatchDoesNotApply extends Error {}
