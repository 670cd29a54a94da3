// Checks that nearly any wrong value passes: that a value is truthy, exists, is above zero or has a type.
import type { Assertion } from "../language";
import type { Code } from "./code";
import { innerExpression, isList, isMember, isNegation, isNumber, isRecord, isString, ownReturns } from "./kinds";
import { heldValue, nullCheckOf } from "./null-checks";
import type { Node } from "./tree";
import { operatorOf } from "./values";

const ABOUT_TRUTH = /(^|\.)(toBe(Truthy|Falsy)|(is|not|isNot)?[oO]k|truthy|falsy|assert(True|False)?)$/;
const ABOUT_TYPE = /(^|\.)(toBe(TypeOf|InstanceOf)|assertIsInstance|typeOf|is(Number|String|Array|Object)|be\.an?)$/;
const ABOUT_SIZE = /(^|\.)(toBeGreaterThan(OrEqual)?|assertGreater(Equal)?|above)$/;
const ASKS_FOR_TYPE = /^(type|isinstance|bool|Boolean|Array\.isArray|Number\.is(Finite|Integer)|math\.isfinite)$/;
const VALUE_TYPE = /^(: *)?(Promise<)?(number|bigint|string|int|float|str|Decimal)>?$/;

/** The value that the assertion checks only loosely, or for being null. Undefined if it says more, as `total === 5` does. */
export function looselyChecked(assertion: Assertion, code: Code): Node | undefined {
  const { name, node, operands } = assertion;
  const [first, second] = operands;
  // In Chai, more may follow, as in `to.be.an("array").that.is.empty`.
  if (!first || isMember(node.parent)) return undefined;
  const typed = (value: Node | undefined): Node | undefined => {
    const call = value && code.calls.get(value);
    if (value && isNegation(value) && value.text.startsWith("typeof")) return value.parts[0];
    return call && ASKS_FOR_TYPE.test(call.path) ? call.args[0]?.value : undefined;
  };
  const tested = (condition: Node): Node | undefined => {
    const value = heldValue(withoutNot(condition), code);
    const [left, right, operator] = [value.parts[0], value.parts.at(-1), operatorOf(value)];
    if (!operator) return typed(value) ?? value;
    if (/^(===?|is)$/.test(operator)) return typed(left);
    return operator === "instanceof" || (/^>=?$/.test(operator) && right?.text === "0") ? left : undefined;
  };

  const isAboutTruth = ABOUT_TRUTH.test(name) || (name === "expect" && node.text.endsWith(".ok"));
  const isLoose = ABOUT_TYPE.test(name) || (ABOUT_SIZE.test(name) && second?.text === "0");
  const subject =
    nullCheckOf(assertion)?.subject ?? (isAboutTruth ? tested(first) : isLoose ? first : typed(heldValue(first, code)));
  return subject && heldValue(subject, code);
}

function withoutNot(condition: Node): Node {
  const node = innerExpression(condition);
  const [operand] = /^(!|not)$/.test(node.children[0]?.text ?? "") ? node.parts.slice(-1) : [];
  return operand ? withoutNot(operand) : node;
}

/** Whether the function plainly gives more than a yes or a no, so that a loose check says little of its result. */
export function returnsValue(definition: Node): boolean {
  const body = definition.parts.at(-1);
  if (!body) return false;
  const results = [body, ...ownReturns(body).flatMap(({ parts }) => parts)];
  return definition.parts.slice(1, -1).some(isValueType) || results.some(isValue);
}

function isValueType({ kind, text }: Node): boolean {
  return /^type(_annotation)?$/.test(kind) && VALUE_TYPE.test(text);
}

function isValue(expression: Node): boolean {
  const node = innerExpression(expression);
  if (node.kind === "ternary_expression") return node.parts.slice(1).some(isValue);
  if (node.kind === "conditional_expression") return node.parts.some((part, at) => at !== 1 && isValue(part));
  return [isNumber, isString, isList, isRecord].some((is) => is(node)) || /^(\+|-|\*\*?|\/\/?)$/.test(operatorOf(node));
}
