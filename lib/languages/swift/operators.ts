import { childAfter, kindOf, partsOf, type SyntaxNode, unwrap } from "../code/syntax-node";
import { bothWays, type Edit, type FindEdits, onEach, type Place, replacing, spanOf } from "../faults/edit";
import { isLogging } from "../faults/logging";
import { isCalled, isLiteral, isWorthEmptying, withinCode } from "../faults/operators/compiled";
import { forceCondition, forceSides } from "../faults/operators/conditions";
import { changeConstant, changeString, dropElement, flipBoolean, narrowRange } from "../faults/operators/literals";
import { swapName } from "../faults/operators/methods";
import { changePattern } from "../faults/operators/regular-expressions";
import { changeEachResult } from "../faults/operators/results";
import { dropPrefix, swapArithmetic, swapComparison, swapLogic } from "../faults/operators/tokens";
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
  const annotation = partsOf(owner.parent()).find((part) => kindOf(part) === "type_annotation");
  return annotation?.text().replace(/^:\s*/, "") ?? "";
}

/** A binding or a pattern consists of several children. A plain condition stands alone between its separators. */
function forceConditions(node: SyntaxNode): Edit[] {
  const children = node.children();
  const conditions = children.filter(
    (child, index) =>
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
  if (isOptional) return replacing(node, "removed-throw", "");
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
    return returnTypeOf(owner) && more.length === 0 ? statement : undefined;
  },
  constant: /^([A-Z]\w*)?\.[a-z]\w*$/,
});

/** Inside a larger operation, the grammar may take only the last operand for the condition. */
function forceTernary(node: SyntaxNode): Edit[] {
  const [condition] = partsOf(node);
  const isPlain = /^(simple_identifier|navigation_expression|call_expression)$/.test(kindOf(condition));
  const standsAlone = !/_expression$/.test(kindOf(node.parent())) && !condition?.text().includes("$");
  return isPlain && standsAlone ? forceCondition(condition, ["true", "false"]) : [];
}

function removeStatement(statement: SyntaxNode, { owner }: Place): Edit[] {
  const isAlone = partsOf(statement.parent()).length === 1;
  const nothing = isAlone && kindOf(statement.parent()?.parent()) === "switch_entry" ? "break" : "";
  const effect = unwrap(statement, WRAPPERS);
  const isClosureResult = isAlone && kindOf(owner) === "lambda_literal";
  if (kindOf(effect) === "assignment") {
    // An initialiser must set every property, and a closure must use its `$0`.
    const isNeeded = kindOf(owner) === "init_declaration" || (isClosureResult && statement.text().includes("$"));
    const isDeclaredBare = new RegExp(`\\b(let|var) ${partsOf(effect)[0]?.text().replace(/\W/g, ".")}: [^=\\n]+$`, "m");
    return isNeeded || isDeclaredBare.test(owner?.text() ?? "") ? [] : replacing(statement, "assignment", nothing);
  }
  const mayBeResult = isClosureResult || (isAlone && returnTypeOf(owner) !== "");
  const isNeeded = /^(fatalError|precondition\w*|exit|abort|(super|self)\.init)\(/.test(statement.text());
  if (kindOf(effect) !== "call_expression" || mayBeResult || isNeeded) return [];
  return replacing(statement, "removed-call", nothing);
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

/** The grammar takes the brackets of `Set<Item>.init` for comparisons. */
function swapTrueComparison(node: SyntaxNode, place: Place): Edit[] {
  const isBracket = (at: number): boolean => /^\S(<[A-Z[(]|>[.(])/.test(place.source.slice(at - 1, at + 2));
  return swapComparison(node, place).filter((edit) => !isBracket(edit.start));
}

/** A `switch` would no longer be exhaustive. */
function flipUnlessPattern(node: SyntaxNode): Edit[] {
  return node.ancestors().some((outer) => kindOf(outer) === "switch_pattern") ? [] : flipBoolean(node);
}

/** A literal of one character may be a Character, which cannot be empty. */
function changeText(node: SyntaxNode): Edit[] {
  if (node.text().includes("\\($")) return [];
  const isOneCharacter = /^"(\\u\{\w+\}|\\?.)"$/u.test(node.text());
  return isOneCharacter ? replacing(node, "string", node.text() === '"~"' ? '"!"' : '"~"') : changeString(node);
}

/** Only as a statement, where the type of the result does not matter. */
function forceUnwrap(node: SyntaxNode, { statement }: Place): Edit[] {
  const isStatement = node.parent()?.id() === statement.id();
  const mark = node.children().find((child) => kindOf(child) === "?");
  return isStatement && kindOf(statement) === "call_expression" ? replacing(mark, "optional-chaining", "!") : [];
}

export const operators: Record<string, FindEdits[]> = withinCode({
  ...onEach(
    OPERATIONS.map((name) => `${name}_expression`),
    swapTrueComparison,
    swapLogic,
    swapArithmetic,
  ),
  ...onEach(["if_statement", "guard_statement", "while_statement"], forceConditions),
  ...onEach(["integer_literal", "real_literal"], changeConstant(NAMES_A_NUMBER)),
  assignment: [swapArithmetic],
  prefix_expression: [dropPrefix],
  boolean_literal: [flipUnlessPattern],
  line_string_literal: [changeText],
  regex_literal: [(node) => changePattern(node, /^(#*\/)(.*)(\/#*)$/s)],
  array_literal: [(node) => dropElement(node)],
  dictionary_literal: [(node) => dropElement(node, 2)],
  navigation_expression: [forceUnwrap],
  simple_identifier: [swapName(COUNTERPARTS, isCalled)],
  ternary_expression: [forceTernary],
  ...onEach(["range_expression", "open_start_range_expression", "open_end_range_expression"], narrowRange),
  control_transfer_statement: [changeTransfer, changeResults],
  statements: [changeStatements, changeResults],
});
