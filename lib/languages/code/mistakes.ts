import type { Assertion } from "../language";
import type { Node } from "./tree";

/** The ways in which code can look like an assertion without being one. Each says what to write instead. */
const MISTAKES = {
  noMatcher: "has no matcher, so it checks nothing. Add one that says what is expected",
  notCalled: "is never called, so it checks nothing. Call it, with brackets",
  notRun: "is never run, so it checks nothing. Await, return or verify it",
  notAwaited: "is not awaited, so the case can pass before it has checked anything. Await or return it",
  notEntered: "has no code to watch, so it checks nothing. Use it in a `with` statement",
  notAsserted: "compares, but drops the result. Assert it",
  madeUp: "uses something that the mock does not have, so it checks nothing. Use one of the mock's own assertions",
};

export function mistakeAt(node: Node, kind: keyof typeof MISTAKES): Assertion {
  return { node, name: kind, operands: [], mistake: MISTAKES[kind] };
}
