/** The kinds of fault. Stored evidence and the JSON output use these names. */
export type Operator =
  | "comparison"
  | "logic"
  | "arithmetic"
  | "condition"
  | "boolean"
  | "constant"
  | "string"
  | "regular-expression"
  | "collection"
  | "optional-chaining"
  | "method"
  | "argument"
  | "default-argument"
  | "return-value"
  | "assignment"
  | "removed-call"
  | "removed-throw"
  | "emptied-block";

/** Part of a file, as indices into its text. */
export interface Span {
  start: number;
  end: number;
}

/** The code around a fault that can stand in the source twice, once with the fault and once without. */
export interface Site extends Span {
  /** What sort of code it is. The language's `Switching` has a form for each. */
  kind: string;
  /** Set if each copy is to be a function of its own, which is declared with this. */
  header?: string;
  /** The names of the constants that can no longer be constant once it holds a switch. */
  constants?: string[];
}

/** A small wrong edit of a source file, which a good test should catch. Lines count from 1. */
export interface Fault extends Span {
  path: string;
  line: number;
  operator: Operator;
  replacement: string;
  /** Its lines without the fault and with it, each joined into one. Stored evidence and the JSON output use these keys. */
  original: string;
  mutated: string;
  /** The first line of its statement. Some coverage reports list no other line of a statement. */
  statementLine: number;
  /** The name of the outermost function around it. Empty outside functions. */
  function: string;
  /** Undefined if the fault cannot be put behind a switch. */
  site?: Site;
}

export function applyFault(text: string, { start, end, replacement }: Fault): string {
  return text.slice(0, start) + replacement + text.slice(end);
}
