import { kindOf } from "../code/syntax-node";
import { languageOf } from "../index";
import { parseFile } from "../syntax";
import { growsItsCollection } from "./counters";
import { spanOf } from "./edit";
import type { Fault, Span } from "./fault";
import { callsThatDecide } from "./loop-exits";

export interface Loop extends Span {
  /** The code that brings it to an end whatever else it does. Undefined if there is none. */
  counters?: Span[];
  /** The code of the calls on which its end may depend. */
  callsThatDecide(): string[];
}

/** In source order, so each loop comes before those inside it. */
export function loopsIn(path: string, text: string): Loop[] {
  const rules = languageOf(path)?.faults.switching.loops;
  const root = rules && parseFile(path, text);
  if (!rules || !root) return [];
  return root.findAll({ rule: { any: [...rules.kinds.map((kind) => ({ kind })), rules.iterator] } }).map((loop) => {
    const mayCount = rules.kinds.includes(kindOf(loop)) && !growsItsCollection(loop);
    let calls: string[] | undefined;
    return {
      ...spanOf(loop),
      counters: mayCount ? rules.countersOf(loop)?.map((each) => spanOf(each)) : undefined,
      callsThatDecide: () => (calls ??= callsThatDecide(loop)),
    };
  });
}

/**
 * Whether the code is busy in a loop that counts to its end, and that the fault leaves counting. `passed` holds the faults of
 * the loops' file whose switches the code has passed lately. If one of them lies before or after the loop in its function, it
 * is something else that keeps the code going.
 */
export function isCountingOn(loops: Loop[], passed: Fault[], fault: Span | undefined): boolean {
  return passed.some((inner) => {
    const loop = loops.findLast((each) => holds(each, inner));
    if (!loop || !counts(loop, fault)) return false;
    return passed.every((other) => other.function !== inner.function || holds(loop, other));
  });
}

/** The loops in which the code has lately been, and that nothing is known to end. */
export function openLoopsAround(loops: Loop[], passed: Fault[], fault: Span | undefined): Loop[] {
  return loops.filter((loop) => !counts(loop, fault) && passed.some((inner) => holds(loop, inner)));
}

function counts({ counters }: Loop, fault: Span | undefined): boolean {
  return counters !== undefined && !counters.some((counter) => fault && overlap(counter, fault));
}

function holds(loop: Span, { site }: Fault): boolean {
  return site !== undefined && loop.start < site.start && site.end <= loop.end;
}

function overlap(one: Span, other: Span): boolean {
  return one.start < other.end && other.start < one.end;
}
