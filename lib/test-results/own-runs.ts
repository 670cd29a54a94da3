import { digestOf } from "@/lib/coverage/intake/receive";
import type { Repository } from "@/lib/platform/database";
import { secretMasker } from "@/lib/platform/mask";
import type { CaseResult, TestResults } from "@/lib/toolchains/results";
import { observe } from "./observations";
import type { OurCase } from "./our-cases";
import { type ResultsDelivery, saveObserved } from "./receive";

export interface OwnRun {
  commit: string;
  branch: string;
  tests: TestResults;
  /** Runs the same tests on the same commit. */
  again(): Promise<TestResults | undefined>;
}

/** A worker is not the team's CI, so a difference between the two is no flake. */
export function ownDelivery(commit: string, branch: string): ResultsDelivery {
  return { source: "command", commit, branch, variant: "Coverloop's worker" };
}

/** Takes the results of a worker's own run. If a case of ours failed, it runs again, so that a flake shows as one. */
export async function receiveOwnRun(repository: Repository, cases: OurCase[], run: OwnRun): Promise<void> {
  const { commit, branch, tests } = run;
  const mask = secretMasker(process.env);
  const masked = (result: CaseResult): CaseResult =>
    result.status === "failed" ? { ...result, message: mask(result.message) } : result;
  const read = ({ cases: results }: TestResults) => ({ results, observed: observe(results.map(masked), cases) });

  const first = read(tests);
  const second = first.observed.observations.some(({ status }) => status === "failed") && (await run.again());
  for (const { results, observed } of second ? [first, read(second)] : [first]) {
    const digest = digestOf(commit, branch, JSON.stringify(observed));
    await saveObserved(repository, { ...ownDelivery(commit, branch), digest }, { results: results.length }, observed);
  }
}
