import { kindOf, partsOf, type SyntaxNode } from "../../code/syntax-node";
import type { Edit, Place } from "../../faults/edit";
import { isEndless } from "../../faults/operators/compiled";
import { forceCondition, forceSides } from "../../faults/operators/conditions";
import { flipBoolean } from "../../faults/operators/literals";
import { swapComparison } from "../../faults/operators/tokens";

/** A binding or a pattern consists of several children. A plain condition stands alone between its separators. */
export function forceConditions(node: SyntaxNode): Edit[] {
  const children = node.children();
  const countBefore = (index: number, token: string): number =>
    children.slice(0, index).filter((child) => kindOf(child) === token).length;
  const conditions = children.filter(
    (child, index) =>
      countBefore(index, "(") === countBefore(index, ")") &&
      ["if", "guard", "while", ","].includes(kindOf(children[index - 1])) &&
      ["{", "else", ","].includes(kindOf(children[index + 1])) &&
      kindOf(child) !== "availability_condition" &&
      !isEndless(child),
  );
  const isLoop = kindOf(node) === "while_statement";
  return conditions.flatMap((each) => [...forceCondition(each, ["true", "false"], isLoop), ...forceSides(each)]);
}

/** Inside a larger operation, the grammar may take only the last operand for the condition. */
export function forceTernary(node: SyntaxNode): Edit[] {
  const [condition] = partsOf(node);
  const isPlain = /^(simple_identifier|navigation_expression|call_expression)$/.test(kindOf(condition));
  const standsAlone = !/_expression$/.test(kindOf(node.parent()));
  return isPlain && standsAlone ? forceCondition(condition, ["true", "false"]) : [];
}

/** The grammar takes the brackets of `Set<Item>.init` and `Task<Item, Never> {` for comparisons. */
export function swapTrueComparison(node: SyntaxNode, place: Place): Edit[] {
  const isBracket = (at: number): boolean => /^\S(<[A-Z[(]|>[\s.(>,)?])/.test(place.source.slice(at - 1, at + 2));
  return swapComparison(node, place).filter((edit) => !isBracket(edit.start));
}

/** A `switch` would no longer be exhaustive. */
export function flipUnlessNeeded(node: SyntaxNode): Edit[] {
  const isPattern = node.ancestors().some((outer) => kindOf(outer) === "switch_pattern");
  return isPattern || isEndless(node) ? [] : flipBoolean(node);
}
