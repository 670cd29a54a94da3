import { argument, type Call, type Code, fullPath, isOwn } from "../code/code";
import { isBlock, isFunction, isMember, isString } from "../code/kinds";
import { mistakeAt } from "../code/mistakes";
import { endsBody } from "../code/reachability";
import { ancestors, contains, type Node, part, partsOf } from "../code/tree";
import type { Assertion, SwallowContext } from "../language";

/** These calls only name a value. The call that is chained to them checks it. */
const SUBJECT = /^(assertThat|assertWithMessage|expectThat|assertAbout|that)$/;
/** A team's own chain starts with a name such as `cartAssertThat`. */
const FLUENT = /(^|\.)(\w*[aA]ssertThat\w*|expectThat|assertWithMessage\(\)\.that)\(\)\./;
/** These links of a chain only prepare the check that should follow them. */
const PREPARES =
  /\.(`as`|describedAs|named|withFailMessage|extracting|usingRecursiveComparison|ignoring\w+|has(Message|Cause)That|is(Not)?Within)$/;
const FLUENT_LIBRARY = /^(com\.google\.common\.truth|org\.assertj|assertk|strikt)\./;
const CHECK = /^(assert([A-Z]\w*)?|should([A-Z]\w*)?|must[A-Z]\w*|expect(Throws|NoEvents)|await(Complete|Error))$/;
const MOCK_CHECK =
  /^((coV|v)erify(Order|Sequence|All|Count|Blocking|Suspend|No(More)?Interactions|ZeroInteractions)?|confirmVerified)$/;
/**
 * Checks at the end of a chain, from Spring's MockMvc and WebTestClient, Reactor's StepVerifier and Android's lint
 * tests.
 */
