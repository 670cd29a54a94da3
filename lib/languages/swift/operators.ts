import { childAfter, kindOf, partsOf, type SyntaxNode, unwrap } from "../code/syntax-node";
import { bothWays, type Edit, type FindEdits, onEach, type Place, replacing, spanOf } from "../faults/edit";
import type { Operator } from "../faults/fault";
import { isLogging } from "../faults/logging";
import { isLibraryCall, isLiteral, isWorthEmptying, withinCode } from "../faults/operators/compiled";
import { forceCondition, forceSides } from "../faults/operators/conditions";
import { changeConstant, changeString, dropElement, flipBoolean, narrowRange } from "../faults/operators/literals";
import { swapName } from "../faults/operators/methods";
import { changePattern } from "../faults/operators/regular-expressions";
import { changeEachResult } from "../faults/operators/results";
import { swapNumbersArithmetic } from "../faults/operators/sums";
import { dropPrefix, swapComparison, swapLogic } from "../faults/operators/tokens";
import { negateWithBang } from "../faults/rules";

// The grammar gets precedence wrong, so only tokens, literals, whole conditions and whole statements are ever replaced.

const OPERATIONS = ["additive", "multiplicative", "comparison", "equality", "conjunction", "disjunction", "infix"];
const COUNTERPARTS = bothWays(
  ["hasPrefix", "hasSuffix"],
  ["min", "max"],
  ["floor", "ceil"],
  ["lowercased", "uppercased"],
  ["dropFirst", "dropLast"],
  ["removeFirst", "removeLast"],
);
const NAMES_A_NUMBER = [
  ...["property_declaration", "function_declaration", "init_declaration"],
  ...["assignment", "control_transfer_statement", "ternary_expression", "nil_coalescing_expression", "statements"],
];
const NOT_A_VALUE = /(_statement|_declaration|^assignment)$/;
/** The standard library has it on every platform. It is no use in a file that names the type of what it throws. */
const WRONG_ERROR = 'DecodingError.dataCorrupted(.init(codingPath: [], debugDescription: ""))';
const WRAPPERS = ["try_expression", "await_expression"];

function returnTypeOf(owner: SyntaxNode | undefined): string {
  if (!owner) return "";
  if (kindOf(owner) === "function_declaration") return childAfter(owner, "->")?.text() ?? "";
  if (kindOf(owner) !== "computed_property") return "";
  const subscript = owner.parent();
  if (subscript && kindOf(subscript) === "subscript_declaration") return childAfter(subscript, "->")?.text() ?? "";
  const annotation = partsOf(owner.parent()).find((part) => kindOf(part) === "type_annotation");
  return annotation?.text().replace(/^:\s*/, "") ?? "";
}

