// For JavaScript and Python, whose grammars give the same names to the parts of a call, a branch and an assignment.
import { kindOf, partsOf, type SyntaxNode } from "../code/syntax-node";

const JUMP = /^(break|continue|return|throw|raise)_statement$/;
const CALL = /^(call|call_expression|new_expression)$/;
const WRITE = /assignment|^(variable_declarator|named_expression|update_expression)$/;
const FUNCTION = /^(function_(declaration|definition|expression)|method_definition|arrow_function|lambda)$/;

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

/** The code that says whether a loop goes on: its own condition, and those on the way to a jump. */
function exitsOf(loop: SyntaxNode): SyntaxNode[] {
  const outers = loop.ancestors();
  const owner = outers.findIndex((outer) => FUNCTION.test(kindOf(outer)));
  const isCaught = outers.slice(0, owner).some((outer) => /^(try|with)_statement$/.test(kindOf(outer)));
  if (isCaught || FUNCTION.test(kindOf(loop))) return [loop];
  return [...testsOf(loop), ...within(loop, JUMP).flatMap((jump) => testsOnTheWay(loop, jump))];
}

function testsOnTheWay(loop: SyntaxNode, node: SyntaxNode): SyntaxNode[] {
  return node.ancestors().slice(0, -loop.ancestors().length).flatMap(testsOf);
}

/**
 * The calls on which the end of a loop may depend. It follows the loop's exits back through the variables that the loop sets,
 * and into the file's own functions. Of a call to one of those, it gives only the arguments.
 */
export function callsThatDecide(loop: SyntaxNode): string[] {
  const functions = within(loop.ancestors().at(-1) ?? loop, FUNCTION).map((node) => ({
    node,
    name: (node.field("name") ?? node.parent()?.field("name"))?.text(),
  }));
  const changes = new Map([...within(loop, WRITE), ...within(loop, CALL)].map((node) => [node, changedBy(node)]));
  const deciding = new Map<number, SyntaxNode>();
  const add = (nodes: SyntaxNode[]): void => {
    for (const node of nodes) if (!deciding.has(node.id())) deciding.set(node.id(), node);
  };

  const found = new Set<string>();
  add(exitsOf(loop));
  for (const node of deciding.values()) {
    for (const call of within(node, CALL)) {
      const callee = namesIn(calleeOf(call)).at(-1);
      const own = functions.filter(({ name }) => name && name === callee);
      add(own.map((each) => each.node));
      found.add((own.length > 0 ? call.field("arguments") : call)?.text() ?? "");
    }
    const read = new Set(namesIn(node).filter((name) => !/^(this|self)$/.test(name)));
    for (const [change, names] of changes) {
      if (!names.some((name) => read.has(name))) continue;
      changes.delete(change);
      add([change, ...testsOnTheWay(loop, change)]);
    }
  }
  return [...found];
}