const CHAINED_CHECK = /\(\)\.(andExpect(All)?|expect([A-Z]\w*)?|verify(Complete|Error\w*))$/;
/** These calls only group the assertions in their block. */
const GROUP = /^(assertAll|assertSoftly)$/;
const EXPECTS_ANY_FAILURE =
  /^(assertFails|shouldThrowAny|(assertFailsWith|assertThrows|shouldThrow)(<Throwable>|\(Throwable::class(\.java)?\)))\s*\{/;
/** Any other name may be the app's own, such as `assertOpen`, whose failure is what the case is about. */
const OF_A_FRAMEWORK =
  /^(assert(Not)?(Equals|Null|Same)|assert(True|False|Contains|ContentEquals)|should(Not)?Be|is(Not)?EqualTo)$/;
/** These calls start work that the test does not wait for. */
const DETACHES = /^(thread|(GlobalScope|CoroutineScope\(\))\.(launch|async))$/;

export function assertionAt(node: Node, code: Code): Assertion | undefined {
  const call = code.calls.get(node);
  const path = call?.path ?? (isMember(node) ? code.grammar.pathOf(node) : "");
  if (FLUENT.test(path)) return fluentAssertion(node, path, code);
  if (!call) return undefined;
  const mistake = isBlock(node.parent) ? mistakenStatement(call, code) : undefined;
  if (mistake) return mistake;
  const name = fullPath(code, call.path).replace(/^.*\./, "");
  const values = call.args.filter(({ label }) => label !== "message").map(({ value }) => value);
  const found = { node, name, operands: values };

  if (node.kind === "constructor_invocation")
    return name === "Test" && argument(call, "expected", "expectedExceptions") ? { ...found, operands: [] } : undefined;
  if (SUBJECT.test(name)) return values.length > 1 && !isMember(node.parent) ? found : undefined;
  if (name === "fail" && (isOwn(call) || /Assert|^kotlin\.test$/.test(call.receiver)))
    return { ...found, alwaysFails: true };
  if (/^(check|require)(NotNull)?$/.test(call.path)) return { ...found, operands: values.slice(0, 1) };
  const checksMock = MOCK_CHECK.test(name) && (isOwn(call) || /mock|order/i.test(call.receiver));
  if (checksMock && allowsAnyCount(call)) return { ...found, alwaysHolds: true };
  const checksScreenshot = /(^|\.)captureRoboImage$|^paparazzi\.snapshot$/.test(call.path);
  if (
    checksMock ||
    checksScreenshot ||
    CHAINED_CHECK.test(call.path) ||
    /^onView\(\).*\.check$|^(thrown|exception\w*|expected\w*)\.expect$/.test(call.path)
  )
    return { ...found, operands: [] };
  // These are Kluent's matchers, and kotlin.test's `expect(5) { … }`.
  if (name.startsWith("`should ") || (call.path === "expect" && values.length > 1)) return found;
  if (!CHECK.test(name) || GROUP.test(name) || isAppMethod(call, code)) return undefined;
  if (/^assert(True|False|Null|NotNull)?$/.test(name) && (isOwn(call) || call.receiver === "kotlin.test"))
    return { ...found, operands: values.filter((value) => !isString(value)).slice(0, 1) };
  const receiver =
    isOwn(call) || /^[\w.]*(Assert|Assertions|kotlin\.test)$/.test(call.receiver) ? [] : call.callee.parts.slice(0, 1);
  return { ...found, operands: [...receiver, ...values] };
}

/** Tells a method of the app, such as `policy.shouldRetry()`, from a matcher, such as `value.shouldBeNull()`. */
function isAppMethod({ name }: Call, code: Code): boolean {
  const isMatcher = /^should($|Be|Not|Have|Contain|Equal|Throw|Match|Start|End|Exist)/.test(name);
  return /^(should|must)/.test(name) && !isMatcher && !code.imports.has(name);
}

/** The last link of a chain stands for all of it. AssertJ's may be written as a property: `assertThat(isOpen).isTrue`. */
function fluentAssertion(node: Node, path: string, code: Code): Assertion | undefined {
  const goesOn = node.parent?.parts[0] === node && /^(navigation|call)_expression$/.test(node.parent.kind);
  if (goesOn) return undefined;
  if (PREPARES.test(path)) return isBlock(node.parent) ? mistakeAt(node, "noMatcher") : undefined;
  const call = code.calls.get(node);
  const previous = (call?.callee ?? node).parts[0];
  const subject = previous && code.calls.get(previous);
  const operands = subject && SUBJECT.test(subject.name) ? [...subject.args, ...(call?.args ?? [])] : [];
  return { node, name: path.replace(/^.*\./, ""), operands: operands.map(({ value }) => value) };
}

function mistakenStatement({ node, path, name, args }: Call, code: Code): Assertion | undefined {
  const original = fullPath(code, path);
  const takesOneValue = args.length === 1 && !isFunction(args[0]?.value);
  const isUnfinished =
    (takesOneValue && SUBJECT.test(name) && FLUENT_LIBRARY.test(original)) ||
    (takesOneValue && name === "verify" && original.startsWith("org.mockito.")) ||
    /\(\)\.expect(Status|Header|Cookie)$/.test(path);
  if (isUnfinished) return mistakeAt(node, "noMatcher");
  const isUnverified = /^StepVerifier\.(create|withVirtualTime)\(\)/.test(path) && !path.includes(".verify");
  return isUnverified ? mistakeAt(node, "notRun") : undefined;
}

/** Whether a mock's check passes for any number of calls, as `verify(atLeast = 0)` does. */
function allowsAnyCount(call: Call): boolean {
  const least = argument(call, "atLeast")?.text === "0" && !argument(call, "atMost");
  return least || call.args.some(({ value }) => /^(Mockito\.)?atLeast\(0\)$/.test(value.text));
}

export function swallows(outer: Node, assertion: Assertion, { code, body, isSilent }: SwallowContext): boolean {
  if (outer.kind === "try_expression" && contains(part(outer, "statements"), assertion.node)) {
    // Catching `Exception` does not catch a failed assertion, but it hides an earlier error that skips the assertion.
    const broad = assertion.alwaysFails
      ? /^(Throwable|Error|Assertion\w*Error)$/
      : /^(Throwable|Error|Assertion\w*Error|Exception)$/;
    const handlers = partsOf(outer, "catch_block").filter((handler) =>
      broad.test(part(handler, "user_type")?.text ?? ""),
    );
    return handlers.some(isSilent);
  }
  if (takesForExpected(code.calls.get(outer), assertion)) return true;
  if (DETACHES.test(code.calls.get(outer)?.path ?? "")) return isBlock(outer.parent) && endsBody(code, outer, body);
  if (code.calls.get(outer)?.name !== "runCatching") return false;
  const chain = ancestors(outer, ancestors(outer).find(isBlock));
  const isDropped = chain.every((link) => /^(navigation|call)_expression$|^function_body$/.test(link.kind));
  const statement = chain.findLast(({ kind }) => kind === "call_expression") ?? outer;
  const handling = code.text.slice(outer.end, statement.end);
  return isDropped && !/throw|fail\(|assert|should/i.test(handling);
}

/** Whether the call takes the assertion's own failure for the error that it expects. */
function takesForExpected(call: Call | undefined, { node, name }: Assertion): boolean {
  const block = call?.args.at(-1)?.value;
  if (!call || !block || !OF_A_FRAMEWORK.test(name) || !contains(block, node)) return false;
  const opening = call.node.text.slice(0, block.start - call.node.start + 1);
  return EXPECTS_ANY_FAILURE.exec(opening)?.[0] === opening;
}
