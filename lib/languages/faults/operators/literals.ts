import { kindOf, partsOf, type SyntaxNode } from "../../code/syntax-node";
import { bothWays, type Edit, type FindEdits, type Place, replacing, spanOf } from "../edit";

const TRUTHS = bothWays(["true", "false"], ["True", "False"]);
const DECIMAL = /^(0|[1-9][\d_]{0,10})((?:\.\d+)?[fFL]?)$/;
/** One more than these would overflow a small integer type. */
const LARGEST = [127, 255, 32_767, 65_535, 2 ** 31 - 1];

export function flipBoolean(node: SyntaxNode): Edit[] {
  return replacing(node, "boolean", TRUTHS.get(node.text()));
}

/** Changes a number by one, where it is the whole value of one of the `holders`, such as a declaration or a default. */
export function changeConstant(holders: string[]): FindEdits {
  return (node) => {
    const [, digits, rest] = node.text().match(DECIMAL) ?? [];
    if (!digits || !holders.includes(kindOf(node.parent()))) return [];
    const value = Number(digits.replaceAll("_", ""));
    return replacing(node, "constant", `${LARGEST.includes(value) ? value - 1 : value + 1}${rest}`);
  };
}

/** Moves each end of a range inwards by one. Beyond it, an earlier branch may already have taken the values. */
export function narrowRange(range: SyntaxNode, { statement }: Place): Edit[] {
  if (/random/i.test(statement.text().split("\n", 1).join())) return [];
  return partsOf(range).flatMap((bound) => {
    const moved = Number(bound.text().replaceAll("_", "")) + (bound.next() ? 1 : -1);
    return kindOf(bound) === "integer_literal" && moved >= 0 ? replacing(bound, "constant", `${moved}`) : [];
  });
}

/** Empties a string, or fills an empty one. */
export function changeString(node: SyntaxNode): Edit[] {
  const isEmpty = /^\w*(["'`])\1(\1{4})?$/.test(node.text());
  return replacing(node, "string", isEmpty ? '"fault"' : '""');
}

/** Drops the first of several elements. An empty collection would often leave a compiler without its type. */
export function dropElement(list: SyntaxNode | undefined, partsPerElement = 1): Edit[] {
  const parts = partsOf(list);
  const [first, second] = [parts[0], parts[partsPerElement]];
  if (!list || !first || !second) return [];
  return [
    { operator: "collection", node: list, replacement: "", start: spanOf(first).start, end: spanOf(second).start },
  ];
}
