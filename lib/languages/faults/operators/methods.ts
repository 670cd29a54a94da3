import { kindOf, partsOf, type SyntaxNode } from "../../code/syntax-node";
import { type Edit, type FindEdits, type Place, replacing } from "../edit";

/** Calls a function or a method's counterpart instead. It applies to names, so also to a property such as `first`. */
export function swapName(
  counterparts: Map<string, string>,
  isUsed: (name: SyntaxNode, place: Place) => boolean,
): FindEdits {
  return (node, place) => {
    const counterpart = counterparts.get(node.text());
    return counterpart && isUsed(node, place) ? replacing(node, "method", counterpart) : [];
  };
}

/** Leaves out a call of one of these methods, each of which returns a changed copy of its receiver. */
export function skipMethod(names: string[]): FindEdits {
  return (call): Edit[] => {
    const [receiver, ...rest] = partsOf(partsOf(call)[0]);
    const name = rest.at(-1);
    if (!receiver || !name || !names.includes(name.text().replace(/^\??\./, "")) || kindOf(receiver) === "super")
      return [];
    // As a statement, the call is removed altogether by another operator.
    if (/^(expression_statement|statements)$/.test(kindOf(call.parent()))) return [];
    const start = receiver.range().end.index;
    return replacing(call, "method", "").map((edit) => ({ ...edit, start }));
  };
}
