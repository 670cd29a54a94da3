import { sha256 } from "@/lib/platform/secrets";
import { needlessCases } from "./pinned-down";
import { type Evidence, type FaultResult, isCaught, isMissed } from "./verdict";

/** A short name for a fault, which stays the same in every round. */
export function faultId({
  path,
  line,
  operator,
  mutated,
}: Pick<FaultResult, "path" | "line" | "operator" | "mutated">): string {
  return sha256(JSON.stringify([path, line, operator, mutated])).slice(0, 8);
}

/**
 * Whether the tests catch more faults than the earlier ones, or as many with fewer needless cases. Only the faults that
 * were tried both times count, so that a smaller sample or target is neither a gain nor a loss.
 */
export function improvesOn(evidence: Evidence, earlier: Evidence): boolean {
  const tried = new Set(earlier.mutants.map(faultId));
  const inBoth = new Set(evidence.mutants.map(faultId).filter((id) => tried.has(id)));
  const caughtBy = ({ mutants }: Evidence): number =>
    mutants.filter((fault) => isCaught(fault) && inBoth.has(faultId(fault))).length;
  const gain = caughtBy(evidence) - caughtBy(earlier);
  if (gain !== 0) return gain > 0;
  const needless = needlessCases(earlier).length;
  return needlessCases(evidence).length < needless && evidence.testsAdded >= earlier.testsAdded - needless;
}

/** An agent's reasons for calling faults equivalent, by the faults' ids. */
export type Equivalents = Map<string, string>;

export function equivalentsIn(evidence: Evidence | undefined): Equivalents {
  return new Map(evidence?.mutants.flatMap((fault) => (fault.equivalent ? [[faultId(fault), fault.equivalent]] : [])));
}

/** Notes each reason on its fault, if that is still missed. The score stays as it is. */
export function withEquivalents(evidence: Evidence, equivalents: Equivalents): Evidence {
  const mutants = evidence.mutants.map((fault) => {
    const equivalent = isMissed(fault) && equivalents.get(faultId(fault));
    return equivalent ? { ...fault, equivalent } : fault;
  });
  return { ...evidence, mutants };
}
