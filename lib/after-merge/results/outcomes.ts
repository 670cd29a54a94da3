import type { Observation } from "@/lib/test-results/observations";

export type FailedRow = Pick<Observation, "caseId" | "row"> & { message: string; isFlaky: boolean };

/** The cases that passed in a report of one run of CI, and those that failed in one. Both are ranges of ids. */
export type RunOutcomes = { name: string; passed: number[]; failed: number[] };

/** How our cases did on one commit in one variant. `TestedCommit` stores it. */
export interface Outcomes {
  /** The ids of the cases that passed, as the first and last of each unbroken range. */
  passed: number[];
  passedRows: number[];
  failures: FailedRow[];
  runs: RunOutcomes[];
}

export const NO_OUTCOMES: Outcomes = { passed: [], passedRows: [], failures: [], runs: [] };

// However much is sent for one commit, its row stays within these.
const MAX_PASSED_ROWS = 20_000;
const MAX_FAILURES = 5000;
const MAX_MESSAGES = 100;
const MAX_RUNS = 20;

/** Adds a shard or a rerun. The same one added twice changes nothing. */
export function withObservations(before: Outcomes, observations: Observation[], run?: string): Outcomes {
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
    runs: run ? withReport(before.runs, run, observations) : before.runs,
  };
}

function withReport(runs: RunOutcomes[], name: string, observations: Observation[]): RunOutcomes[] {
  const casesThat = (wanted: Observation["status"]): Set<number> =>
    new Set(observations.filter(({ status }) => status === wanted).map(({ caseId }) => caseId));
  const failed = casesThat("failed");
  const passed = [...casesThat("passed")].filter((id) => !failed.has(id));
  const before = runs.find((run) => run.name === name);
  const added = (ranges: number[] | undefined, ids: Iterable<number>): number[] =>
    rangesOf(new Set([...idsIn(ranges ?? []), ...ids]));
  const after = { name, passed: added(before?.passed, passed), failed: added(before?.failed, failed) };
  return [...runs.filter((run) => run !== before), after].slice(-MAX_RUNS);
}

/**
 * Whether the case passed in one job and failed in another of the same run. The variant then holds jobs that may differ,
 * so not even a rerun shows a flake: its pass may be that of the job which passed before.
 */
export function differsByJob({ runs }: Outcomes, caseId: number): boolean {
  return runs.some(({ passed, failed }) => isIn(failed, caseId) && isIn(passed, caseId));
}

/** Whether the case, or any row of it, passed. */
export function hasPass({ passed }: Pick<Outcomes, "passed">, caseId: number): boolean {
  return isIn(passed, caseId);
}

function isIn(ranges: number[], id: number): boolean {
  const index = ranges.findIndex((bound) => bound >= id);
  return index >= 0 && (index % 2 === 1 || ranges[index] === id);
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
