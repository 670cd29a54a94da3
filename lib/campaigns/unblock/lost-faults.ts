import type { Fault, Operator } from "@/lib/languages/faults/fault";
import { findFaults } from "@/lib/languages/faults/find-faults";
import { isInTarget, type TargetFile } from "@/lib/verification/target";
import type { Strength } from "@/lib/verification/verdict";

/**
 * How many faults a refactoring has taken out of its target, by deleting or moving their code. They are counted by
 * kind: a seam renames and rewraps code, and a new string must not make up for a lost comparison.
 */
export function countLostFaults(target: TargetFile, before: string, after: string): number {
  const faultsIn = (text: string): Fault[] =>
    findFaults(target.path, text).filter((fault) => isInTarget(target, fault));
  const lost = new Map<Operator, number>();
  for (const { operator } of faultsIn(before)) lost.set(operator, (lost.get(operator) ?? 0) + 1);
  for (const { operator } of faultsIn(after)) lost.set(operator, (lost.get(operator) ?? 0) - 1);
  return [...lost.values()].reduce((sum, count) => sum + Math.max(0, count), 0);
}

/** The strength with the lost faults counted as missed, so that taking code out gains no more than leaving it untested. */
export function withLostFaults(strength: Strength | null | undefined, lost: number): Strength | null {
  if (lost === 0) return strength ?? null;
  if (!strength) return { caught: 0, possible: lost, caughtBefore: null, sample: null };
  const { possible, sample } = strength;
  return {
    ...strength,
    possible: possible + (sample ? Math.ceil((lost * possible) / sample.of) : lost),
    sample: sample && { ...sample, of: sample.of + lost },
  };
}
