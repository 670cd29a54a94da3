import type { SgNode } from "@ast-grep/napi";

/** A node of ast-grep's tree. Its `range()` gives indices into the JavaScript string, and counts lines from 0. */
export type SyntaxNode = SgNode;

export function kindOf(node: SyntaxNode | null | undefined): string {
  return String(node?.kind() ?? "");
}

/** The named children, without comments. */
export function partsOf(node: SyntaxNode | null | undefined): SyntaxNode[] {
  return node?.children().filter((child) => child.isNamed() && !kindOf(child).endsWith("comment")) ?? [];
}

/** The parts before and after the node, with no comment between. */
export function neighboursOf(node: SyntaxNode): [before?: SyntaxNode, after?: SyntaxNode] {
  const skippingComments = (step: "prev" | "next"): SyntaxNode | undefined => {
    let neighbour = node[step]();
    while (neighbour && kindOf(neighbour).endsWith("comment")) neighbour = neighbour[step]();
    return neighbour ?? undefined;
  };
  return [skippingComments("prev"), skippingComments("next")];
}

export function childAfter(node: SyntaxNode, token: string): SyntaxNode | undefined {
  const children = node.children();
  const index = children.findIndex((child) => kindOf(child) === token);
  return index < 0 ? undefined : children[index + 1];
}

/** The expression inside wrappers such as `await`. */
export function unwrap(node: SyntaxNode | undefined, wrappers: string[]): SyntaxNode | undefined {
  return wrappers.includes(kindOf(node)) ? unwrap(partsOf(node).at(-1), wrappers) : node;
}
