import { kindOf, type SyntaxNode } from "../../code/syntax-node";
import { bothWays, type Edit, type FindEdits, onEach, type Place, replacing, spanOf } from "../../faults/edit";
import { isLibraryCall, withinCode } from "../../faults/operators/compiled";
import { changeConstant, changeString, dropElement, narrowRange } from "../../faults/operators/literals";
import { swapName } from "../../faults/operators/methods";
import { changePattern } from "../../faults/operators/regular-expressions";
import { swapNumbersArithmetic } from "../../faults/operators/sums";
import { dropPrefix, swapLogic } from "../../faults/operators/tokens";
import { flipUnlessNeeded, forceConditions, forceTernary, swapTrueComparison } from "./conditions";
import { changeResults } from "./results";
import { changeStatements, changeTransfer } from "./statements";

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

/** `dropLast` can give an array where one is wanted. `dropFirst` gives only a slice. */
function hasCounterpart(name: SyntaxNode, place: Place): boolean {
  const call = name.ancestors().find((outer) => kindOf(outer) === "call_expression");
  const mayBeArray = name.text() === "dropLast" && /^(=|return)$/.test(call?.prev()?.text() ?? "");
  return isLibraryCall(name, place) && !(mayBeArray && kindOf(call?.parent()) !== "property_declaration");
}

/** A literal of one character may be a Character, which cannot be empty. */
function changeText(node: SyntaxNode): Edit[] {
  const characters = node.text().replace(/\\r\\n|\\u\{\w+\}|\\./g, "x");
  const isOneCharacter = [...new Intl.Segmenter().segment(characters)].length === '"x"'.length;
  return isOneCharacter ? replacing(node, "string", node.text() === '"~"' ? '"!"' : '"~"') : changeString(node);
}

/** The parser may have been given another pattern. */
function changeRegex(node: SyntaxNode, { source }: Place): Edit[] {
  const { start, end } = spanOf(node);
  return changePattern(node, /^(#*\/)(.*)(\/#*)$/s, source.slice(start, end));
}

/** The compiler refuses to assign a variable to itself, and removing the assignment is the same fault. */
function dropUnlessToggled(node: SyntaxNode): Edit[] {
  const [target, sign] = kindOf(node.parent()) === "assignment" ? (node.parent()?.children() ?? []) : [];
  return sign?.text() === "=" && target?.text() === node.text().slice(1) ? [] : dropPrefix(node);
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
  prefix_expression: [dropUnlessToggled],
  boolean_literal: [flipUnlessNeeded],
  line_string_literal: [changeText],
  regex_literal: [changeRegex],
  array_literal: [(node) => dropElement(node)],
  dictionary_literal: [(node) => dropElement(node, 2)],
  navigation_expression: [forceUnwrap],
  simple_identifier: [swapName(COUNTERPARTS, hasCounterpart)],
  ternary_expression: [forceTernary],
  ...onEach(["range_expression", "open_start_range_expression", "open_end_range_expression"], narrowRange),
  control_transfer_statement: [changeTransfer, changeResults],
  statements: [changeStatements, changeResults],
};

export const operators: Record<string, FindEdits[]> = withinCode(byKind, keepsParameters);
