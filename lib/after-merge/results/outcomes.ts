import type { Observation } from "@/lib/test-results/observations";

export type FailedRow = Pick<Observation, "caseId" | "row"> & { message: string; isFlaky: boolean };

/** How our cases did on one commit in one variant. `TestedCommit` stores it. */
export interface Outcomes {
  /** The ids of the cases that passed, as the first and last of each unbroken range. */
  passed: number[];
  passedRows: number[];
  failures: FailedRow[];
}

export const NO_OUTCOMES: Outcomes = { passed: [], passedRows: [], failures: [] };

// However much is sent for one commit, its row stays within these.
const MAX_PASSED_ROWS = 20_000;
const MAX_FAILURES = 5000;
const MAX_MESSAGES = 100;

/** Adds a shard or a rerun. The same one added twice changes nothing. */
export function withObservations(before: Outcomes, observations: Observation[]): Outcomes {
  const passes = observations.filter(({ status }) => status !== "failed");
  const passed = new Set([...idsIn(before.passed), ...passes.map(({ caseId }) => caseId)]);
  const passedRows = new Set([...before.passedRows, ...passes.flatMap(({ row }) => row || [])]);

  const failures = new Map(before.failures.map((failure) => [`${failure.caseId} ${failure.row}`, failure]));
  for (const { caseId, row, failure } of observations) {
    const key = `${caseId} ${row}`;
    if (!failure || failures.has(key) || failures.size >= MAX_FAILURES) continue;
    failures.set(key, { caseId, row, message: failures.size < MAX_MESSAGES ? failure.message : "", isFlaky: false });
  }
  return {
    passed: rangesOf(passed),
    passedRows: [...passedRows].slice(0, MAX_PASSED_ROWS),
    // Shards may split a table, so one row that passes says nothing about another that fails.
    failures: [...failures.values()].map((failure) => ({
      ...failure,
      isFlaky: failure.isFlaky || (failure.row ? passedRows.has(failure.row) : passed.has(failure.caseId)),
    })),
  };
}

/** Whether the case, or any row of it, passed. */
export function hasPass({ passed }: Pick<Outcomes, "passed">, caseId: number): boolean {
  const index = passed.findIndex((bound) => bound >= caseId);
  return index >= 0 && (index % 2 === 1 || passed[index] === caseId);
}

/** The cases of a pull request have ids in a row, so a green run is a few numbers however many cases there are. */
function rangesOf(ids: Set<number>): number[] {
  return [...ids]
    .sort((a, b) => a - b)
    .flatMap((id) => [...(ids.has(id - 1) ? [] : [id]), ...(ids.has(id + 1) ? [] : [id])]);
}

function* idsIn(ranges: number[]): Generator<number> {
  for (let index = 0; index < ranges.length; index += 2)
    for (let id = ranges[index] ?? 0; id <= (ranges[index + 1] ?? 0); id++) yield id;
}
