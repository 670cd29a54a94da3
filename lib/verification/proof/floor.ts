import { paragraphs, plural } from "@/lib/platform/text";
import { describeFaults } from "../describe-evidence";
import { type Evidence, type Failure, type FaultResult, isCaught, isMissed } from "../verdict";
import type { Proof } from "./proof";
import { refusal } from "./request";

const ADVICE = "Mend the cause without taking anything away.";

/** Refuses a repair that leaves fewer tests or assertions, since deleting a failing test is the easiest way to pass. */
export function belowTestFloor(evidence: Evidence, floor: Evidence | undefined): Failure[] {
  if (!floor) return [];
  const counts = [
    ["test", evidence.testsAdded, floor.testsAdded],
    ["assertion", evidence.assertionsAdded, floor.assertionsAdded],
  ] as const;
  return counts
    .filter(([, now, then]) => now < then)
    .map(([noun, now, then]) =>
      refusal("weak-tests", `The repair leaves ${plural(now, `new ${noun}`)} of ${then}. ${ADVICE}`),
    );
}

/** Only faults that were tried both times count, since neither a lower setting nor a slower machine is the repair's doing. */
export function belowFaultFloor({ evidence: { mutants }, floor }: Pick<Proof, "evidence" | "floor">): Failure[] {
  const keyOf = ({ path, line, mutated }: FaultResult): string => `${path}:${line}:${mutated}`;
  const earlier = new Map(floor?.mutants.map((fault) => [keyOf(fault), isCaught(fault)]));
  const lost = mutants.filter((fault) => isMissed(fault) && earlier.get(keyOf(fault)) === true);
  const gained = mutants.filter((fault) => isCaught(fault) && earlier.get(keyOf(fault)) === false);
  if (lost.length <= gained.length) return [];

  const message = paragraphs(
    `The repair catches ${plural(lost.length - gained.length, "planted fault")} fewer than the tests before it.`,
    `${ADVICE} These are no longer caught:`,
    describeFaults(lost),
  );
  return [refusal("weak-tests", message, { path: lost[0]?.path })];
}
