import type { Fault } from "@/lib/languages/faults/fault";
import { DEFAULT_SETTINGS } from "@/lib/settings/settings";
import { type FaultOutcome, type FaultResult, isCaught, type Strength } from "../verdict";
import type { Trial } from "./trials";

/** A target with no more faults than this is forgiven one survivor, which may be a fault that nothing can catch. */
const SMALL_TARGET = 10;
/** The standard deviations within which 95 of 100 samples fall. */
const Z = 1.96;

/** What one set of tests made of the faults that it was given. */
export interface Pass {
  faults: Fault[];
  trials: Map<Fault, Trial>;
  /** Whether the head has these tests, and whether the base has. */
  isInHead: boolean;
  isInBase: boolean;
}

export interface ScoredFault {
  fault: Fault;
  outcome: FaultOutcome;
  wasCaughtBefore: boolean;
}

/**
 * Joins the passes' results, in the order of `planned`. Where one ran out of time, only the faults up to the last that
 * it tried count, or the unreached ones would be overrepresented.
 */
export function joinPasses(planned: Fault[], passes: Pass[]): ScoredFault[] {
  const untried = new Set<Fault>();
  let end = planned.length;
  for (const { faults, trials } of passes) {
    for (const fault of faults) if (!trials.has(fault)) untried.add(fault);
    // The compiler refuses faults from all over the target at once, before any is tried.
    const wasTried = (fault: Fault): boolean => (trials.get(fault)?.outcome ?? "did-not-build") !== "did-not-build";
    if (faults.some((fault) => !trials.has(fault))) end = Math.min(end, planned.findLastIndex(wasTried) + 1);
  }
  const trialsOf = (fault: Fault, side: "isInHead" | "isInBase"): Trial[] =>
    passes.flatMap((pass) => (pass[side] && pass.trials.get(fault)) || []);
  return planned
    .slice(0, end)
    .filter((fault) => !untried.has(fault))
    .map((fault) => {
      const now = trialsOf(fault, "isInHead");
      const outcome = (now.find(isCaught) ?? now[0])?.outcome ?? "unreached";
      return { fault, outcome, wasCaughtBefore: trialsOf(fault, "isInBase").some(isCaught) };
    });
}

/** Null if no fault counts. `total` is the number of faults in the target, of which the scored ones may be a sample. */
export function strengthOf(scored: ScoredFault[], total: number, cause: "time" | "limit"): Strength | null {
  const counted = scored.filter(({ outcome }) => outcome !== "did-not-build");
  const [caught, possible] = [counted.filter(isCaught).length, counted.length];
  if (possible === 0) return null;
  const caughtBefore = counted.filter(({ wasCaughtBefore }) => wasCaughtBefore).length;
  const of = total - (scored.length - possible);
  const sample = possible < of ? { of, marginPercent: marginOf(caught, possible, of), cause } : null;
  return { caught, possible, caughtBefore, sample };
}

/**
 * From the share that is shown to the far end of the interval of Agresti and Coull, whose middle lies nearer to a half.
 * A sample that is much of the whole counts as a larger one. Half a fault on top makes up for counting in whole ones.
 */
function marginOf(caught: number, size: number, whole: number): number {
  const [share, weight] = [caught / size, (size * (whole - 1)) / (whole - size)];
  const middle = (share * weight + Z ** 2 / 2) / (weight + Z ** 2);
  const reach = Z * Math.sqrt((middle * (1 - middle)) / (weight + Z ** 2));
  return Math.ceil(100 * (Math.abs(share - middle) + reach + 0.5 / size));
}

/** There is no allowance if a team has raised the threshold, or for tests that catch a single fault, as any call does. */
export function isStrongEnough(
  { caught, possible, sample }: Strength,
  faults: Pick<FaultResult, "outcome">[],
  minPercent: number,
): boolean {
  const isSmall = !sample && possible <= SMALL_TARGET && minPercent <= DEFAULT_SETTINGS.verification.minCaughtPercent;
  const isForgiven = isSmall && caught > 1 && faults.some(({ outcome }) => outcome === "survived");
  return 100 * caught >= minPercent * (isForgiven ? possible - 1 : possible);
}

export function needsAllowance(
  strength: Strength,
  faults: Pick<FaultResult, "outcome">[],
  minPercent: number,
): boolean {
  return isStrongEnough(strength, faults, minPercent) && 100 * strength.caught < minPercent * strength.possible;
}
