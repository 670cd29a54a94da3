import { childAfter, kindOf, partsOf, type SyntaxNode, unwrap } from "../code/syntax-node";
import { bothWays, type Edit, type FindEdits, onEach, type Place, replacing, spanOf } from "../faults/edit";
import { isLogging } from "../faults/logging";
import { forceBoolean, forceCondition, isLogical } from "../faults/operators/conditions";
import { changeConstant, changeString, flipBoolean } from "../faults/operators/literals";
import { skipMethod, swapName } from "../faults/operators/methods";
import { changePattern } from "../faults/operators/regular-expressions";
import { dropPrefix, swapArithmetic, swapComparison } from "../faults/operators/tokens";

const TRUTHS = ["True", "False"] as const;
const LOGIC = bothWays(["and", "or"]);
const COUNTERPARTS = bothWays(
  ["startswith", "endswith"],
  ["any", "all"],
  ["min", "max"],
  ["floor", "ceil"],
  ["lower", "upper"],
  ["lstrip", "rstrip"],
  ["ljust", "rjust"],
  ["partition", "rpartition"],
  ["removeprefix", "removesuffix"],
);
const SKIPPED = ["capitalize", "casefold", "copy", "strip", "title"];
const DEFAULTS = ["default_parameter", "typed_default_parameter"];
const NAMES_A_NUMBER = [
  "assignment",
  "return_statement",
  "conditional_expression",
  "case_pattern",
  "union_pattern",
  ...DEFAULTS,
];
const TAKES_A_PATTERN = /^re\.(compile|match|fullmatch|search|sub|subn|split|findall|finditer)$/;
const STRICT_FUNCTIONS =
  "abs|all|any|bytes|cast|chr|dict|divmod|enumerate|filter|float|frozenset|[gs]etattr|hasattr|int|isinstance|" +
  "issubclass|iter|len|list|map|max|min|next|open|ord|pow|range|reversed|round|set|sorted|sum|super|tuple|zip";
/** These refuse `None` at once, so it would fail any test that gets there, whatever that asserts. */
const REFUSES_NONE = new RegExp(String.raw`^(${STRICT_FUNCTIONS}|(math|os|re|typing)\.[\w.]+|["'].*\.join)$`, "s");
const EMPTY: Record<string, string> = {
  list: "[]",
  tuple: "()",
  expression_list: "()",
  set: "set()",
  dictionary: "{}",
};

/** Adds the brackets that keep the operands together, since `and` binds more tightly than `or`. */
function swapLogic(node: SyntaxNode): Edit[] {
  const sides = [node.field("left"), node.field("right")].map((side) =>
    isLogical(side) ? `(${side?.text()})` : side?.text(),
  );
  const text = sides.join(` ${LOGIC.get(node.field("operator")?.text() ?? "")} `);
  return replacing(node, "logic", isLogical(node.parent()) ? `(${text})` : text);
}

/** Other quotes may not be allowed there. */
function isInFString(node: SyntaxNode): boolean {
  return node.ancestors().some((ancestor) => kindOf(ancestor) === "interpolation");
}

