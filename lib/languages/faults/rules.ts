import type { Code } from "../code/code";
import type { SyntaxNode } from "../code/syntax-node";
import type { Node } from "../code/tree";
import type { Edit, FindEdits, StatementKinds } from "./edit";
import type { Fault, Site } from "./fault";

/** What the proof needs to know to plant faults in one language. The lists hold kinds of nodes. */
export interface FaultRules extends StatementKinds {
  /** Whether a changed source has to be compiled before the tests can run it. */
  compiled: boolean;
  lineComment: string;
  /** Whether the node is a function, a method or an accessor. */
  isFunction(node: SyntaxNode): boolean;
  closures: string[];
  /** Whether no fault is planted anywhere in the node, as in a type or an import. */
  isInert(node: SyntaxNode): boolean;
  /** The operators that apply to each kind of node. */
  operators: Record<string, FindEdits[]>;
  /** Leaves out the faults in code that the build may skip. No test could catch those. */
  surelyCompiled(faults: Fault[], text: string): Fault[];
  /** The text, marked so that a type checker leaves it alone. It is for the tests to catch a fault. */
  unchecked(text: string): string;
  /**
   * The code that makes a test case fail as soon as it starts, with the message `coverloop-ran-ID.`.
   * It must put that message together at run time, because runners also print the source around a failure.
   * The failing statement goes through `when`, which may put it behind a switch.
   */
  tripwire(body: Node, id: number, code: Code, when: (statement: string) => string): Insertion[];
  /** Called after the proof has rewritten a file, to defeat any cache that could hide the change from the tests. */
  dropCaches(absolutePath: string): Promise<void>;
  switching: Switching;
}

/** Text to insert at an index of a file. */
export type Insertion = [index: number, text: string];

/** How to put many faults into one source, each behind a numbered switch that an environment variable turns on. */
export interface Switching {
  siteOf(edit: Edit, source: string): Site | undefined;
  /** `indent` is the white space before the site on its line. */
  formOf(site: Site, indent: string): Form;
  /** Texts around a site that leave its behaviour alone. They need no support, and outlast a transpiler. */
  harmlessEdit(kind: string, indent: string): [before: string, after: string];
  /** The file's text with whatever its switches need. */
  withSupport(text: string, sites?: Site[]): string;
  /** Null where a build is cheap, and no error has to be traced to its fault. */
  compiler: Compiler | null;
  /** Null where no runner counts the switches that the code passes, so that only the time limit ends a loop. */
  loops: LoopRules | null;
}

export interface LoopRules {
  kinds: string[];
  /** The method that gives an iterator's next value. It is the body of a loop that lies elsewhere, and has to end that. */
  iterator: { kind: string; regex: string };
  /** The code that ends the loop whatever else it does. A loop over a collection needs none. Undefined if it may never end. */
  countersOf(loop: SyntaxNode): SyntaxNode[] | undefined;
}

/** A choice between copies of a site: `opening`, each faulty copy in its pair of texts, and the original in its own. */
export interface Form {
  opening: string;
  faulty(switchId: number): [before: string, after: string];
  original: [before: string, after: string];
}

export interface Compiler {
  /** Code that runs the statement only while the switch is on. */
  behindSwitch(switchId: number, statement: string): string;
  /** The errors in the compiler's output, each with its file's base name. */
  errorsIn(output: string): { file: string; line: number }[];
}

export function negateWithBang(expression: string): string {
  if (/^![\w.]+$/.test(expression)) return expression.slice(1);
  return /^[\w.]+$/.test(expression) ? `!${expression}` : `!(${expression})`;
}

export function insertAround(node: Node | undefined, opening: string, closing: string): Insertion[] {
  if (!node) return [];
  return [
    [node.start, opening],
    [node.start + node.text.length, closing],
  ];
}
