import { type Call, type Code, callsAround } from "../code/code";
import { innerExpression, isFunction, isHandler, isMember, isName } from "../code/kinds";
import { memoized } from "../code/memoized";
import { mistakeAt } from "../code/mistakes";
import { endsBody } from "../code/reachability";
import { ancestors, contains, descendants, type Node, part } from "../code/tree";
import { fixedValue } from "../code/values";
import type { Assertion, SwallowContext } from "../language";
import { originalPath } from "./aliases";
import { declarationAt, isContext } from "./cases";
import { dropsRequestError, requestAssertion } from "./supertest";

const EXPECT = /^(\w+\.)?(expect(\.(soft|poll|element))?|expectTypeOf)\(\)((\.\w+)+)$/;
const ASSERT = /^(assert(\/strict)?|chai\.assert|(?!console\.)\w+\.assert)(\.\w+)*$/;
const DENO_ASSERT = /^(jsr:)?@std\/assert\b.*\.(assert\w*|fail|unreachable)$/;
const CHAI_PROPERTY = /\.(true|false|ok|null|undefined|exist|empty|NaN|called(Once|Twice|Thrice)?)$/;
/** Chai's own methods and the words that only join them. Any other name after `to` may be a plug-in's property. */
const CHAI_UNFINISHED =
  /\.(to|be|been|is|have|has|not|and|deep|an?|equals?|eql?s?|includes?|contains?|throws?|match|property|keys|length(Of)?|instance[oO]f|above|below|(called|rejected)\w*With\w*)$/;
/** Sinon's spies have these. On a mock of Jest or Vitest they are undefined. */
const SINON_ATTRIBUTE = /^(called(Once|Twice|Thrice)?|notCalled|callCount|calls)$/;
/** These call `done` whatever the code under test does. */
const ENDS_ANYWAY = /^(end|close|catch|expect)$/;
const LISTENS = /^(on|once|addEventListener|addListener)$/;
const CONTEXT_CHECK =
  /^(is|not|true|false|truthy|falsy|ok|notOk|same|like|regex|match|snapshot|(deep|strict|not)?[eE]qual|throws\w*|rejects)$/;

const CHECKS_A_PROMISE =
  /\bexpect\(\)(\.(resolves|rejects)\.|.*\.(eventually\.|rejectedWith$))|^(t\.)?assert(\/strict|\.strict)?\.(rejects|doesNotReject)$|^t\.(notT|t)hrowsAsync$/;