function changeText(node: SyntaxNode): Edit[] {
  const parent = node.parent();
  // A string that stands alone is a docstring.
  if (/^(expression_statement|concatenated_string)$/.test(kindOf(parent))) return [];
  if (isInFString(node)) return [];
  const callee = kindOf(node.prev()) === "(" ? (parent?.prev()?.text() ?? "") : "";
  if (callee.endsWith("cast")) return [];
  if (TAKES_A_PATTERN.test(callee) && kindOf(node) === "string" && /^r["']/.test(node.text()))
    return changePattern(node, /^(r(?:"""|'''|.))(.*?)("""|'''|.)$/s);
  const prefix = /^r?b/i.test(node.text()) ? "b" : "";
  return changeString(node).map((edit) => ({ ...edit, replacement: prefix + edit.replacement }));
}

function emptyCollection(node: SyntaxNode): Edit[] {
  // These name types or variables, and hold no data.
  if (/^(except_clause|as_pattern_target|delete_statement|with_item)$/.test(kindOf(node.parent()))) return [];
  // Unpacking an empty one would crash any test.
  const isUnpacked =
    kindOf(node.parent()) === "assignment" && /^(pattern_list|\w+_pattern)$/.test(kindOf(node.parent()?.field("left")));
  if (isUnpacked) return [];
  const filled = kindOf(node) === "list" && !isInFString(node) && '["fault"]';
  return replacing(node, "collection", partsOf(node).length > 0 ? EMPTY[kindOf(node)] : filled);
}

/** Literals that have a fault of their own are left to it. */
function replaceWithNone(value: SyntaxNode | null | undefined, operator: Edit["operator"]): Edit[] {
  const hasOwnFault = /^(integer|float|string|true|false|none|ellipsis)$/.test(kindOf(value));
  return hasOwnFault ? [] : replacing(value, operator, "None");
}

/** Finds tests that see that a call is made, but not with what. An argument with faults of its own is left to those. */
function loseArguments(call: SyntaxNode, { owner }: Place): Edit[] {
  const list = call.field("arguments");
  if (!owner || kindOf(list) !== "argument_list") return [];
  const refusesNone = REFUSES_NONE.test(call.field("function")?.text() ?? "");
  return partsOf(list).flatMap((argument) => {
    const value = kindOf(argument) === "keyword_argument" ? argument.field("value") : refusesNone ? null : argument;
    return /^(identifier|attribute|subscript|call)$/.test(kindOf(value)) ? replacing(value, "argument", "None") : [];
  });
}

/** A number that is passed by name is a setting, such as `days=14`. No test can see how long a call may wait. */
function changeSetting(argument: SyntaxNode, place: Place): Edit[] {
  const value = argument.field("value");
  const isUnseen = /timeout|stacklevel/.test(argument.field("name")?.text() ?? "");
  return value && !isUnseen ? changeConstant(["keyword_argument"])(value, place) : [];
}

/** Whether the variable surely has a value before the statement. If not, the next line would crash without it. */
function hasValueBefore(name: string, statement: SyntaxNode, owner: SyntaxNode): boolean {
  const isParameter = (parameter: SyntaxNode): boolean => parameter.text().match(/[\p{L}\p{N}_]+/u)?.[0] === name;
  const binds = (earlier: SyntaxNode): boolean => {
    const parts = partsOf(earlier);
    if (/^(global|nonlocal)_statement$/.test(kindOf(earlier))) return parts.some((part) => part.text() === name);
    return kindOf(parts[0]) === "assignment" && parts[0]?.field("left")?.text() === name && !!parts[0].field("right");
  };
  const around = [statement, ...statement.ancestors()].filter((node) => spanOf(node).start > spanOf(owner).start);
  const isLoopVariable = (node: SyntaxNode): boolean =>
    kindOf(node) === "for_statement" && node.field("left")?.text() === name;
  return (
    partsOf(owner.field("parameters")).some(isParameter) ||
    around.some((node) => isLoopVariable(node) || node.prevAll().some(binds))
  );
}

function removeStatement(statement: SyntaxNode, { owner }: Place): Edit[] {
  if (!owner) return [];
  if (kindOf(statement) === "raise_statement") return replacing(statement, "removed-throw", "pass");
  const expression = unwrap(partsOf(statement)[0], ["await"]);
  if (kindOf(expression) === "call") return replacing(statement, "removed-call", "pass");
  const left = kindOf(expression) === "assignment" && expression?.field("right") ? expression.field("left") : null;
  const isOverwritten = left && kindOf(left) === "identifier" && hasValueBefore(left.text(), statement, owner);
  return isOverwritten || /^(attribute|subscript)$/.test(kindOf(left))
    ? replacing(statement, "assignment", "pass")
    : [];
}

/** A single statement has faults of its own, and an emptied generator would no longer be one. */
function emptyFunction(node: SyntaxNode, { rules }: Place): Edit[] {
  const body = node.field("body");
  const statements = partsOf(body).filter(
    (statement) => kindOf(partsOf(statement)[0]) !== "string" || kindOf(statement) !== "expression_statement",
  );
  const [first] = statements;
  const effective = statements.filter((statement) => !isLogging(statement, rules));
  if (!body || !first || effective.length < 2 || /\b(yield|global|nonlocal)\b/.test(body.text())) return [];
  return [{ operator: "emptied-block", node: body, replacement: "return", ...spanOf(first, statements.at(-1)) }];
}

/** Without its `:=`, a condition would leave a name unbound. */
function forceBranch(node: SyntaxNode): Edit[] {
  const condition = childAfter(node, "if") ?? childAfter(node, "elif") ?? childAfter(node, "while");
  return condition?.text().includes(":=") ? [] : forceCondition(condition, TRUTHS, kindOf(node) === "while_statement");
}

function isCalled(name: SyntaxNode): boolean {
  const callee = kindOf(name.prev()) === "." ? name.parent() : name;
  return kindOf(callee?.parent()) === "call";
}

export const operators: Record<string, FindEdits[]> = {
  comparison_operator: [swapComparison, forceBoolean(TRUTHS)],
  boolean_operator: [swapLogic, forceBoolean(TRUTHS)],
  call: [skipMethod(SKIPPED), loseArguments],
  keyword_argument: [changeSetting],
  identifier: [swapName(COUNTERPARTS, isCalled)],
  for_statement: [(node) => replacing(node.field("right"), "emptied-block", "[]")],
  function_definition: [emptyFunction],
  return_statement: [(node) => replaceWithNone(partsOf(node)[0], "return-value")],
  yield: [(node) => (childAfter(node, "from") ? [] : replaceWithNone(partsOf(node)[0], "return-value"))],
  delete_statement: [(node) => (kindOf(partsOf(node)[0]) === "subscript" ? replacing(node, "assignment", "pass") : [])],
  lambda: [(node) => replaceWithNone(node.field("body"), "return-value")],
  break_statement: [(node) => replacing(node, "logic", "continue")],
  continue_statement: [(node) => replacing(node, "logic", "break")],
  ...onEach(["binary_operator", "augmented_assignment"], swapArithmetic),
  ...onEach(["not_operator", "unary_operator"], dropPrefix),
  ...onEach(["if_statement", "elif_clause", "conditional_expression", "if_clause", "while_statement"], forceBranch),
  ...onEach(["true", "false"], flipBoolean),
  ...onEach(["integer", "float"], changeConstant(NAMES_A_NUMBER)),
  ...onEach(["string", "concatenated_string"], changeText),
  ...onEach(Object.keys(EMPTY), emptyCollection),
  ...onEach(DEFAULTS, (node) => replaceWithNone(node.field("value"), "default-argument")),
  ...onEach(["expression_statement", "raise_statement"], removeStatement),
};
