import { kindOf, partsOf, type SyntaxNode } from "../../code/syntax-node";
import { type Edit, type FindEdits, type Place, spanOf } from "../edit";
import type { Site } from "../fault";
import { isLogging } from "../logging";

// What Swift and Kotlin share. A fault that does not compile costs a build, so their operators are careful with types.

/** Outside functions and closures, only the initial value of a property gets faults. Those that fail `compiles` are left out. */
export function withinCode(
  operators: Record<string, FindEdits[]>,
  compiles: (edit: Edit, place: Place) => boolean = () => true,
): Record<string, FindEdits[]> {
  const limited =
    (findEdits: FindEdits): FindEdits =>
    (node, place) =>
      place.owner || initialValueAround(node) ? findEdits(node, place).filter((edit) => compiles(edit, place)) : [];
  return Object.fromEntries(Object.entries(operators).map(([kind, each]) => [kind, each.map(limited)]));
}

/** The whole value of the property whose declaration holds the node, if the node is part of that value. */
export function initialValueAround(node: SyntaxNode): SyntaxNode | undefined {
  return [node, ...node.ancestors()].find(
    (each) =>
      /^(property_declaration|property_delegate|class_parameter)$/.test(kindOf(each.parent())) &&
      ["=", "by"].includes(kindOf(each.prev())),
  );
}

/** The default value of a parameter, if the node is part of one. */
export function defaultValueAround(node: SyntaxNode): SyntaxNode | undefined {
  return [node, ...node.ancestors()].find(
    (each) => kindOf(each.prev()) === "=" && kindOf(each.prev()?.prev()) === "parameter",
  );
}

export function isLiteral(node: SyntaxNode): boolean {
  return /(boolean|string|integer|real|long)_literal$/.test(kindOf(node));
}

/** Whether the node is the `true` of a `while true`. The compiler knows that nothing follows such a loop unless it has a `break`. */
export function isEndless(node: SyntaxNode): boolean {
  const loop = node.parent();
  return node.text() === "true" && /while_statement$/.test(kindOf(loop)) && !/\bbreak\b/.test(loop?.text() ?? "");
}

/** A single statement is removed by its own operator. */
export function isWorthEmptying(block: SyntaxNode, { rules }: Place): boolean {
  const statements = partsOf(block).filter((statement) => !isLogging(statement, rules));
  return statements.length > 1 || /^(if|for|while|switch|when|do|try)_/.test(kindOf(statements[0]));
}

/**
 * A block from brace to brace. The statements' own range would miss an `#if` at their start or an `#endif` at their end,
 * because the parser sees those as comments.
 */
export function blockSite(statements: SyntaxNode): Site {
  const { start, end } = spanOf(statements);
  const opening = statements.prevAll().find((node) => ["{", "in", "->"].includes(kindOf(node)));
  const closing = statements.nextAll().find((node) => kindOf(node) === "}");
  return { kind: "block", start: opening?.range().end.index ?? start, end: closing?.range().start.index ?? end };
}

/** Whether the name is that of a function or a method which is called here. One of the file's own need have no counterpart. */
export function isLibraryCall(name: SyntaxNode, { source }: Place): boolean {
  const callee = kindOf(name.parent()) === "navigation_suffix" ? name.parent()?.parent() : name;
  return kindOf(callee?.next()) === "call_suffix" && !new RegExp(`\\bfunc? [^(\\n]*\\b${name.text()}[(<]`).test(source);
}

/** A compiled source can be read only as a file, so a comment is enough. Some literals may have nothing beside them. */
export function harmlessEdit(kind: string): [string, string] {
  return [kind === "expression" ? "" : " /* No fault. */ ", ""];
}