const FRAMEWORK = /^(node:)?(assert|expect|chai|vitest|@jest\/globals|bun:test)\b/;
const OWN_MODULE = /^([.~#]|@\/|(src|tests?)\/)/;
const TAKES_ANYTHING = /^expect\.(anything\(|arrayContaining\(\[\]|objectContaining\(\{\})\)$/;
const COUNTS = /^(\w+\.plan|expect\.(assertions|hasAssertions))$/;
const DEFERS = /^(setTimeout|setImmediate|process\.nextTick|.*\.then|(vi\.)?waitFor)$/;
/** These functions run their callback whatever the code under test does. */
const ALWAYS_CALLS = /^(set[A-Z]\w+|nextTick|queueMicrotask|then|finally|forEach|map|after\w*|act|waitFor)$/;

export function assertionAt(node: Node, code: Code): Assertion | undefined {
  const assertion = typeAssertionAt(node) ?? valueAssertionAt(node, code);
  return assertion && { ...assertion, mustBeReached: mustBeReached(node, code) };
}

/** Reads `type _ = Expect<Equal<Actual, Expected>>`, which the compiler checks just as it checks `expectTypeOf`. */
function typeAssertionAt(node: Node): Assertion | undefined {
  if (node.kind !== "generic_type" || !/^(Expect|Assert)(True)?<\s*(Is)?Equals?</.test(node.text)) return undefined;
  const [actual, expected] = part(part(node, "type_arguments")?.parts[0], "type_arguments")?.parts ?? [];
  return { node, name: "Expect", operands: [], alwaysHolds: actual?.text === expected?.text };
}

const countsAssertions = memoized((test: Node, code: Code): boolean =>
  (part(test, "statement_block")?.parts ?? []).some(
    ({ parts: [first] }) => first && COUNTS.test(code.calls.get(first)?.path ?? ""),
  ),
);

/** In a test that counts its assertions, `ok(true)` proves that a callback was called or an error thrown. */
function mustBeReached(node: Node, code: Code): boolean {
  const test = ancestors(node).find((outer) => isFunction(outer) && countsAssertions(outer, code));
  const place = test && ancestors(node, test).find((outer) => isFunction(outer) || isHandler(outer));
  if (!place) return false;
  // The test context's own `fail` changes the count. Any other way of failing just leads into the handler.
  if (isHandler(place))
    return !/\b(throw|unreachable)\b|(?<!\.assert\.)\bfail\(/.test(place.parent?.parts[0]?.text ?? "");
  const [taker] = callsAround(code, place);
  const isExecutor = place.parent?.parent?.kind === "new_expression";
  return taker !== undefined && contains(test, taker.node) && !ALWAYS_CALLS.test(taker.name) && !isExecutor;
}

function valueAssertionAt(node: Node, code: Code): Assertion | undefined {
  if (isName(node)) return isAwaitedCallback(node, code) ? { node, name: "done", operands: [] } : undefined;
  if (isMember(node)) return isStatement(node) ? propertyAssertionAt(node, code) : undefined;
  const call = code.calls.get(node);
  if (!call) return undefined;
  const { path } = call;
  const original = originalPath(call.callee, code);
  const name = ASSERT.test(original) ? (original.match(/\.(?!strict$|default$)(\w+)$/)?.[1] ?? "assert") : call.name;
  const values = call.args.map(({ value }) => value);
  const found = {
    node,
    name,
    operands: values.slice(0, /^(ok|assert(Exists|False)?|isTrue|isFalse|ifError)$/.test(name) ? 1 : 2),
  };

  if (/^((expect|assert|t)\.(fail|unreachable)|fail|done\.fail)$/.test(path)) return { ...found, alwaysFails: true };
  if ([path, original].some((each) => CHECKS_A_PROMISE.test(each)) && isNeverAwaited(node, code))
    return mistakeAt(node, "notAwaited");
  if (EXPECT.test(path) || EXPECT.test(original)) {
    const operands = path.includes("expectTypeOf") ? [] : [...subjectOf(call.callee, code), ...values];
    if (isMadeUpAttribute(operands[0], code)) return mistakeAt(node, "madeUp");
    const matcher = path.replace(/^.*\(\)\./, "");
    const asserted = { node, name: matcher, operands, alwaysHolds: holdsForAnything(matcher, operands) };
    // `test.expect(200).expect(…)` has the same path, but is a request's.
    return requestAssertion(call, code) ?? asserted;
  }
  if (isStatement(node) && lacksMatcher(call, code)) return mistakeAt(node, "noMatcher");
  if (ASSERT.test(path) || ASSERT.test(original))
    return isMadeUpAttribute(values[0], code) ? mistakeAt(node, "madeUp") : { ...found, alwaysFails: name === "fail" };
  if (DENO_ASSERT.test(original)) return { ...found, alwaysFails: /^(fail|unreachable)$/.test(name) };
  if (CONTEXT_CHECK.test(name) && isContext(call.receiver, node, code)) return found;
  return isOfLibrary(call) ? { ...found, operands: [] } : requestAssertion(call, code);
}

/** Whether the call's promise is dropped, and nothing after it gives that the time to settle. */
function isNeverAwaited(call: Node, code: Code): boolean {
  // Bun's own matchers wait.
  if (code.imports.get("expect")?.startsWith("bun:test")) return false;
  const [taker] = call.parent?.kind === "arrow_function" ? callsAround(code, call.parent) : [];
  const dropped = taker?.name === "forEach" ? taker.node : call.parent?.text.startsWith("void ") ? call.parent : call;
  const owner = dropped.parent?.kind === "expression_statement" ? ancestors(dropped).find(isFunction) : undefined;
  // A callback of `forEach` has ended by the time that the code after the loop waits.
  const [loop] = owner ? callsAround(code, owner) : [];
  const scope = loop?.name === "forEach" ? ancestors(loop.node).find(isFunction) : owner;
  const waits = (node: Node): boolean =>
    isName(node)
      ? isCallback(node) && node.start >= dropped.start
      : /^(await_expression|return_statement)$/.test(node.kind) &&
        node.start >= dropped.end &&
        ancestors(node).find(isFunction) === scope;
  return scope !== undefined && !descendants(scope).some(waits);
}

/** Whether the name is that of a parameter which ends a test when it is called. */
function isCallback(name: Node): boolean {
  const takesIt = (outer: Node): boolean =>
    isFunction(outer) &&
    outer.parts.slice(0, -1).some((head) => descendants(head).some(({ text }) => text === name.text));
  return /^(done|cb|callback)$/.test(name.text) && ancestors(name).some(takesIt);
}

/** Whether the file, or a module of the same repository, defines the name. */
function isTeams(name: string, code: Code): boolean {
  return code.functionsByName.has(name) || OWN_MODULE.test(code.imports.get(name) ?? "");
}

function holdsForAnything(matcher: string, [subject, expected]: Node[]): boolean {
  if (/^to(Strict)?Equal$/.test(matcher)) return TAKES_ANYTHING.test(expected?.text ?? "");
  // An asynchronous function rejects, and never throws.
  if (/^not\.toThrow(Error)?$/.test(matcher)) return isAsyncFunction(subject);
  return matcher === "toBeTruthy" && /\.mock\.calls$/.test(subject?.text ?? "");
}

function isAsyncFunction(node: Node | undefined): boolean {
  return isFunction(node) && /^async\b/.test(node?.text ?? "");
}

function isStatement({ parent }: Node): boolean {
  return (parent?.kind === "await_expression" ? parent.parent : parent)?.kind === "expression_statement";
}

/** Chai asserts with properties, as in `expect(isOpen).to.be.true`. A matcher that is only named does nothing. */
function propertyAssertionAt(node: Node, code: Code): Assertion | undefined {
  const path = code.grammar.pathOf(node);
  const matcher = path.match(/^(?:\w+\.)?expect(?:\.soft)?\(\)(\..*)/)?.[1] ?? path.match(/\.should\..*/)?.[0];
  if (!matcher) return ASSERT.test(path) ? mistakeAt(node, "notCalled") : undefined;
  if (CHAI_PROPERTY.test(matcher)) {
    const name = /(null|undefined|exist)$/.test(matcher) ? matcher.slice(1) : "expect";
    return { node, name, operands: subjectOf(node, code) };
  }
  const isChais = /\.(to|should)\./.test(matcher) && !CHAI_UNFINISHED.test(matcher);
  return isChais ? { node, name: "expect", operands: [] } : mistakeAt(node, "notCalled");
}

/** A helper of the team's may be named `expect` too, and take the expected value or be a check by itself. */
function lacksMatcher({ node, path, receiver, name, args }: Call, code: Code): boolean {
  const isRunners = /^expect(\.soft)?$/.test(path) || (name === "expect" && isContext(receiver, node, code));
  return isRunners && !isTeams("expect", code) && args.length === 1;
}

function isMadeUpAttribute(subject: Node | undefined, code: Code): boolean {
  const [owner, attribute] = subject && isMember(subject) ? subject.parts : [];
  const mock = owner && SINON_ATTRIBUTE.test(attribute?.text ?? "") && fixedValue(code, owner);
  return mock ? /^(vi|jest)\.(fn|spyOn)\(\)/.test(code.grammar.pathOf(mock)) : false;
}

/** Whether the name is the test's `done`, in a place where it is called only if an event comes or some work succeeds. */
function isAwaitedCallback(node: Node, code: Code): boolean {
  if (node.text !== "done" || !isContext("done", node, code)) return false;
  const takers = callsAround(code, node);
  if (takers.some(({ name }) => LISTENS.test(name))) return true;
  const [taker] = takers;
  if (!taker || !/^(arguments|pair)$/.test(node.parent?.kind ?? "") || declarationAt(taker, code)) return false;
  return !ALWAYS_CALLS.test(taker.name) && !ENDS_ANYWAY.test(taker.name) && !code.functionsByName.has(taker.path);
}

/** Whether the call is an assertion of Chai's `should`, a Testing Library query that throws, or a package's helper. */
function isOfLibrary({ node, name, path, receiver }: Call): boolean {
  if (path.includes(".should.")) return true;
  if (/^(assert|expect)(?!TypeOf)[A-Z]/.test(name) && !receiver) return true;
  const statement = node.parent?.kind === "await_expression" ? node.parent.parent : node.parent;
  const standsAlone = statement?.kind === "expression_statement" || statement?.kind === "arrow_function";
  return (
    standsAlone &&
    /^(screen\.|within\(\)\.)?(get|find)(All)?By(Text|Role|TestId|\w+Text|Title|DisplayValue)$/.test(path)
  );
}

/** The argument of the `expect(…)` at the start of a chain. */
function subjectOf(chain: Node, code: Code): Node[] {
  let node: Node | undefined = innerExpression(chain);
  while (node && isMember(node)) node = node.parts[0];
  const subject = node && code.calls.get(node)?.args[0]?.value;
  return subject ? [subject] : [];
}

export function swallows(outer: Node, { node, name }: Assertion, { code, body, isSilent }: SwallowContext): boolean {
  if (outer.kind === "try_statement") {
    const handler = part(outer, "catch_clause");
    return handler !== undefined && contains(outer.parts[0], node) && isSilent(handler);
  }
  const call = code.calls.get(outer);
  const defers = call && (DEFERS.test(call.path) || (call.name === "forEach" && isAsyncFunction(call.args[0]?.value)));
  if (defers && node.start >= call.callee.end) return isAbandoned(outer, body, code);
  if (call && name === "expect" && contains(call.callee, node) && dropsRequestError(call)) return true;
  if (call && expectsAnyError(call, node, code)) return true;
  if (call?.path === "Promise.allSettled") return outer.parent?.parent?.kind === "expression_statement";
  const handler = call?.name === "catch" ? call.args[0]?.value : undefined;
  if (!handler || !contains(call?.callee, node)) return false;
  return isFunction(handler) ? isSilent(handler) : /^(console\.\w+|noop)$/.test(handler.text);
}

/** Whether the call takes the assertion's own failure for the error that it expects. */
function expectsAnyError({ path, callee, args }: Call, assertion: Node, code: Code): boolean {
  const takesAny = (from: number): boolean => args.slice(from).every(({ value }) => value.text === "Error");
  const isMatcher = /^expect\(\)(\.rejects)?\.toThrow(Error)?$/.test(path) && takesAny(0);
  const isAssert = /^assert\.(throws|rejects)$/.test(path) && takesAny(1);
  const watched = isMatcher ? subjectOf(callee, code)[0] : isAssert ? args[0]?.value : undefined;
  // Any other check, such as `assertValid` or `getByText`, may be the very thing that is expected to throw.
  const [name] = assertion.text.match(/^(expect|assert)\b/) ?? [];
  if (!name || isTeams(name, code)) return false;
  const isOfFramework = path.startsWith(name) || FRAMEWORK.test(code.imports.get(name) ?? name);
  return isOfFramework && isFunction(watched) && contains(watched, assertion);
}

/** Whether the test ends before this callback runs. It does unless it counts its assertions or takes a `done`. */
function isAbandoned(call: Node, body: Node, code: Code): boolean {
  const parameters = new Set(descendants(body.parts.at(-2) ?? body).map(({ text }) => text));
  const statement = ancestors(call).find(({ kind }) => !/^(member|call)_expression$/.test(kind));
  if (statement?.kind !== "expression_statement" || countsAssertions(body, code)) return false;
  const takesDone = descendants(statement).some(
    (node) =>
      isName(node) && parameters.has(node.text) && (!isMember(node.parent) || node.parent?.text.endsWith(".end")),
  );
  return !takesDone && endsBody(code, statement, body);
}
