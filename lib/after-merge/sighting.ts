// What it means to find a merged case in some version, or not to find it.
import type { KnownCase } from "@/lib/languages/match-cases";
import { mayHide, type PrintedCase, type PrintedFile, placeOf } from "@/lib/languages/printed-cases";
import type { CaseChangeKind, MergedCase } from "@/lib/platform/database";
import { abridge } from "@/lib/platform/text";

const MAX_DIFF_LENGTH = 4000;

export interface Sighting {
  stored: MergedCase;
  /** The case just before the change, where that could be read. */
  was?: PrintedCase;
  /** Absent if it is gone. */
  now?: KnownCase & Pick<PrintedCase, "fingerprint" | "runs">;
}

/**
 * A file that does not parse says nothing sure about a case. So the case stays as it was for as long as its name is in
 * there, and is compared again once the file is mended. `files` are those that it could be in, by their paths.
 */
export function sight(
  stored: MergedCase,
  { was, now }: { was?: PrintedCase; now?: PrintedCase },
  files: Map<string, PrintedFile>,
): Sighting {
  // A grammar also fails on some code that is right, and then it has always done so.
  const wasAlwaysGarbled = was?.isGarbled && was.runs && was.fingerprint === stored.fingerprint;
  if (now && (!now.isGarbled || wasAlwaysGarbled)) return { stored, was, now };
  const places = files.has(stored.path) ? [stored.path] : [...files.keys()];
  const path = now?.path ?? places.find((place) => mayHide(files.get(place), stored));
  return { stored, was, now: path ? { ...stored, path, runs: stored.state !== "removed" } : undefined };
}

/** Undefined if the case is as it was, but perhaps for its place and name. */
export function kindOfChange({ stored, was, now }: Sighting): CaseChangeKind | undefined {
  if (stored.state === "removed") return now?.runs ? "restored" : undefined;
  if (!now?.runs) return now ? "skipped" : "removed";
  // A stored fingerprint may be from a release with another grammar, so the earlier version counts too.
  if (now.fingerprint === stored.fingerprint || (now.fingerprint === was?.fingerprint && !was.isGarbled))
    return undefined;
  return now.fingerprint === stored.deliveredFingerprint ? "restored" : "edited";
}

/** The case's record after the sighting. A change by Coverloop leaves it as much Coverloop's as it was. */
export function updatedCase(sighting: Sighting, byCoverloop: boolean): MergedCase {
  const { stored, now } = sighting;
  const placed = now ? { ...stored, ...placeOf(now) } : stored;
  if (!now?.runs) return { ...placed, state: "removed", isAwaited: false };
  const { fingerprint } = now;
  const staysOurs = stored.state === "kept" && (byCoverloop || !kindOfChange(sighting));
  const deliveredFingerprint = staysOurs ? fingerprint : stored.deliveredFingerprint;
  const state = fingerprint === deliveredFingerprint ? "kept" : "edited";
  return { ...placed, fingerprint, deliveredFingerprint, state };
}

/** The whole case, with the lines between its first and its last change marked. Empty if either side is not known. */
export function diffOf({ was, now }: Sighting): string {
  if (!was) return "";
  const [before, after] = [was.code.split("\n"), now?.code?.split("\n") ?? []];
  const shorter = Math.min(before.length, after.length);
  let [start, end] = [0, 0];
  while (start < shorter && before[start] === after[start]) start++;
  while (start + end < shorter && before.at(-1 - end) === after.at(-1 - end)) end++;
  const marked = (mark: string, lines: string[]): string[] => lines.map((line) => mark + line);
  const lines = [
    ...marked(" ", before.slice(0, start)),
    ...marked("-", before.slice(start, before.length - end)),
    ...marked("+", after.slice(start, after.length - end)),
    ...marked(" ", after.slice(after.length - end)),
  ];
  return abridge(lines.join("\n"), MAX_DIFF_LENGTH);
}
