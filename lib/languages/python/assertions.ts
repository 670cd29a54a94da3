import { argument, type Call, type Code, fullPath, isOwn, positional } from "../code/code";
import { forbidsCall } from "../code/failures";
import { innerExpression, isFunction, isMember } from "../code/kinds";
import { mistakeAt } from "../code/mistakes";
import { ancestors, contains, type Node, part, partsOf } from "../code/tree";
import { fixedValue, operatorOf } from "../code/values";
import type { Assertion, SwallowContext } from "../language";
import { isMadeUpAttribute, isMisspelledCheck } from "./mocks";

const ONE_OPERAND = /^assert(True|False|IsNone|IsNotNone|_)$/;
const EXPECTS_ERROR = /^pytest\.(raises|warns)$|\.assert(Raises|Warns)$/;
/** Any other check may be the app's own, such as `cart.assert_open()`, whose failure is what the case is about. */
const OF_A_FRAMEWORK = /^(assert\b|self\.assert(?!Raises|Warns)[A-Z])/;

export function assertionAt(node: Node, code: Code): Assertion | undefined {
  const [condition] = node.parts;
  if (node.kind === "assert_statement" && condition) return truthAssertion(node, "assert", condition, code);
  if (entersExpectationOfRow(node)) return { node, name: "raises", operands: [] };
  const mistake = node.parent?.kind === "expression_statement" ? mistakenStatement(node, code) : undefined;
  const call = code.calls.get(node);
  if (mistake || !call) return mistake ?? forbiddingSideEffect(node);

  // After `check = self.assertEqual`, a call of `check` is a call of that method.
  const alias = fixedValue(code, call.callee);
  const isAlias = alias !== undefined && isMember(alias);
  const path = fullPath(code, isAlias ? code.grammar.pathOf(alias) : call.path);
  const name = /^_?assert/.test(call.name) ? call.name : path.replace(/^.*\./, "");
  const found = { node, name, operands: [] };
  if (path === "pytest.fail" || path === "self.fail") return { ...found, name: path, alwaysFails: true };
  if (
    /^pytest\.(raises|warns|deprecated_call|RaisesGroup)$/.test(path) ||
    /^(assert_that|expect)\(\)\.\w+$/.test(call.path)
  )
    return found;
  if (!/^_?assert([A-Z_]|$)/.test(name) || (name === "assert_that" && call.args.length < 2)) return undefined;
  if (!isOwn(call) || /Raises|Warns|Logs|Queries/.test(name)) return found;
  const operands = positional(call).slice(0, ONE_OPERAND.test(name) ? 1 : 2);
  return name === "assertTrue" && operands[0] ? truthAssertion(node, name, operands[0], code) : { ...found, operands };
}

/** Reads `with expectation:` in a case whose rows pass in `pytest.raises(…)`. */
function entersExpectationOfRow(node: Node): boolean {
  if (node.kind !== "identifier" || node.parent?.kind !== "with_item") return false;
  const decorated = ancestors(node).find(({ kind }) => kind === "decorated_definition");
  return partsOf(decorated, "decorator").some(({ text }) => text.includes(node.text) && /\braises\(/.test(text));
}

function truthAssertion(node: Node, name: string, condition: Node, code: Code): Assertion {
  const tested = innerExpression(condition);
  if (isUncalledCheck(tested)) return mistakeAt(node, "notCalled");
  if (isMisspelledCheck(tested, code)) return mistakeAt(node, "madeUp");
  const alwaysHolds =
    (tested.kind === "tuple" && tested.parts.length > 0) ||
    /^(lambda|generator_expression|string)$/.test(tested.kind) ||
    isMadeUpAttribute(tested, code);
  return { node, name, operands: [condition], alwaysHolds };
}

function isUncalledCheck(node: Node): boolean {
  return isMember(node) && /^assert[A-Z_]/.test(node.parts.at(-1)?.text ?? "");
}

function mistakenStatement(node: Node, code: Code): Assertion | undefined {
  if (isUncalledCheck(node)) return mistakeAt(node, "notCalled");
  if (isMisspelledCheck(node, code)) return mistakeAt(node, "madeUp");
  const call = code.calls.get(node);
  if (
    call &&
    EXPECTS_ERROR.test(fullPath(code, call.path)) &&
    positional(call).length === 1 &&
    !argument(call, "func") &&
    !call.args.some(({ value }) => value.kind === "list_splat")
  )
    return mistakeAt(node, "notEntered");
  if (operatorOf(node) !== "==") return undefined;
  // A comparison may be made for the error or the call that it causes.
  const isWatched = ancestors(node).some(
    (outer) =>
      outer.kind === "try_statement" ||
      /raises|warn|assert/i.test(part(outer.kind === "with_statement" ? outer : undefined, "with_clause")?.text ?? ""),
  );
  const isInTest = ancestors(node).find(isFunction);
  return isInTest && code.functions.get(isInTest)?.name.startsWith("test") && !isWatched
    ? mistakeAt(node, "notAsserted")
    : undefined;
}

/** Reads `Mock(side_effect=AssertionError)`, which makes a mock that must not be called. */
function forbiddingSideEffect(node: Node): Assertion | undefined {
  const [target, value] = /^(keyword_argument|assignment)$/.test(node.kind) ? node.parts : [];
  const forbids =
    value && target?.text.endsWith("side_effect") && (value.text.startsWith("AssertionError") || forbidsCall(value));
  return forbids ? { node, name: "throw", operands: [], alwaysFails: true } : undefined;
}

export function swallows(outer: Node, assertion: Assertion, { code, isSilent }: SwallowContext): boolean {
  if (!contains(part(outer, "block"), assertion.node)) return false;
  // pytest's own failures do not inherit from `Exception`.
  const isPytests = /^(pytest\.fail|raises|warns)$/.test(assertion.name);
  const broad = isPytests ? /\bBaseException\b/ : /\b(BaseException|Exception|AssertionError)\b/;
  if (outer.kind === "try_statement")
    return partsOf(outer, "except_clause").some((handler) => {
      const [caught] = handler.parts;
      return (caught?.kind === "block" || broad.test(caught?.text ?? "")) && isSilent(handler);
    });
  return (part(outer, "with_clause")?.parts ?? []).some(({ parts: [manager] }) => {
    const call = manager && code.calls.get(manager);
    if (call && expectsAnyError(call, code)) return OF_A_FRAMEWORK.test(assertion.node.text);
    return call?.name === "suppress" && call.args.some(({ value }) => broad.test(value.text));
  });
}

/** Not `pytest.raises(AssertionError)`, which may well be the test of a helper that asserts. */
function expectsAnyError({ path, args }: Call, code: Code): boolean {
  const isBroad = args.length === 1 && /^(Base)?Exception$/.test(args[0]?.value.text ?? "");
  return isBroad && EXPECTS_ERROR.test(fullPath(code, path));
}