/** A binding or a pattern consists of several children. A plain condition stands alone between its separators. */
function forceConditions(node: SyntaxNode): Edit[] {
  const children = node.children();
  const countBefore = (index: number, token: string): number =>
    children.slice(0, index).filter((child) => kindOf(child) === token).length;
  const conditions = children.filter(
    (child, index) =>
      countBefore(index, "(") === countBefore(index, ")") &&
      ["if", "guard", "while", ","].includes(kindOf(children[index - 1])) &&
      ["{", "else", ","].includes(kindOf(children[index + 1])) &&
      kindOf(child) !== "availability_condition",
  );
  const isLoop = kindOf(node) === "while_statement";
  return conditions.flatMap((each) => [...forceCondition(each, ["true", "false"], isLoop), ...forceSides(each)]);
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
function changeResult(value: SyntaxNode | undefined, { owner }: Place): Edit[] {
  if (!value || isLiteral(value)) return [];
  return [...replacing(value, "return-value", wrongValue(value.text(), returnTypeOf(owner))), ...forceSides(value)];
}

function changeTransfer(node: SyntaxNode, place: Place): Edit[] {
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

const changeResults = changeEachResult({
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

/** Inside a larger operation, the grammar may take only the last operand for the condition. */
function forceTernary(node: SyntaxNode): Edit[] {
  const [condition] = partsOf(node);
  const isPlain = /^(simple_identifier|navigation_expression|call_expression)$/.test(kindOf(condition));
  const standsAlone = !/_expression$/.test(kindOf(node.parent()));
  return isPlain && standsAlone ? forceCondition(condition, ["true", "false"]) : [];
}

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

/** The grammar ends a statement at a line break after `return`, and before some operators. */
function isPartOfStatement(statement: SyntaxNode): boolean {
  const continues = (node: SyntaxNode | null): boolean => /^[<>+*?-]+\s/.test(node?.text() ?? "");
  return statement.prev()?.text() === "return" || continues(statement) || continues(statement.next());
}

/** A case must hold a statement, and a semicolon must follow one. */
function removing(statement: SyntaxNode, operator: Operator, { source }: Place): Edit[] {
  const isWholeCase =
    partsOf(statement.parent()).length === 1 && kindOf(statement.parent()?.parent()) === "switch_entry";
  const edits = replacing(statement, operator, isWholeCase ? "break" : "");
  return edits.map((edit) => (!isWholeCase && source[edit.end] === ";" ? { ...edit, end: edit.end + 1 } : edit));
}

function removeStatement(statement: SyntaxNode, place: Place): Edit[] {
  const { owner } = place;
  const isAlone = partsOf(statement.parent()).length === 1;
  const effect = unwrap(statement, WRAPPERS);
  const isClosureResult = isAlone && kindOf(owner) === "lambda_literal";
  if (kindOf(effect) === "assignment") {
    // An initialiser must set every property, and any code must set what it has declared without a value.
    const targets =
      partsOf(effect)[0]
        ?.text()
        .match(/[\w.]+/g) ?? [];
    const isDeclaredBare = new RegExp(`\\b(let|var) (${targets.join("|")}): [^=;\\n]+(;|$)`, "m");
    const isNeeded = kindOf(owner) === "init_declaration" || isDeclaredBare.test(owner?.text() ?? "");
    return isNeeded ? [] : removing(statement, "assignment", place);
  }
  const mayBeResult = isClosureResult || mustLeave(statement, owner) || isPartOfStatement(statement);
  const isNeeded = /^(fatalError|precondition\w*|exit|abort|(super|self)\.init)\b/.test(effect?.text() ?? "");
  if (kindOf(effect) !== "call_expression" || mayBeResult || isNeeded) return [];
  return removing(statement, "removed-call", place);
}

function changeStatements(block: SyntaxNode, place: Place): Edit[] {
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

/** The grammar takes the brackets of `Set<Item>.init` and `Task<Item, Never> {` for comparisons. */
function swapTrueComparison(node: SyntaxNode, place: Place): Edit[] {
  const isBracket = (at: number): boolean => /^\S(<[A-Z[(]|>[\s.(>,)?])/.test(place.source.slice(at - 1, at + 2));
  return swapComparison(node, place).filter((edit) => !isBracket(edit.start));
}

/** A `switch` would no longer be exhaustive. */
function flipUnlessPattern(node: SyntaxNode): Edit[] {
  return node.ancestors().some((outer) => kindOf(outer) === "switch_pattern") ? [] : flipBoolean(node);
}

/** A literal of one character may be a Character, which cannot be empty. */
function changeText(node: SyntaxNode): Edit[] {
  const characters = node.text().replace(/\\r\\n|\\u\{\w+\}|\\./g, "x");
  const isOneCharacter = [...new Intl.Segmenter().segment(characters)].length === '"x"'.length;
  return isOneCharacter ? replacing(node, "string", node.text() === '"~"' ? '"!"' : '"~"') : changeString(node);
}

/** Only as a statement, where the type of the result does not matter. */
function forceUnwrap(node: SyntaxNode, { statement }: Place): Edit[] {
  const isStatement = node.parent()?.id() === statement.id();
  const mark = node.children().find((child) => kindOf(child) === "?");
  return isStatement && kindOf(statement) === "call_expression" ? replacing(mark, "optional-chaining", "!") : [];
}

/** A closure that does not name its parameters has to use the last of them, as `$0` or `$1`. */
function keepsParameters({ start, end, replacement }: Edit, { owner, source }: Place): boolean {
  if (!owner || kindOf(owner) !== "lambda_literal" || !source.slice(start, end).includes("$")) return true;
  const inner = owner.findAll({ rule: { kind: "lambda_literal" } }).filter((each) => each.id() !== owner.id());
  const uses = owner
    .findAll({ rule: { kind: "simple_identifier", regex: String.raw`^\$\d` } })
    .map((use) => ({ name: use.text(), at: spanOf(use).start }))
    .filter(({ at }) => !inner.some((each) => spanOf(each).start < at && at < spanOf(each).end));
  const last = uses
    .map(({ name }) => name)
    .sort()
    .at(-1);
  return !last || replacement.includes(last) || uses.some(({ name, at }) => name === last && (at < start || at >= end));
}

const byKind: Record<string, FindEdits[]> = {
  ...onEach(
    OPERATIONS.map((name) => `${name}_expression`),
    swapTrueComparison,
    swapLogic,
    swapNumbersArithmetic,
  ),
  ...onEach(["if_statement", "guard_statement", "while_statement"], forceConditions),
  ...onEach(["integer_literal", "real_literal"], changeConstant(NAMES_A_NUMBER)),
  assignment: [swapNumbersArithmetic],
  prefix_expression: [dropPrefix],
  boolean_literal: [flipUnlessPattern],
  line_string_literal: [changeText],
  regex_literal: [(node) => changePattern(node, /^(#*\/)(.*)(\/#*)$/s)],
  array_literal: [(node) => dropElement(node)],
  dictionary_literal: [(node) => dropElement(node, 2)],
  navigation_expression: [forceUnwrap],
  simple_identifier: [swapName(COUNTERPARTS, isLibraryCall)],
  ternary_expression: [forceTernary],
  ...onEach(["range_expression", "open_start_range_expression", "open_end_range_expression"], narrowRange),
  control_transfer_statement: [changeTransfer, changeResults],
  statements: [changeStatements, changeResults],
};

export const operators: Record<string, FindEdits[]> = withinCode(byKind, keepsParameters);
