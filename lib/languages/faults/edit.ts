import type { SyntaxNode } from "../code/syntax-node";
import type { Operator, Span } from "./fault";

/** A fault as an operator proposes it. */
export interface Edit extends Span {
  operator: Operator;
  /** The node that holds the replaced text. */
  node: SyntaxNode;
  replacement: string;
}

/** The kinds of node that make up a language's statements. */
export interface StatementKinds {
  /** Nodes whose children are statements. */
  blocks: string[];
  call: string;
  /** Nodes that may stand around a call without doing anything themselves, such as `await`. */
  callWrappers: string[];
}

export interface Place {
  rules: StatementKinds;
  /** The file as it was written. The tree may be of a text that was rewritten for the parser. */
  source: string;
  /** The innermost function or closure. */
  owner?: SyntaxNode;
  /** The innermost statement. */
  statement: SyntaxNode;
}

/** Proposes the faults of one kind at a node. */
export type FindEdits = (node: SyntaxNode, place: Place) => Edit[];

export function spanOf(first: SyntaxNode, last = first): Span {
  return { start: first.range().start.index, end: last.range().end.index };
}

/** One edit of the whole node for each replacement that is given. */
export function replacing(node: SyntaxNode | null | undefined, operator: Operator, ...texts: unknown[]): Edit[] {
  if (!node) return [];
  const replacements = texts.filter((text) => typeof text === "string");
  return replacements.map((replacement) => ({ operator, node, replacement, ...spanOf(node) }));
}

/** A table in which each word of a pair stands for the other. */
export function bothWays(...pairs: [string, string][]): Map<string, string> {
  return new Map(
    pairs.flatMap(([one, other]): [string, string][] => [
      [one, other],
      [other, one],
    ]),
  );
}

/** Entries for a language's table of operators, which give the same ones to several kinds of node. */
export function onEach(kinds: string[], ...operators: FindEdits[]): Record<string, FindEdits[]> {
  return Object.fromEntries(kinds.map((kind) => [kind, operators]));
}
