// A later round or a repair may edit the refactored file again, so its faults need not stand on the same lines.
import { groupBy } from "@/lib/languages/code/code";
import { paragraphs } from "@/lib/platform/text";
import { describeMissed, describeStrength } from "@/lib/verification/describe-evidence";
import { belowFaultFloor } from "@/lib/verification/proof/floor";
import { refusal } from "@/lib/verification/proof/request";
import type { Evidence, Failure, FaultResult } from "@/lib/verification/verdict";

const LISTED_FAULTS = 40;

/** The earlier evidence, with each fault on the line that it has now. Equal faults of one function are paired in order. */
export function onCurrentLines(earlier: Evidence, now: Evidence): Evidence {
  const keyOf = ({ function: name, original, mutated }: FaultResult): string =>
    JSON.stringify([name, original, mutated]);
  const [was, is] = [groupBy(earlier.mutants, keyOf), groupBy(now.mutants, keyOf)];
  const mutants = earlier.mutants.map((fault) => {
    const [old = [], current = []] = [was.get(keyOf(fault)), is.get(keyOf(fault))];
    const twin = old.length === current.length ? current[old.indexOf(fault)] : undefined;
    return twin ? { ...fault, line: twin.line } : fault;
  });
  return { ...earlier, mutants };
}

/** Refuses a repair after which caught faults are missed. Those on rewritten lines show only in the totals. */
export function weakerThan(floor: Evidence, evidence: Evidence): Failure[] {
  const lost = belowFaultFloor({ evidence, floor: onCurrentLines(floor, evidence) });
  const [was, is] = [floor.strength, evidence.strength];
  if (lost.length > 0 || !was || !is || was.sample || is.sample) return lost;
  if (is.caught >= was.caught || is.possible - is.caught <= was.possible - was.caught) return [];
  const message = paragraphs(
    `After the repair the tests catch ${describeStrength(is)} of the faults, and before it they caught ${describeStrength(was)}.`,
    "Mend the cause without taking anything away.",
    describeMissed(evidence.mutants, LISTED_FAULTS),
  );
  return [refusal("weak-tests", message)];
}
