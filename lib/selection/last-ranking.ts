import { isDeepStrictEqual } from "node:util";
import { type Candidate, type Ranking, type RankingRules, rankFiles, type Signals, withWeights } from "./rank";

/** Most screens rank the same files under the same saved settings. */
let last: { files: Candidate[]; rules: string; weights: Signals; ranking: Ranking } | undefined;

/**
 * Like `rankFiles`, but starts from the last ranking if that was of the very same list, under rules that differ at most
 * in their weights. A preview does not take the last one's place.
 */
export function rankAgain(files: Candidate[], rules: RankingRules, { isPreview = false } = {}): Ranking {
  const { settings, modules, holds, unfinished = [] } = rules;
  // The files bring their layers with them, so the patterns play no part.
  const { layers: _, selector, ...others } = settings;
  const { weights, ...choice } = selector;
  const text = JSON.stringify([others, choice, modules, [...holds], [...unfinished]]);
  const known = last?.files === files && last.rules === text ? last : undefined;
  let ranking = known?.ranking ?? rankFiles(files, rules);
  if (known && !isDeepStrictEqual(known.weights, weights)) ranking = withWeights(ranking, weights);
  if (!isPreview) last = { files, rules: text, weights, ranking };
  return { selected: ranking.selected.slice(), skipped: ranking.skipped.slice() };
}
