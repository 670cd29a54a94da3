import { type Call, type Code, callsAround } from "../code/code";
import { stringContent } from "../code/fingerprint";
import { isFunction, isList, isString } from "../code/kinds";
import { memoized } from "../code/memoized";
import { calledOutsideCases, holdersOf, supertypesIn, typeNameAt } from "../code/shared-suites";
import { ancestors, descendants, type Node, part, partsOf } from "../code/tree";
import type { FrameworkUse, SharedSuites, TestCase } from "../language";
import { annotated, annotationName, modifiersOf } from "./grammar";

const TEST_ANNOTATION = /^(Test|ParameterizedTest|RepeatedTest|TestFactory|TestTemplate|Theory|Property)$/;
/** Libraries and teams name their own annotations for cases in the same way, but these only describe a case. */
const CUSTOM_TEST_ANNOTATION = /^(?!(Before|After|Small|Medium|Large|Flaky|UiThread|Ignore)Test$)\w+Test$/;
const KOTEST_CASE = /^x?(test|it|should|[tT]hen|expect|scenario)$/;

export function cases(code: Code): TestCase[] {
  const called = new Set([...code.calls.values()].map(({ name }) => name));
  const composed = composedAnnotations(code);
  const marksCase = (name: string): boolean =>
    TEST_ANNOTATION.test(name) || CUSTOM_TEST_ANNOTATION.test(name) || composed.has(name);
  const functions = [...code.functions.values()].flatMap(({ name, node }): TestCase[] => {
    const classes = ancestors(node).filter(({ kind }) => kind === "class_declaration");
    const suites = classes.map((outer) => part(outer, "type_identifier")?.text ?? "").reverse();
    const abstractSuite = classes[0] && isAbstract(classes[0]) ? suites.at(-1) : undefined;
    const found = {
      name: name.replaceAll("`", ""),
      suites,
      displayName: displayNameOf(node, code),
      node,
      body: node,
      rows: sourceRows(node, code),
    };
    const modifiers = modifiersOf(node);
    if (modifiers.some((modifier) => marksCase(annotationName(modifier, code)))) {
      const isPrivate = modifiers.some(({ text }) => text === "private");
      return [isPrivate ? { ...found, whyNotRun: "it is private" } : { ...found, abstractSuite }];
    }
    const looksLikeTest = /^(test|`.* )/.test(name) && modifiers.length === 0 && !called.has(name);
    if (!looksLikeTest || classes.length === 0 || part(node, "function_value_parameters")?.parts.length) return [];
    const isJUnit3 = partsOf(classes[0], "delegation_specifier").some(({ text }) => /TestCase\b/.test(text));
    return [isJUnit3 ? { ...found, abstractSuite } : { ...found, whyNotRun: "it has no `@Test`" }];
  });
  return [...functions, ...(isKotest(code) ? [...code.calls.values()].flatMap((call) => kotestCase(call, code)) : [])];
}

function displayNameOf(declaration: Node, code: Code): string | undefined {
  const annotation = modifiersOf(declaration).find((modifier) => annotationName(modifier, code) === "DisplayName");
  const text = annotation && descendants(annotation).find(isString);
  return (
    text &&
    stringContent(text)
      .replace(/\\([$\\])/g, "$1")
      .trim()
  );
}

function isAbstract(type: Node): boolean {
  return [...modifiersOf(type), ...type.children].some(({ text }) => /^(abstract|sealed|interface)$/.test(text));
}

/** The file's own annotations that carry `@Test`, and so stand for it. */
function composedAnnotations(code: Code): Set<string | undefined> {
  const tests = code.nodes.filter((node) => TEST_ANNOTATION.test(annotationName(node, code)));
  return new Set(tests.flatMap((node) => annotated(node) ?? []).map(typeNameAt));
}

/** A class inherits the cases of its supertypes. A Kotest spec may also `include` a factory, or call a function with cases. */
export function sharedSuites(code: Code, cases: TestCase[]): SharedSuites {
  const called = isKotest(code) ? calledOutsideCases(code, cases) : [];
  // The constructor of a supertype is a call too.
  const uses = [...supertypesIn(code), ...called.filter(({ node }) => node.kind !== "constructor_invocation")];
  return { declared: holdersOf(code, cases), uses };
}

/** The values of `@ValueSource` and `@CsvSource`. */
function sourceRows(declaration: Node, code: Code): Node[] {
  return modifiersOf(declaration)
    .filter((modifier) => /^(Value|Csv)Source$/.test(annotationName(modifier, code)))
    .flatMap((source) => descendants(source).filter(({ kind }) => kind === "value_argument"))
    .flatMap((row) => row.parts.find(isList)?.parts ?? [row]);
}

export const isKotest = memoized((code: Code): boolean =>
  [...code.imports.values()].some((name) => name.startsWith("io.kotest.core.spec")),
);

/** The title of a Kotest block: `"title" { }`, `test("title") { }`, or either with `.config(…)`. */
export function kotestTitle(call: Call, code: Code): { title: string; word: string } | undefined {
  if (!isFunction(call.args.at(-1)?.value)) return undefined;
  const head = call.name === "config" ? call.callee.parts[0] : call.callee;
  if (head && isString(head)) return { title: stringContent(head), word: "test" };
  const named = head === call.callee ? call : head && code.calls.get(head);
  const title = named?.args[0]?.value;
  return named && !named.receiver && title && isString(title)
    ? { title: stringContent(title), word: named.name }
    : undefined;
}

function kotestCase(call: Call, code: Code): TestCase[] {
  const block = kotestTitle(call, code);
  const body = call.args.at(-1)?.value;
  if (!block || !body || !KOTEST_CASE.test(block.word)) return [];
  const suites = callsAround(code, call.node).flatMap((outer) => kotestTitle(outer, code)?.title ?? []);
  return [{ name: block.title, suites: suites.reverse(), node: call.node, body, rows: [] }];
}

const FRAMEWORKS: [RegExp, string][] = [
  [/^org\.junit\.jupiter\./, "JUnit 5"],
  [/^org\.junit\.(Test|Before|After|BeforeClass|AfterClass|Ignore|Rule|Assert|runner|\*)(\.|$)/, "JUnit 4"],
  [/^org\.testng\./, "TestNG"],
  [/^io\.kotest\.core\.spec\./, "Kotest"],
];

export function frameworks(code: Code): FrameworkUse[] {
  return code.nodes.flatMap((node) => {
    const name = node.kind === "annotation" ? node.text.match(/[\w.]+/)?.[0] : code.grammar.importsAt(node)[0]?.[1];
    const framework = name && FRAMEWORKS.find(([pattern]) => pattern.test(name))?.[1];
    return framework ? [{ node, framework }] : [];
  });
}
