import { childAfter, kindOf, partsOf, type SyntaxNode } from "../code/syntax-node";
import { bothWays, type Edit, type FindEdits, onEach, type Place, replacing, spanOf } from "../faults/edit";
import { isEndless, isLibraryCall, isLiteral, isWorthEmptying, withinCode } from "../faults/operators/compiled";
import { forceCondition, forceSides } from "../faults/operators/conditions";
import { changeConstant, changeString, dropElement, flipBoolean, narrowRange } from "../faults/operators/literals";
import { skipMethod, swapName } from "../faults/operators/methods";
import { changePattern } from "../faults/operators/regular-expressions";
import { changeEachResult, NO_VALUE } from "../faults/operators/results";
import { swapNumbersArithmetic } from "../faults/operators/sums";
import { dropPrefix, swapComparison, swapLogic } from "../faults/operators/tokens";
import { negateWithBang } from "../faults/rules";

// The grammar gets precedence wrong, so only tokens, literals, whole conditions and whole statements are ever replaced.

const CONSTRUCTORS = ["anonymous_initializer", "secondary_constructor"];
const EMPTY = new Map(Object.entries({ List: "emptyList()", Set: "emptySet()", Map: "emptyMap()", String: '""' }));
const COUNTERPARTS = bothWays(
  ["startsWith", "endsWith"],
  ["minOf", "maxOf"],
  ["minOrNull", "maxOrNull"],
  ["coerceAtLeast", "coerceAtMost"],
  ["lowercase", "uppercase"],
  ["trimStart", "trimEnd"],
  ["isEmpty", "isNotEmpty"],
  ["isBlank", "isNotBlank"],
  ["filter", "filterNot"],
  ["any", "none"],
  ["sortedBy", "sortedByDescending"],
);
const SKIPPED = ["distinct", "drop", "reversed", "sorted", "take", "trim"];
const NAMES_A_NUMBER = [
  ...["property_declaration", "class_parameter", "function_value_parameters"],
  ...["assignment", "jump_expression", "control_structure_body", "function_body", "elvis_expression"],
];
/** The code after such a check often compiles only because of it. */
const SMART_CAST = /[!=]==? *null\b|\bis [A-Z]|\bisNullOr/;
/** These ignore the value of their lambda. */
const DISCARDS_RESULT = /(^|\.)(launch|forEach|onEach|collect|collectLatest|also|apply|repeat)(\(.*\))?$/s;
/** These need it, even where their own result is not used. */
const NEEDS_RESULT =
  /(^|\.)(update(AndGet)?|getAndUpdate|\w+To|sort\w+|(remove|retain|replace)(All|If)|getOrPut|compute\w*|merge)(\(.*\))?$/s;

function returnTypeOf(owner: SyntaxNode | undefined): string {
  if (!owner) return "";
  if (kindOf(owner) === "function_declaration") return childAfter(owner, ":")?.text() ?? "";
  // On a line of its own, a getter follows its property in the tree instead of being part of it.
  const property = kindOf(owner.parent()) === "property_declaration" ? owner.parent() : owner.prev();
  const variable = kindOf(owner) === "getter" && partsOf(property).find((p) => kindOf(p) === "variable_declaration");
  return (variable && childAfter(variable, ":")?.text()) || "";
}

/** Whether the node's value is used, as that of a lambda's last expression or of an assigned or returned branch is. */
function isValue(node: SyntaxNode): boolean {
  const parent = node.parent();
  if (!parent) return false;
  const kind = kindOf(parent);
  if (kind === "function_body") return kindOf(node) !== "statements";
  if (kind === "statements") return partsOf(parent).at(-1)?.id() === node.id() && isValue(parent);
  const callee = kind === "call_expression" && kindOf(node) === "call_suffix" ? (node.prev()?.text() ?? "") : "";
  if (DISCARDS_RESULT.test(callee)) return false;
  if (NEEDS_RESULT.test(callee)) return true;
  // A coroutine builder or a callback that is a statement by itself discards its lambda's value.
  const passesOn = /^(control_structure_body|when_entry|(if|when|try|call)_expression|catch_block|call_suffix)$|lambda/;
  return passesOn.test(kind) ? isValue(parent) : !/_statement$|^(finally_block|anonymous_initializer)$/.test(kind);
}

