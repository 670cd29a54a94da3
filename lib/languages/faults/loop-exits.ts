// For JavaScript and Python, whose grammars give the same names to the parts of a call, a branch and an assignment.
import { kindOf, partsOf, type SyntaxNode } from "../code/syntax-node";

const JUMP = /^(break|continue|return|throw|raise)_statement$/;
const CALL = /^(call|call_expression|new_expression)$/;
const WRITE = /assignment|^(variable_declarator|named_expression|update_expression)$/;
const FUNCTION = /^(function_(declaration|definition|expression)|method_definition|arrow_function|lambda)$/;
/** Whoever takes a generator's values decides when it stops. */
const YIELD = /^yield(_expression)?$/;

function within(node: SyntaxNode, kinds: RegExp): SyntaxNode[] {
  const found: SyntaxNode[] = [];
  for (const pending = [node]; pending.length > 0; ) {
    const next = pending.pop() as SyntaxNode;
    if (kinds.test(kindOf(next))) found.push(next);
    for (const part of partsOf(next)) pending.push(part);
  }
  return found;
}

function namesIn(node: SyntaxNode | null | undefined): string[] {
  return node?.text().match(/#?[\p{L}_$][\p{L}\d_$]*/gu) ?? [];
}

function calleeOf(call: SyntaxNode): SyntaxNode | null {
  return call.field("function") ?? call.field("constructor");
}

/** The name of what an assignment sets, or of the object on which a statement calls a method. */
function changedBy(node: SyntaxNode): string[] {
  if (CALL.test(kindOf(node)))
    return kindOf(node.parent()) === "expression_statement" ? namesIn(calleeOf(node)).slice(-2, -1) : [];
  const target = node.field("left") ?? node.field("name") ?? node.field("argument");
  return /^(member_expression|attribute)$/.test(kindOf(target)) ? namesIn(target).slice(-1) : namesIn(target);
}

/** What a branch or a loop looks at to choose its way. Any call in a `try` may choose its handler. */
function testsOf(node: SyntaxNode): SyntaxNode[] {
  const kind = kindOf(node);
  if (kind === "try_statement") return [node];
  const fields = /^for_/.test(kind)
    ? ["condition", "right"]
    : /^switch_/.test(kind)
      ? ["value"]
      : ["condition", "subject"];
  const parts = [node, ...partsOf(node).filter((part) => kindOf(part) === "elif_clause")];
  return parts.flatMap((part) => fields.flatMap((field) => part.field(field) ?? []));
}

/**
 * Whether the end of a loop may depend on code that its file does not show: a callback, an iterator, an import, chance or the clock.
 * It follows the loop's conditions back through the variables that the loop sets, and through the file's own functions.
 */
export function endsOutOfSight(loop: SyntaxNode, isBuiltIn: (name: string) => boolean): boolean {
  if (within(loop, YIELD).length > 0) return true;
  const outers = loop.ancestors();
  const functions = within(outers.at(-1) ?? loop, FUNCTION).map((node) => ({
    node,
    name: (node.field("name") ?? node.parent()?.field("name"))?.text(),
  }));
  const changes = [...within(loop, WRITE), ...within(loop, CALL)].map((node) => ({ node, names: changedBy(node) }));
  const leadingTo = (node: SyntaxNode): SyntaxNode[] => node.ancestors().slice(0, -outers.length).flatMap(testsOf);
  const owner = outers.findIndex((outer) => FUNCTION.test(kindOf(outer)));
  const isCaught = outers.slice(0, owner).some((outer) => /^(try|with)_statement$/.test(kindOf(outer)));

  const deciding = new Map<number, SyntaxNode>();
  const add = (nodes: SyntaxNode[]): void => {
    for (const node of nodes) if (!deciding.has(node.id())) deciding.set(node.id(), node);
  };
  add(isCaught || FUNCTION.test(kindOf(loop)) ? [loop] : [...testsOf(loop), ...within(loop, JUMP).flatMap(leadingTo)]);
  for (const node of deciding.values()) {
    for (const call of within(node, CALL)) {
      const name = namesIn(calleeOf(call)).at(-1) ?? "";
      const own = functions.filter((each) => each.name === name);
      if (own.length === 0 && !isBuiltIn(name)) return true;
      add(own.map((each) => each.node));
    }
    const read = new Set(namesIn(node).filter((name) => !/^(this|self)$/.test(name)));
    for (const change of changes.filter(({ names }) => names.some((name) => read.has(name))))
      add([change.node, ...leadingTo(change.node)]);
  }
  return false;
}
