import { childAfter, kindOf, partsOf, type SyntaxNode } from "../../code/syntax-node";
import { type Edit, type Place, replacing } from "../../faults/edit";
import { isLiteral } from "../../faults/operators/compiled";
import { forceSides } from "../../faults/operators/conditions";
import { changeEachResult } from "../../faults/operators/results";
import { negateWithBang } from "../../faults/rules";

export function returnTypeOf(owner: SyntaxNode | undefined): string {
  if (!owner) return "";
  if (kindOf(owner) === "function_declaration") return childAfter(owner, "->")?.text() ?? "";
  if (kindOf(owner) !== "computed_property") return "";
  const subscript = owner.parent();
  if (subscript && kindOf(subscript) === "subscript_declaration") return childAfter(subscript, "->")?.text() ?? "";
  const annotation = partsOf(owner.parent()).find((part) => kindOf(part) === "type_annotation");
  return annotation?.text().replace(/^:\s*/, "") ?? "";
}

function wrongValue(expression: string, type: string): string | undefined {
  if (type.endsWith("?")) return "nil";
  if (type === "Bool") return negateWithBang(expression);
  if (/^(U?Int\d*|Double|Float|CGFloat|Decimal|TimeInterval)$/.test(type)) return `(${expression}) + 1`;
  if (type === "String") return '""';
  if (/^\[[^[\]:]+:.*\]$/.test(type)) return "[:]";
  return /^(\[.*\]|Set<.*>)$/.test(type) ? "[]" : undefined;
}

/** A literal has a fault of its own. */
export function changeResult(value: SyntaxNode | undefined, { owner }: Place): Edit[] {
  if (!value || isLiteral(value)) return [];
  return [...replacing(value, "return-value", wrongValue(value.text(), returnTypeOf(owner))), ...forceSides(value)];
}

export const changeResults = changeEachResult({
  returnTypeOf,
  wrongValue,
  implicitResultOf(owner) {
    const body = partsOf(owner).find((part) => kindOf(part) === "function_body") ?? owner;
    const [statement, ...more] = partsOf(partsOf(body).find((part) => kindOf(part) === "statements"));
    const hasReturn = /^(if|switch)_/.test(kindOf(statement)) && /\breturn\b/.test(statement?.text() ?? "");
    return returnTypeOf(owner) && more.length === 0 && !hasReturn ? statement : undefined;
  },
  constant: /^([A-Z]\w*)?\.[a-z]\w*$/,
});
