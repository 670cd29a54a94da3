import type { FileCoverage } from "@/lib/coverage/report";
import { CoverloopError } from "@/lib/platform/errors";
import type { Settings } from "@/lib/settings/settings";
import type { Commands } from "@/lib/workspace/commands";
import type { Target } from "../target";
import type { Evidence, Failure } from "../verdict";

export interface ProofRequest {
  commands: Commands;
  settings: Settings;
  /** The merge base. */
  base: string;
  head: string;
  /** The files under test. */
  sources: string[];
  /** What of them the tests must pin down. Without it, that is the whole of each. */
  target?: Target;
  /** The evidence of the head before a repair, which this one may not fall below. */
  floor?: Evidence;
  /** The evidence of the best round so far, which this one has to beat. */
  best?: Evidence;
  /** Earlier evidence for this same change and source. With it, the guard and one test run are proof enough. */
  renews?: Evidence;
  /** The sources' coverage in CI's report, where that still holds for the base. It saves building the base. */
  baseline?: FileCoverage[];
  /** The change edits the target itself, as a person's branch may. It then needs no new case, only strong tests. */
  editsTarget?: boolean;
  /** Which test files belong to this proof, where the change spans several modules. Without it, all do. */
  isOwnTest?(file: string): boolean;
  onStep(text: string): void;
  onFaults?(progress: FaultProgress): void;
}

/** How far one set of tests has got with its faults. */
export interface FaultProgress {
  tried: number;
  caught: number;
  total: number;
  areOldTests: boolean;
}

export type ProofCode =
  "build" | "lint" | "tests-fail" | "no-tests-ran" | "flaky" | "side-effects" | "no-gain" | "weak-tests";

export function refusal(code: ProofCode, message: string, place: Pick<Failure, "path" | "line"> = {}): Failure {
  return { stage: "proof", code, message, ...place };
}

/** Ends the proof as inconclusive: what happened says nothing about the change. */
export function outage(cause: string, fix?: string): CoverloopError {
  return new CoverloopError("outage", cause, fix);
}
