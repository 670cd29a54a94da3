import { kindOf, partsOf, type SyntaxNode, unwrap } from "../../code/syntax-node";
import { type Edit, type FindEdits, replacing, spanOf } from "../edit";

/** How a language writes its two truth values. */
export type Truths = readonly [yes: string, no: string];

const COMPARISON = /^([<>]=?|[=!]==?|is|is not|in|not in|instanceof)$/;
const AND = ["&&", "and"];
const OR = ["||", "or"];
const LITERAL = /string|^(number|integer|float|array|list|tuple|object|dictionary|null|none|undefined)$/;

function operatorOf(node: SyntaxNode | null | undefined): string {
  return /^(binary_expression|(boolean|comparison)_operator)$/.test(kindOf(node)) ? (node?.child(1)?.text() ?? "") : "";
}

export function isLogical(node: SyntaxNode | null | undefined): boolean {
  return [...AND, ...OR].includes(operatorOf(node));
}

/** Makes a branch's condition always true and always false. A loop's is only made false, or it would never end. */
export function forceCondition(condition: SyntaxNode | null | undefined, [yes, no]: Truths, isLoop = false): Edit[] {
  return replacing(unwrap(condition ?? undefined, ["parenthesized_expression"]), "condition", !isLoop && yes, no);
}

/** Forces a comparison or a logical expression wherever it stands, and takes each side of the latter out of play. */
export function forceBoolean(truths: Truths): FindEdits {
  return (node) => {
    const operator = operatorOf(node);
    if (!isLogical(node) && !COMPARISON.test(operator)) return [];
    const holder = node.ancestors().find((ancestor) => kindOf(ancestor) !== "parenthesized_expression");
    const isLoop = /^(while|do|for)_statement$/.test(kindOf(holder));
    const sides = isLogical(node) ? partsOf(node).filter((side) => !LITERAL.test(kindOf(side))) : [];
    const edits = [
      ...(isLogical(holder) ? [] : forceCondition(node, truths, isLoop)),
      ...sides.flatMap((side) => replacing(side, "condition", truths[AND.includes(operator) ? 0 : 1])),
    ];
    // Without its `:=`, Python would leave a name unbound, and crash any test.
    return edits.filter((edit) => !/\w\s*:=/.test(edit.node.text()));
  };
}

/**
 * Takes each side of the expression's outermost `&&` and `||` out of play. It goes by the text, because the grammars
 * of Swift and Kotlin get precedence wrong.
 */
export function forceSides(expression: SyntaxNode | null | undefined): Edit[] {
  if (!expression) return [];
  const text = expression.text();
  const operators: RegExpExecArray[] = [];
  let depth = 0;
  for (const token of text.matchAll(/"(?:\\.|[^"\\])*"|\/\/.*|[()[\]{}]|&&|\|\||\s\?:?\s|\b(?:if|when|try|await)\b/g)) {
    if ("([{".includes(token[0])) depth++;
    else if (")]}".includes(token[0])) depth--;
    else if (depth > 0 || token[0].startsWith('"')) continue;
    else if (token[0] === "&&" || token[0] === "||") operators.push(token);
    else return [];
  }
  const { start } = spanOf(expression);
  return (operators.length > 0 ? [...operators, undefined] : []).map((next, index) => {
    const previous = operators[index - 1];
    const from = previous ? previous.index + 2 : 0;
    const side = text.slice(from, next?.index);
    return {
      operator: "condition",
      node: expression,
      start: start + from + side.length - side.trimStart().length,
      end: start + from + side.trimEnd().length,
      replacement: String(previous?.[0] === "&&" || next?.[0] === "&&"),
    };
  });
}
