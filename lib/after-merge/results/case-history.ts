import type { CaseFailure } from "@/lib/platform/database";
import type { RecentCommit } from "@/lib/records/after-merge/tested-commits";
import type { CaseHistory } from "./failure-spans";
import { type FailedRow, hasPass } from "./outcomes";

/** What is known of one case in one variant. */
export interface VariantHistory extends CaseHistory {
  variant: string;
  /** The failure on each commit whose results are still kept. */
  failures: Map<string, { message: string; testedAt: Date }>;
  /** Tested commits whose results do not name the case. */
  silent: string[];
}

/** A tested commit with its failures by case. */
export type IndexedCommit = Omit<RecentCommit, "failures"> & { failures: Map<number, FailedRow[]> };

/**
 * One history for each variant in which the case has failed. It comes from the recent results. Where those have been
 * deleted, the stored failures stand in for them.
 */
export function historiesOf(caseId: number, recent: IndexedCommit[], stored: CaseFailure[]): VariantHistory[] {
  const withFailure = recent.filter(({ failures }) => failures.has(caseId));
  // Neither the failure nor the pass of a flake says anything about its commit.
  const flaky = new Set(
    withFailure
      .filter(({ failures }) => failures.get(caseId)?.every(({ isFlaky }) => isFlaky))
      .map(({ commit }) => commit),
  );
  return [...new Set([...stored, ...withFailure].map(({ variant }) => variant))].map((variant) => {
    const failures: VariantHistory["failures"] = new Map();
    const [passed, silent] = [new Set<string>(), new Set<string>()];
    for (const tested of recent.filter((each) => each.variant === variant && !flaky.has(each.commit))) {
      const failure = tested.failures.get(caseId)?.find(({ isFlaky }) => !isFlaky);
      if (failure) failures.set(tested.commit, { message: failure.message, testedAt: tested.testedAt });
      else (hasPass(tested, caseId) ? passed : silent).add(tested.commit);
    }

    const own = stored.filter((each) => each.variant === variant);
    const isForgotten = (commit: string | null): commit is string =>
      commit !== null && !failures.has(commit) && !passed.has(commit) && !flaky.has(commit);
    return {
      variant,
      failures,
      silent: [...silent],
      failed: [
        ...failures.keys(),
        ...new Set(own.flatMap(({ failedOn, lastFailedOn }) => [failedOn, lastFailedOn]).filter(isForgotten)),
      ],
      passed: [...passed, ...own.map(({ passedOn }) => passedOn).filter(isForgotten)],
      // The passes that showed two stored failures to be separate may have been deleted since.
      mayJoin: (start, commit) => failures.has(start) || !own.some(({ failedOn }) => failedOn === commit),
    };
  });
}
