import { childAfter, kindOf, neighboursOf, partsOf, type SyntaxNode, unwrap } from "../../code/syntax-node";
import { type Edit, type Place, replacing, spanOf } from "../../faults/edit";
import type { Operator } from "../../faults/fault";
import { isLogging } from "../../faults/logging";
import { isWorthEmptying } from "../../faults/operators/compiled";
import { changeResult, returnTypeOf } from "./results";

const NOT_A_VALUE = /(_statement|_declaration|^assignment)$/;
/** The standard library has it on every platform. It is no use in a file that names the type of what it throws. */
const WRONG_ERROR = 'DecodingError.dataCorrupted(.init(codingPath: [], debugDescription: ""))';
const NEEDED_CALL =
  /^(fatalError|precondition\w*|((Darwin|Glibc|Musl|Foundation)\.)?(exit|abort)|(super|self)\.init)\b/;
const CONTINUES = /^([-+*/%&|^<>=!?.~]+|is|as[?!]?)(\s|$)/;
const WRAPPERS = ["try_expression", "await_expression"];

/** Whether the compiler needs the statement to give a value or never to return, since nothing may follow it. */
function mustLeave(statement: SyntaxNode, owner: SyntaxNode | undefined): boolean {
  const block = statement.parent();
  if (!block || block.id() === owner?.id()) return returnTypeOf(owner) !== "";
  if (kindOf(block) === "statements" && partsOf(block).at(-1)?.id() !== statement.id()) return false;
  return (
    /^(guard_statement|property_declaration|assignment|control_transfer_statement)$/.test(kindOf(block)) ||
    mustLeave(block, owner)
  );
}

/** Whether the statement ends a branch that sets nothing, where another branch gives a constant or a property its first value. */
function leavesUnset(statement: SyntaxNode, owner: SyntaxNode | undefined): boolean {
  const [branch, holder] = [statement.parent(), statement.parent()?.parent()];
  const choice = /^(catch_block|switch_entry)$/.test(kindOf(holder)) ? holder?.parent() : holder;
  if (!/^(if|switch|do)_statement$/.test(kindOf(choice)) || partsOf(branch).at(-1)?.id() !== statement.id())
    return false;
  const initialises = (node: SyntaxNode | null | undefined): boolean =>
    !!node?.findAll({ rule: { kind: "assignment" } }).some((each) => isFirstValue(each, owner));
  return !initialises(branch) && initialises(choice);
}

/** An initialiser must set every property, and any code must set what it has declared without a value. */
function isFirstValue(assignment: SyntaxNode, owner: SyntaxNode | undefined): boolean {
  const targets =
    partsOf(assignment)[0]
      ?.text()
      .match(/[\w.]+/g) ?? [];
  const isDeclaredBare = new RegExp(`\\b(let|var) (${targets.join("|")}): [^=;\\n]+(;|$)`, "m");
  return kindOf(owner) === "init_declaration" || isDeclaredBare.test(owner?.text() ?? "");
}

/** The grammar ends a statement at a line break after `return`, and before some operators. */
export function isPartOfStatement(statement: SyntaxNode): boolean {
  const [before, after] = neighboursOf(statement);
  return before?.text() === "return" || [statement, after].some((each) => CONTINUES.test(each?.text() ?? ""));
}

/** A case must hold a statement, and a semicolon must follow one. */
function removing(statement: SyntaxNode, operator: Operator, { source }: Place): Edit[] {
  const isWholeCase =
    partsOf(statement.parent()).length === 1 && kindOf(statement.parent()?.parent()) === "switch_entry";
  const edits = replacing(statement, operator, isWholeCase ? "break" : "");
  return edits.map((edit) => (!isWholeCase && source[edit.end] === ";" ? { ...edit, end: edit.end + 1 } : edit));
}

function removeStatement(statement: SyntaxNode, place: Place): Edit[] {
  if (isPartOfStatement(statement)) return [];
  const { owner } = place;
  const isAlone = partsOf(statement.parent()).length === 1;
  const effect = unwrap(statement, WRAPPERS);
  const isClosureResult = isAlone && kindOf(owner) === "lambda_literal";
  if (effect && kindOf(effect) === "assignment")
    return isFirstValue(effect, owner) ? [] : removing(statement, "assignment", place);
  if (kindOf(effect) !== "call_expression" || NEEDED_CALL.test(effect?.text() ?? "")) return [];
  const mayNeverReturn =
    returnTypeOf(owner) === "Never" || mustLeave(statement, owner) || leavesUnset(statement, owner);
  if (isClosureResult || mayNeverReturn) return [];
  return removing(statement, "removed-call", place);
}

export function changeStatements(block: SyntaxNode, place: Place): Edit[] {
  const holder = kindOf(block.parent());
  const statements = partsOf(block);
  const isBody = ["function_body", "computed_property", "computed_getter"].includes(holder);
  const implicitResult = isBody && statements.length === 1 && !NOT_A_VALUE.test(kindOf(statements[0]));
  const isVoid =
    holder === "function_body" && kindOf(place.owner) === "function_declaration" && !returnTypeOf(place.owner);
  // Emptying could leave half of an `#if`.
  const { start, end } = spanOf(block);
  const hasDirective = /^\s*#(if|else|endif)/m.test(place.source.slice(start, end));
  const canBeEmpty = (isVoid || holder === "for_statement") && !hasDirective;
  return [
    ...(implicitResult ? changeResult(statements[0], place) : []),
    ...(canBeEmpty && isWorthEmptying(block, place) ? replacing(block, "emptied-block", "") : []),
    ...statements.filter((each) => !isLogging(each, place.rules)).flatMap((each) => removeStatement(each, place)),
  ];
}

export function changeTransfer(node: SyntaxNode, place: Place): Edit[] {
  // Anywhere else, the code after a `throw` may rely on it: a guard must leave, and a function must return.
  const branch = node.parent()?.parent();
  const isOptional = kindOf(branch) === "if_statement" && !branch?.children().some((child) => kindOf(child) === "else");
  if (!node.text().startsWith("throw")) return changeResult(childAfter(node, "return"), place);
  if (isOptional) return removing(node, "removed-throw", place);
  // A `catch` of the function's own may well treat every error alike.
  const isCaughtHere = node.ancestors().some((outer) => kindOf(outer) === "do_statement");
  return isCaughtHere || place.source.includes("throws(")
    ? []
    : replacing(partsOf(node)[1], "return-value", WRONG_ERROR);
}
