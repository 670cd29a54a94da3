import { kindOf, type SyntaxNode } from "../../code/syntax-node";
import { bothWays, type Edit, type Place, replacing } from "../edit";
import { isClamp } from "./clamps";

// These faults swap one operator for another, so they do not depend on how a grammar ranks operators.

const BOUNDARIES = bothWays(["<", "<="], [">", ">="]);
const OPPOSITES = bothWays(["<", ">="], [">", "<="], ["==", "!="], ["===", "!=="], ["is", "is not"], ["in", "not in"]);
const LOGIC = bothWays(["&&", "||"], ["and", "or"]);
const ARITHMETIC = new Map([
  ...bothWays(["+", "-"], ["*", "/"], ["+=", "-="], ["*=", "/="], ["++", "--"], ["<<=", ">>="], ["&=", "|="]),
  ...bothWays(["&&=", "||="]),
  ...Object.entries({ "%": "*", "//": "*", "%=": "*=", "//=": "*=", "??=": "&&=" }),
]);
const TEXT_OR_LIST = /string|^(array|list|array_literal)$/;

function tokensOf(node: SyntaxNode): SyntaxNode[] {
  return node.children().filter((child) => !child.isNamed() || kindOf(child) === "custom_operator");
}

/** Moves a boundary by one, and turns a comparison into its opposite. */
export function swapComparison(node: SyntaxNode, place: Place): Edit[] {
  return tokensOf(node).flatMap((token) => {
    const text = token.text();
    const boundary = BOUNDARIES.has(text) && !isClamp(token, place) && BOUNDARIES.get(text);
    // Only Python has `not in`.
    const opposite = (text !== "in" || kindOf(node) === "comparison_operator") && OPPOSITES.get(text);
    return replacing(token, "comparison", boundary, opposite);
  });
}

export function swapLogic(node: SyntaxNode): Edit[] {
  return tokensOf(node).flatMap((token) => replacing(token, "logic", LOGIC.get(token.text())));
}

export function swapArithmetic(node: SyntaxNode): Edit[] {
  if (joinsTextsOrLists(node)) return [];
  return tokensOf(node).flatMap((token) => {
    const swapped = ARITHMETIC.get(token.text());
    // `a+-b` must not become `a--b`.
    const isBeforeSign = /^[+-]/.test(token.next()?.text() ?? "");
    return replacing(token, "arithmetic", swapped && (isBeforeSign ? `${swapped} ` : swapped));
  });
}

function joinsTextsOrLists(node: SyntaxNode): boolean {
  const kind = kindOf(node);
  return node
    .children()
    .some((child) => TEXT_OR_LIST.test(kindOf(child)) || (kindOf(child) === kind && joinsTextsOrLists(child)));
}

/** Drops the `!` or `not` before a value, or the minus sign. */
export function dropPrefix(node: SyntaxNode): Edit[] {
  const [prefix, operand] = node.children();
  const text = prefix?.text() ?? "";
  if (!prefix || !operand || !["!", "not", "-"].includes(text)) return [];
  const edits = replacing(prefix, text === "-" ? "arithmetic" : "boolean", "");
  return edits.map((edit) => ({ ...edit, end: operand.range().start.index }));
}
