import { codeSpan } from "@/lib/platform/text";
import type { Settings } from "@/lib/settings/settings";
import type { Target } from "./target";

export interface Failure {
  stage: "guard" | "proof" | "judge";
  /** The guard's rule, or the proof's failure code. */
  code: string;
  /** Markdown that an agent can act on. Its first line stands alone. */
  message: string;
  path?: string;
  line?: number;
  /** In an inconclusive verdict: only a person can mend the cause. */
  lasting?: true;
}

export type ProofLevel = Settings["verification"]["level"];

/** One file under test, measured on the merge base and on the head. */
export interface SourceCoverage {
  path: string;
  executableLines: number;
  coveredBefore: number;
  coveredAfter: number;
  /** The lines that only the head covers, ascending. Null where the report gives only summaries. */
  newlyCovered: number[] | null;
}

/**
 * `killed` and `timeout` are caught. `survived` and `unreached` are missed; the latter is on a line that no test runs.
 * `did-not-build` counts neither for the tests nor against them.
 */
export type FaultOutcome = "killed" | "survived" | "timeout" | "unreached" | "did-not-build";

/** One fault of the target, and what the tests made of it. */
export interface FaultResult {
  path: string;
  line: number;
  /** The kind of fault, such as `comparison` or `removed-call`. */
  operator: string;
  outcome: FaultOutcome;
  /** The line without and with the fault, trimmed. */
  original: string;
  mutated: string;
  /** The function that holds it. Empty outside functions, and missing in evidence of version 0.1. */
  function?: string;
  /** The agent's reason why no test could catch it. Nothing has checked that, so it still counts as missed. */
  equivalent?: string;
}

/** Faults caught out of those possible in the target. */
export interface Strength {
  caught: number;
  possible: number;
  /** By the old tests alone. Null if they could not be run on this source. */
  caughtBefore: number | null;
  /** Set if `possible` counts only an even sample `of` all the faults. The margin holds 19 times in 20. */
  sample: { of: number; marginPercent: number; cause: "time" | "limit" } | null;
}

/** A new case and the faults that it catches. A parameterised case is one, and catches what any of its rows does. */
export interface Behaviour {
  name: string;
  /** The test file that holds it. */
  file: string;
  /** How many `faults` there are. */
  catches: number;
  /**
   * Indexes into `Evidence.mutants`, ascending. A fault is listed for every case that fails on it, with these gaps:
   * - If `strength.sample` is set, the other faults were not tried, so an empty or an equal list proves nothing.
   * - A `timeout`, or a crash in Swift, ends the run, so it is not listed for the cases that would have come later.
   * - A fault that fails the tests outside any case, as when the source throws on import, is listed for none.
   */
  faults: number[];
}

/** A new case that adds nothing: it copies another, or else it catches no fault. */
export interface NeedlessCase {
  file: string;
  name: string;
  copyOf?: string;
}

export type VariationKind = "time zone" | "locale" | "date" | "hash seed" | "order";

export interface FlakeEvidence {
  remedy: "fix" | "remove";
  path: string;
  name: string;
  /** What CI saw, how the case was made to fail, and why it is removed. Markdown. */
  history: string;
  /** Null if no fault was planted. `lost` are those that only a removed case caught. */
  faults: { caught: number; tried: number; possible: number; lost: FaultResult[] } | null;
}

/** What a reviewer is shown. Plain JSON, filled as far as verification got. */
export interface Evidence {
  level: ProofLevel;
  testFiles: string[];
  testsAdded: number;
  assertionsAdded: number;
  /** The repository's commands that passed. */
  commands: { name: string; command: string }[];
  /** Repeat runs of the new tests. */
  runs: { passed: number; total: number };
  /** What differed between them. */
  variations?: VariationKind[];
  /** Empty where coverage was not measured. */
  coverage: SourceCoverage[];
  /** The faults that count: all those of the target, or a sample. */
  mutants: FaultResult[];
  /** How many faults the target has. Null if the proof ended before that step, or plants none. */
  mutantsPlanned: number | null;
  /** Set if the tests reach the threshold only with the allowance for a small target. */
  forgivesSurvivor?: true;
  /** Null without a score. Missing in evidence of version 0.1, which tried a few faults on covered lines only. */
  strength?: Strength | null;
  target?: Target;
  /**
   * Missing if a run did not name all the cases that failed: the runner writes no report, stops at the first failure
   * or crashed, or two new cases of a file have the same name. Also missing if the change only runs old cases anew.
   */
  behaviours?: Behaviour[];
  copies?: NeedlessCase[];
  /** Places that the guard could not parse, and left to the judge. */
  unchecked?: { path: string; line: number }[];
  /** Set if the change fixes or removes a flaky case. It then adds no tests, and has no strength of its own. */
  flake?: FlakeEvidence;
  /** Set if the change refactors the app. Its tests were then measured against the refactored code. */
  refactoring?: {
    files: string[];
    /** Whether there were old tests. All of them passed without the new ones. */
    ranOldTests: boolean;
    /** Faults that it took out of the target. `strength` counts them as missed. */
    lostFaults: number;
  };
  /** Why the judge accepted or rejected; null until it has. */
  judgeReason: string | null;
}

export function emptyEvidence(level: ProofLevel, testFiles: string[] = []): Evidence {
  return {
    level,
    testFiles,
    testsAdded: 0,
    assertionsAdded: 0,
    commands: [],
    runs: { passed: 0, total: 0 },
    coverage: [],
    mutants: [],
    mutantsPlanned: null,
    strength: null,
    judgeReason: null,
  };
}

export function isCaught({ outcome }: Pick<FaultResult, "outcome">): boolean {
  return outcome === "killed" || outcome === "timeout";
}

export function isMissed({ outcome }: Pick<FaultResult, "outcome">): boolean {
  return outcome === "survived" || outcome === "unreached";
}

/** The score of evidence that has no strength. With none built there is no score. */
export function faultScore(faults: Pick<FaultResult, "outcome">[]): { caught: number; built: number } {
  return {
    caught: faults.filter(isCaught).length,
    built: faults.filter(({ outcome }) => outcome !== "did-not-build").length,
  };
}

export interface Verdict {
  /** Inconclusive says nothing about the change: it is tried again later. */
  outcome: "passed" | "failed" | "inconclusive";
  failures: Failure[];
  evidence: Evidence;
}

export function describeFailures(failures: Failure[]): string {
  return failures
    .map(
      ({ code, path, line, message }) =>
        `${code}${path ? ` in ${codeSpan(line ? `${path}:${line}` : path)}` : ""}: ${message}`,
    )
    .join("\n\n");
}
