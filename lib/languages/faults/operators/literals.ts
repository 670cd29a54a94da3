import { kindOf, partsOf, type SyntaxNode } from "../../code/syntax-node";
import { bothWays, type Edit, type FindEdits, type Place, replacing, spanOf } from "../edit";

const TRUTHS = bothWays(["true", "false"], ["True", "False"]);
const DECIMAL = /^(0|[1-9][\d_]{0,10})((?:\.\d+)?[fFL]?)$/;
/** One more than these would overflow a small integer type. */
const LARGEST = [127, 255, 32_767, 65_535, 2 ** 31 - 1];
/** As in `[0.5, 1]`, `[nil, 1]` and `[Plan.free, .pro]`. */
const SHOWS_A_TYPE = [/\d\.\d/, /\b(nil|null)\b/, /\b[A-Z]\w*[.(]/];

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

/** Drops the first of several elements, or the last if the first gives them their type. An empty collection would have none. */
export function dropElement(list: SyntaxNode | undefined, partsPerElement = 1): Edit[] {
  const parts =
    list?.children().filter((child) => (child.isNamed() ? !/comment$/.test(kindOf(child)) : kindOf(child) === "nil")) ??
    [];
  const [first, second, lastKept, last] = [0, partsPerElement, -1 - partsPerElement, -1].map((index) =>
    parts.at(index),
  );
  if (!list || !first || !second || !lastKept || !last) return [];
  const cut = spanOf(second).start - spanOf(list).start;
  const [head, rest] = [list.text().slice(0, cut), list.text().slice(cut)];
  const span = SHOWS_A_TYPE.some((sign) => sign.test(head) && !sign.test(rest))
    ? { start: spanOf(lastKept).end, end: spanOf(last).end }
    : { start: spanOf(first).start, end: spanOf(second).start };
  return [{ operator: "collection", node: list, replacement: "", ...span }];
}
