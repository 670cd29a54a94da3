import { groupBy } from "./code/code";
import type { CasePlace } from "./printed-cases";

export interface KnownCase extends CasePlace {
  fingerprint?: string;
  code?: string;
}

/** One way to know a case again: by an equal key, and if `minLikeness` is set, by code that is at least that alike. */
export interface Likeness {
  keyOf(testCase: KnownCase): unknown[];
  minLikeness?: number;
}

export const UNTOUCHED: Likeness = {
  keyOf: ({ path, suites, name, fingerprint }) => [path, suites, name, fingerprint],
};
export const SAME_PLACE: Likeness = { keyOf: ({ path, suites, name }) => [path, suites, name] };
/** Short cases of different suites often share a name and code, so this needs the suites too. */
export const IN_ANOTHER_FILE: Likeness = { keyOf: ({ suites, name, fingerprint }) => [suites, name, fingerprint] };
export const RENAMED: Likeness = { keyOf: ({ path, fingerprint }) => [path, fingerprint] };

/** What one change can do to a case, the surest match first. The looser ones hold only among the files of that change. */
export const IN_ONE_CHANGE: Likeness[] = [
  UNTOUCHED,
  IN_ANOTHER_FILE,
  { keyOf: ({ name, fingerprint }) => [name, fingerprint] },
  RENAMED,
  SAME_PLACE,
  { keyOf: ({ fingerprint }) => [fingerprint] },
  { keyOf: ({ name }) => [name], minLikeness: 0.5 },
  { keyOf: ({ path }) => [path], minLikeness: 0.8 },
];

/** Comparing code takes time for each pair, so a case is compared with no more than this many. */
const MAX_COMPARED = 200;

/** Says which of `after` each of `before` has become, if any. No case is matched twice. */
export function matchCases<Before extends KnownCase, After extends KnownCase>(
  before: Before[],
  after: After[],
  ways: Likeness[],
): Map<Before, After> {
  const matches = new Map<Before, After>();
  const free = new Set(after);
  for (const { keyOf, minLikeness } of ways) {
    if (matches.size === before.length || free.size === 0) break;
    const keyFor = (testCase: KnownCase): string => JSON.stringify(keyOf(testCase));
    const candidates = groupBy([...free], keyFor);
    const unmatched = before.filter((old) => !matches.has(old));
    for (const [key, group] of groupBy(unmatched, keyFor)) {
      const others = candidates.get(key) ?? [];
      const pairs = minLikeness ? mostAlike(group, others.slice(0, MAX_COMPARED), minLikeness) : inOrder(group, others);
      for (const [old, now] of pairs) if (!matches.has(old) && free.delete(now)) matches.set(old, now);
    }
  }
  return matches;
}

function inOrder<Before, After>(before: Before[], after: After[]): [Before, After][] {
  return after.slice(0, before.length).map((now, index) => [before[index] as Before, now]);
}

function mostAlike<Before extends KnownCase, After extends KnownCase>(
  before: Before[],
  after: After[],
  minLikeness: number,
): [Before, After][] {
  const others = after.map((now) => ({ now, phrases: phrasesOf(now) }));
  return before
    .flatMap((old) => {
      const own = phrasesOf(old);
      return others.map(({ now, phrases }) => ({ old, now, likeness: likenessOf(own, phrases) }));
    })
    .filter(({ likeness }) => likeness >= minLikeness)
    .sort((a, b) => b.likeness - a.likeness)
    .map(({ old, now }) => [old, now]);
}

/** Each word of the code with the next, which no layout changes. */
function phrasesOf({ code = "", name }: KnownCase): Set<string> {
  const words = code.replace(name, "").match(/[\p{L}\p{N}_]+/gu) ?? [];
  return new Set(words.map((word, index) => `${word} ${words[index + 1]}`));
}

function likenessOf(one: Set<string>, other: Set<string>): number {
  return (2 * [...one].filter((phrase) => other.has(phrase)).length) / (one.size + other.size || 1);
}
