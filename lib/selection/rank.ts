import { languageOf } from "@/lib/languages";
import { isMvvm, isTestable, type Layer } from "@/lib/layers/layers";
import { pathMatcher } from "@/lib/layers/patterns";
import type { Settings } from "@/lib/settings/settings";

export interface Candidate {
  path: string;
  layer: Layer;
  executableLines: number;
  coveredLines: number;
  hasTests: boolean;
  /** Its tests have changed since the report. */
  hasNewerTests: boolean;
  hasLogic: boolean;
  /** Its branches, comparisons and pieces of arithmetic that hold an uncovered line. */
  untestedLogic: number;
  /** False if the report lacks it because no test loads it. Its executable lines are then an estimate. */
  reported: boolean;
}

/** Why the loop's own records keep a file waiting. */
export type Hold = "in-progress" | "open-pr" | "cooldown" | "excluded" | "blocked" | "reviewers-full";

/** A skipped file carries the first of these that holds. */
export const SKIP_REASONS = [
  "ui",
  "test",
  "generated",
  "vendored",
  "unsupported-language",
  "fully-covered",
  "too-small",
  "no-logic",
  "has-tests",
  "in-progress",
  "open-pr",
  "excluded",
  "cooldown",
  "blocked",
  "no-test-target",
  "reviewers-full",
] as const;

export type SkipReason = (typeof SKIP_REASONS)[number];

export interface Signals {
  type: number;
  gap: number;
  module: number;
  size: number;
  logic: number;
}

export type RankedFile = Candidate & { score: number; signals: Signals };
export type SkippedFile = Candidate & { reason: SkipReason };

export interface Ranking {
  /** The best first. */
  selected: RankedFile[];
  skipped: SkippedFile[];
}

export interface RankingRules {
  settings: Settings;
  modules: { path: string }[];
  holds: Map<string, Hold>;
  /** The files that need more tests however well they are covered, as between two instalments. */
  unfinished?: Set<string>;
}

export const MIN_LINES = 10;
export const SIZE_PENALTY = { from: 300, to: 1000 };
export const DEFAULT_PRIORITY = 0.5;
/** With this much untested logic, the signal is at its highest. */
const MUCH_LOGIC = 20;
export const WELL_COVERED_PERCENT = 80;

export function rankFiles(files: Candidate[], rules: RankingRules): Ranking {
  const { weights, modulePriorities } = rules.settings.selector;
  const priorities = modulePriorities.map(({ pattern, priority }) => ({ matches: pathMatcher([pattern]), priority }));
  const skipReasonOf = skipRules(rules);
  const ranking: Ranking = { selected: [], skipped: [] };
  for (const file of files) {
    const reason = skipReasonOf(file);
    if (reason) {
      ranking.skipped.push(skippedFile(file, reason));
      continue;
    }
    const signals = signalsOf(file, priorities.find(({ matches }) => matches(file.path))?.priority ?? DEFAULT_PRIORITY);
    ranking.selected.push(rankedFile(file, signals, scoreOf(signals, weights)));
  }
  ranking.selected.sort(bestFirst);
  return ranking;
}

export function withWeights({ selected, skipped }: Ranking, weights: Signals): Ranking {
  const scored = selected.map((file) => rankedFile(file, file.signals, scoreOf(file.signals, weights)));
  return { selected: scored.sort(bestFirst), skipped };
}

/** Ranks only these files anew. The others keep their scores. */
export function withChangedFiles(ranking: Ranking, changed: Candidate[], rules: RankingRules): Ranking {
  const paths = new Set(changed.map(({ path }) => path));
  const isUnchanged = ({ path }: Candidate): boolean => !paths.has(path);
  const { selected, skipped } = rankFiles(changed, rules);
  // Both parts of each list are in order already, so sorting only merges them.
  return {
    selected: ranking.selected.filter(isUnchanged).concat(selected).sort(bestFirst),
    skipped: ranking.skipped.filter(isUnchanged).concat(skipped).sort(byPath),
  };
}

function bestFirst(a: RankedFile, b: RankedFile): number {
  return b.score - a.score || uncoveredLines(b) - uncoveredLines(a) || byPath(a, b);
}

function byPath(a: Candidate, b: Candidate): number {
  return a.path < b.path ? -1 : 1;
}

/** Field by field: objects made by spreading take three times as long to rank. */
export function inLayer(file: Omit<Candidate, "layer">, layer: Layer): Candidate {
  const { path, executableLines, coveredLines, hasTests, hasNewerTests, hasLogic, untestedLogic, reported } = file;
  return { path, layer, executableLines, coveredLines, hasTests, hasNewerTests, hasLogic, untestedLogic, reported };
}

function rankedFile(file: Candidate, signals: Signals, score: number): RankedFile {
  const ranked = inLayer(file, file.layer) as RankedFile;
  ranked.signals = signals;
  ranked.score = score;
  return ranked;
}

function skippedFile(file: Candidate, reason: SkipReason): SkippedFile {
  const skipped = inLayer(file, file.layer) as SkippedFile;
  skipped.reason = reason;
  return skipped;
}

export function uncoveredLines(file: Candidate): number {
  return file.executableLines - file.coveredLines;
}

function signalsOf({ layer, coveredLines, executableLines, untestedLogic }: Candidate, module: number): Signals {
  const size = (executableLines - SIZE_PENALTY.from) / (SIZE_PENALTY.to - SIZE_PENALTY.from);
  return {
    type: isMvvm(layer) ? 1 : layer === "other" ? 0.3 : 0,
    gap: 1 - coveredLines / executableLines,
    module,
    size: Math.min(1, Math.max(0, size)),
    logic: Math.min(1, untestedLogic / MUCH_LOGIC),
  };
}

/** Rounded, so that equal scores tie however the floats fell. */
function scoreOf({ type, gap, module, size, logic }: Signals, weights: Signals): number {
  const score =
    weights.type * type + weights.gap * gap + weights.module * module - weights.size * size + weights.logic * logic;
  return Math.round(score * 1e9) / 1e9;
}

function skipRules({
  settings,
  modules,
  holds,
  unfinished,
}: RankingRules): (file: Candidate) => SkipReason | undefined {
  // A module's path always starts at the root.
  const isInModule = pathMatcher(modules.map(({ path }) => `/${path}`));
  return ({ path, layer, executableLines, coveredLines, hasTests, hasNewerTests, hasLogic }) => {
    if (!isTestable(layer)) return layer;
    if (!languageOf(path)) return "unsupported-language";
    if (coveredLines >= executableLines && !unfinished?.has(path)) return "fully-covered";
    if (executableLines < MIN_LINES) return "too-small";
    if (!hasLogic) return "no-logic";
    const isWellTested = hasTests && 100 * coveredLines >= WELL_COVERED_PERCENT * executableLines;
    // Otherwise a file would be picked again between the merge of its tests and the next report.
    const hasEnough = hasNewerTests || (isWellTested && !settings.backfill.extendTestedFiles);
    if (hasEnough && !unfinished?.has(path)) return "has-tests";
    const hold = holds.get(path);
    if (hold && hold !== "reviewers-full") return hold;
    if (modules.length > 0 && !isInModule(path)) return "no-test-target";
    return hold;
  };
}
