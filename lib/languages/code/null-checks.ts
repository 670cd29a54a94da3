import type { Assertion } from "../language";
import type { Code } from "./code";
import { innerExpression, isFunction } from "./kinds";
import { descendants, type Node } from "./tree";
import { fixedValue, operatorOf } from "./values";

const NOTHING = /^(nil|null|None|undefined)$/;
const ABOUT_NOTHING = /(Not|[bB]e|[iI]s|[aA]ssert|\.)(Nil|[nN]ull|None|[uU]ndefined)$/;
const ABOUT_SOMETHING = /(Be|is)Defined$|\.exist$/;
const NEGATED = /Not|(^|\.)not/;
const COMPARES = /equal|same|(^|\.)(to|should)(Not)?Be$|^assertIs(Not)?$/i;
const CONDITION = /^(assert(True)?|XCTAssert(True)?|expect|require|ok)$/;
/** The arguments of these calls say what is expected, so finding anything at all is an exact check. */
const SEARCH = /By[A-Z]|^(querySelector|closest|(full)?match|search|exec|firstMatch|matchEntire|range)$/;

export interface NullCheck {
  subject: Node;
  expectsValue: boolean;
}

/** Reads an assertion that says only whether there is a value, such as `toBeDefined()` or `assert x is None`. */
export function nullCheckOf({ name, operands }: Assertion): NullCheck | undefined {
  const [first, second] = operands;
  if (!first) return undefined;
  const isNegated = NEGATED.test(name);
  if (ABOUT_NOTHING.test(name)) return { subject: first, expectsValue: isNegated };
  if (ABOUT_SOMETHING.test(name)) return { subject: first, expectsValue: !isNegated };
  if (second && COMPARES.test(name) && [first, second].some(({ text }) => NOTHING.test(text)))
    return { subject: NOTHING.test(first.text) ? second : first, expectsValue: isNegated };

  const condition = innerExpression(first);
  const [subject, operator] = [condition.children[0], operatorOf(condition)];
  const comparesWithNothing =
    /^([=!]==?|is|is not)$/.test(operator) && NOTHING.test(condition.children.at(-1)?.text ?? "");
  const expectsTruth = CONDITION.test(name) || name === "toBeTruthy" || (name === "toBe" && second?.text === "true");
  return subject && expectsTruth && comparesWithNothing ? { subject, expectsValue: /!|not/.test(operator) } : undefined;
}

/** The expression, or what it stands for if it is a variable that is set only once. */
export function heldValue(subject: Node, code: Code): Node {
  return innerExpression(fixedValue(code, innerExpression(subject)) ?? subject);
}

/** The function or property that the checked value comes from. */
export function originOf({ subject }: NullCheck, code: Code): string {
  return code.grammar.pathOf(heldValue(subject, code)).replace(/^.*\./, "");
}

/** Whether it is the whole point that there is a value: a search has found it, or an initialiser has accepted its input. */
export function isExact({ subject }: NullCheck, code: Code): boolean {
  const value = heldValue(subject, code);
  const call = code.calls.get(value);
  if (!call || call.args.length === 0) return false;
  const hasPredicate = call.args.some((argument) => descendants(argument.value).some(isFunction));
  return (
    SEARCH.test(call.name) || /^[A-Z]/.test(call.name) || (hasPredicate && /^(find|first|last|single)/.test(call.name))
  );
}