/** Whether the code after the check may rely on what it has shown, as `user.name` does after `user?.isActive == true`. */
function mayCast(check: SyntaxNode): boolean {
  const text = check.text();
  const block = check.ancestors().find((outer) => /^(statements|function_body)$/.test(kindOf(outer))) ?? check;
  const later = block.text().slice(spanOf(check).start - spanOf(block).start);
  // The parser is given some names with a `_` for their first `e`.
  const receivers = [...text.matchAll(/\b(\w+)\?\./g)].map(([, name = ""]) => name.replace(/^[e_]/, "[e_]"));
  return SMART_CAST.test(text) || receivers.some((name) => new RegExp(`\\b${name}\\b(?!\\?)`).test(later));
}

/** Applies the operator unless the node is, or is joined to, a check that the compiler may draw conclusions from. */
function unlessSmartCast(findEdits: FindEdits): FindEdits {
  return (node, place) => {
    const isPart = (each: SyntaxNode | null): boolean =>
      /^(conjunction|disjunction|prefix|parenthesized)_/.test(kindOf(each));
    let whole = node;
    for (let parent = node.parent(); parent && isPart(parent); parent = parent.parent()) whole = parent;
    const isLoneResult = whole === node && /^(jump_expression|function_body|assignment)$/.test(kindOf(node.parent()));
    const matters = kindOf(node) !== "equality_expression" || !isLoneResult;
    return matters && mayCast(kindOf(node) === "equality_expression" ? node : whole) ? [] : findEdits(node, place);
  };
}

function forceBranch(node: SyntaxNode): Edit[] {
  const condition = childAfter(node, "(");
  if (!condition || mayCast(condition) || isEndless(condition)) return [];
  return [
    ...forceCondition(condition, ["true", "false"], kindOf(node) === "while_statement"),
    ...forceSides(condition),
  ];
}

function wrongValue(expression: string, type: string): string | undefined {
  if (type.endsWith("?")) return "null";
  if (/^([e_]mpty\w+|\w+Of)(<.*>)?\(\)$/.test(expression)) return undefined;
  if (type === "Boolean") return negateWithBang(expression);
  return /^(Int|Long|Double|Float)$/.test(type) ? `(${expression}) + 1` : EMPTY.get(type.replace(/<.*/s, ""));
}

/** A literal has a fault of its own. */
function changeResult(node: SyntaxNode, { owner }: Place): Edit[] {
  const value = childAfter(node, kindOf(node) === "jump_expression" ? "return" : "=");
  if (!value || isLiteral(value) || NO_VALUE.test(value.text())) return [];
  const sides = mayCast(value) ? [] : forceSides(value);
  return [...replacing(value, "return-value", wrongValue(value.text(), returnTypeOf(owner))), ...sides];
}

