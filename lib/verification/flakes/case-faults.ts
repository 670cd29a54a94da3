import type { Fault } from "@/lib/languages/faults/fault";
import { toolchainOf } from "@/lib/toolchains";
import type { RunResult } from "@/lib/toolchains/test-runner";
import { FaultRunner } from "../proof/fault-runner";
import { planFaults } from "../proof/plan";
import { didNotCompile } from "../proof/run-result";
import { Suite, type TestRun } from "../proof/suite";
import { rewriting, type Trial, timeLimitFor } from "../proof/trials";
import { tryFaults } from "../proof/try-faults";
import { wholeFiles } from "../target";
import { type FaultResult, isCaught } from "../verdict";
import type { CaseRuns } from "./case-runs";

/** Passes whenever one case does, whatever the others do, and fails only if that case fails several times in a row. */
class PatientSuite extends Suite {
  constructor(
    private readonly runs: CaseRuns,
    private readonly patience: number,
  ) {
    super(runs.proof.commands);
    this.code.push(...runs.proof.suite.code);
  }

  override async run(run: TestRun): Promise<RunResult> {
    for (let turn = 1; ; turn++) {
      const result = await super.run(run);
      if (result.passed || this.runs.outcomeOf(result) === "passed") return { ...result, passed: true };
      if (turn >= this.patience || result.timedOut || didNotCompile(result)) return result;
    }
  }
}

export interface CaseFaults {
  /** Those that were built and run before the time was up. */
  tried: Fault[];
  caught: Fault[];
  /** Those of the caught ones on which no other case of the file was seen to fail. */
  caughtAlone: Fault[];
  /** How many there are, without those that do not build. */
  possible: number;
}

/** The faults of the files under test, in an order in which any first few are an even sample. */
export function faultsOf({ proof: { sources, texts } }: CaseRuns): Fault[] {
  return planFaults(wholeFiles(sources), [], texts).faults;
}

/** Tries faults against the case. One counts as caught only if the case fails on it `patience` times in a row. */
export function tryOnCase(
  runs: CaseRuns,
  faults: Fault[],
  { patience, budgetMs }: { patience: number; budgetMs: number },
): Promise<CaseFaults> {
  const proof = { ...runs.proof, suite: new PatientSuite(runs, patience) };
  const run: TestRun = { command: "test", files: proof.tests.files };
  const catchers = (trial: Trial): boolean[] => trial.caughtBy?.map((name) => runs.isOwn(name)) ?? [];
  // A runner that stays open is not run through the suite, so it has not been as patient.
  const mayBeChance = patience > 1 && toolchainOf(proof.commands.line("test", run.files) ?? "").session !== null;
  const failsAgain = async (fault: Fault): Promise<boolean> =>
    !(await rewriting(proof, []).withFault(fault, { ...run, timeoutMs: timeLimitFor(proof, proof.faultlessMs) }))
      .passed;

  return runs.isolated(async () => {
    const limited = faults.slice(0, proof.settings.verification.mutants ?? faults.length);
    const runner = new FaultRunner(proof, { run, faults: limited, budgetMs });
    await tryFaults(proof, [runner]);
    const found: CaseFaults = { tried: [], caught: [], caughtAlone: [], possible: faults.length };
    for (const [fault, trial] of runner.trials) {
      if (trial.outcome === "did-not-build") found.possible--;
      else found.tried.push(fault);
      const own = catchers(trial);
      if (!isCaught(trial) || (own.length > 0 && !own.includes(true))) continue;
      if (mayBeChance && trial.outcome === "killed" && !(await failsAgain(fault))) continue;
      found.caught.push(fault);
      if (!own.includes(false)) found.caughtAlone.push(fault);
    }
    return found;
  });
}

/** The faults as evidence shows those that no test catches, in source order. */
export function asMissed(faults: Fault[]): FaultResult[] {
  return faults
    .toSorted((a, b) => a.path.localeCompare(b.path) || a.start - b.start)
    .map(({ path, line, operator, original, mutated, function: name }) => ({
      ...{ path, line, operator, original, mutated },
      outcome: "survived",
      function: name,
    }));
}
