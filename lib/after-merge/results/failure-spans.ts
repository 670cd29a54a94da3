import type { CommitOrder } from "./commit-graph";

/** A case's failure, from the commit on which it began. */
export interface Span {
  start: string;
  /** The commits that show it, oldest first, on any branch. */
  failing: string[];
  /** The last of them before `end`. */
  last: string;
  /** The first commit after `start` on which the case passed. */
  end?: string;
}

export interface CaseHistory {
  failed: string[];
  passed: string[];
  /** Whether a failure that began on `start` may take in the commit. */
  mayJoin?(start: string, commit: string): boolean;
}

/**
 * Sorts the commits on which one case failed into separate failures. A commit only carries on an earlier failure unless a
 * pass lies between them, so all the branches that start from a red base share one. The order of arrival plays no part.
 */
export function failureSpans({ failed, passed, mayJoin = () => true }: CaseHistory, order: CommitOrder): Span[] {
  const passes = passed.toSorted(order.compare);
  const spans: { start: string; failing: string[]; ends: string[] }[] = [];
  for (const commit of failed.toSorted(order.compare)) {
    const carriedOn = spans.findLast(
      ({ start, ends }) =>
        order.precedes(start, commit) && !ends.some((end) => order.precedes(end, commit)) && mayJoin(start, commit),
    );
    if (carriedOn) carriedOn.failing.push(commit);
    else spans.push({ start: commit, failing: [commit], ends: passes.filter((pass) => order.precedes(commit, pass)) });
  }
  return spans.map((span) => endedAt(span, span.ends[0], order));
}

export function endedAt(
  { start, failing }: Pick<Span, "start" | "failing">,
  end: string | undefined,
  order: CommitOrder,
): Span {
  return { start, failing, end, last: failing.findLast((commit) => !end || order.precedes(commit, end)) ?? start };
}