function removeStatement(node: SyntaxNode, { owner, rules, source }: Place): Edit[] {
  if (!rules.blocks.includes(kindOf(node.parent()))) return [];
  // An annotation needs something to stand before.
  const nothing = kindOf(node.prev()) === "annotation" ? "Unit" : kindOf(node.parent()) === "statements" ? "" : "{}";
  if (kindOf(node) === "assignment") {
    const isDeclaredBare = new RegExp(`\\bva[lr] ${partsOf(node)[0]?.text().replace(/\W/g, ".")}: [^=;\\n]+(;|$)`, "m");
    const isNeeded = CONSTRUCTORS.includes(kindOf(owner)) || isDeclaredBare.test(owner?.text() ?? "");
    // After `(view as Label).text = a`, the compiler knows that `view` is a label.
    const { start, end } = spanOf(node);
    const cast = source.slice(start, end).match(/^\((\w+) as /)?.[1];
    const isCastUsed = cast && owner && source.slice(end, spanOf(owner).end).includes(`${cast}.`);
    return isNeeded || isCastUsed ? [] : replacing(node, "assignment", nothing);
  }
  if (kindOf(node) === "call_expression") {
    const isNeeded = /^(error|TODO|\w+NotNull)\(/.test(node.text()) || SMART_CAST.test(node.text());
    return isNeeded || isValue(node) ? [] : replacing(node, "removed-call", nothing);
  }
  // Anywhere but in an `if` without an `else`, the code after a `throw` may rely on it.
  const branch = node.ancestors().find((ancestor) => !rules.blocks.includes(kindOf(ancestor)));
  const isOptional =
    branch && kindOf(branch) === "if_expression" && !childAfter(branch, "else") && forceBranch(branch).length > 0;
  return isOptional && node.text().startsWith("throw") ? replacing(node, "removed-throw", nothing) : [];
}

/** Where a `throw` has to stay, it throws something else. */
function changeThrown(node: SyntaxNode, place: Place): Edit[] {
  if (removeStatement(node, place).length > 0) return [];
  return replacing(childAfter(node, "throw"), "return-value", "kotlin.Throwable()");
}

const changeResults = changeEachResult({
  returnTypeOf,
  wrongValue,
  implicitResultOf(owner) {
    const body = partsOf(owner).find((part) => kindOf(part) === "function_body");
    return body && childAfter(body, "=");
  },
  constant: /^[A-Z]\w*(\.[A-Z]\w*)*$/,
});

function emptyBlock(block: SyntaxNode, place: Place): Edit[] {
  const holder = block.parent();
  const isVoid =
    kindOf(holder) === "function_body" && kindOf(place.owner) === "function_declaration" && !returnTypeOf(place.owner);
  const canBeEmpty = isVoid || kindOf(holder?.parent()) === "for_statement";
  return canBeEmpty && isWorthEmptying(block, place) ? replacing(block, "emptied-block", "") : [];
}

function changeText(node: SyntaxNode): Edit[] {
  const call =
    node
      .ancestors()
      .find((ancestor) => kindOf(ancestor) === "call_expression")
      ?.text() ?? "";
  const isPattern = call.startsWith(`Regex(${node.text()}`) || call.startsWith(`${node.text()}.toRegex`);
  // In an ordinary string, a backslash or a dollar sign would mean something else to the pattern than it seems to.
  const isLiteralPattern = isPattern && !(node.text().startsWith('"""') ? /\$[{\w]/ : /\\|\$[{\w]/).test(node.text());
  return isLiteralPattern ? changePattern(node, /^("""|")(.*?)("""|")$/s) : changeString(node);
}

/** At the start of a line, `!!` would not continue the line above. */
function assertNotNull(suffix: SyntaxNode): Edit[] {
  const token = suffix.children().find((child) => kindOf(child) === "?.");
  const isOnSameLine = suffix.prev()?.range().end.line === token?.range().start.line;
  return isOnSameLine ? replacing(token, "optional-chaining", "!!.") : [];
}

function dropListElement(call: SyntaxNode): Edit[] {
  const [callee, suffix] = partsOf(call);
  return /^(mutable)?(list|set|map|array)Of$/i.test(callee?.text() ?? "")
    ? dropElement(partsOf(suffix).find((part) => kindOf(part) === "value_arguments"))
    : [];
}

export const operators: Record<string, FindEdits[]> = withinCode({
  ...onEach(["additive_expression", "multiplicative_expression", "postfix_expression"], swapNumbersArithmetic),
  ...onEach(["conjunction_expression", "disjunction_expression"], unlessSmartCast(swapLogic)),
  ...onEach(["if_expression", "while_statement"], forceBranch),
  ...onEach(["integer_literal", "real_literal", "long_literal"], changeConstant(NAMES_A_NUMBER)),
  comparison_expression: [swapComparison],
  equality_expression: [unlessSmartCast(swapComparison)],
  prefix_expression: [unlessSmartCast(dropPrefix)],
  assignment: [swapNumbersArithmetic, removeStatement],
  boolean_literal: [(node) => (isEndless(node) ? [] : flipBoolean(node))],
  string_literal: [changeText],
  navigation_suffix: [assertNotNull],
  call_expression: [removeStatement, dropListElement, skipMethod(SKIPPED)],
  simple_identifier: [swapName(COUNTERPARTS, isLibraryCall)],
  range_expression: [narrowRange],
  jump_expression: [changeResult, changeResults, removeStatement, changeThrown],
  function_body: [changeResult],
  control_structure_body: [changeResults],
  statements: [emptyBlock, changeResults],
});
