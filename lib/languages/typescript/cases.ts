import { type Call, type Code, callsAround } from "../code/code";
import { fingerprint, stringContent } from "../code/fingerprint";
import { innerExpression, isFunction, isList, isString } from "../code/kinds";
import { memoized } from "../code/memoized";
import { calledOutsideCases, holdersOf } from "../code/shared-suites";
import { ancestors, type Node, part } from "../code/tree";
import { bindingsOf } from "../code/values";
import type { FrameworkUse, SharedSuites, TestCase } from "../language";
import { rootOf } from "./aliases";
import { PACKAGE_TEST_FILE, TEST_FILE } from "./conventions";
import { isCustomRunner, wrappersIn } from "./custom-runners";
import { moduleAt, option } from "./grammar";

const RUNNERS: Record<string, string> = {
  vitest: "Vitest",
  "@jest/globals": "Jest",
  "node:test": "node:test",
  "bun:test": "Bun",
  mocha: "Mocha",
  ava: "AVA",
};
const RUNNER_WORD = /^[xf]?(it|test|describe|suite|context|specify)$/;
const MODIFIER =
  /^(skip|ignore|only|todo|fails|failing|concurrent|sequential|serial|shuffle|(each|for|skipIf|runIf|extend|prop)(\(\))?)$/;

/** A runner's function with its modifiers, such as `it.skip.each()`, under whatever name the file has given to `it`. */
export interface RunnerWord {
  word: string;
  modifiers: string[];
}

export function runnerWordAt(expression: Node, code: Code, steps = 3): RunnerWord | undefined {
  const [head = "", ...rest] = code.grammar
    .pathOf(expression)
    .replace(/^Deno\.(?=test)/, "")
    .split(".");
  if (!rest.every((name) => MODIFIER.test(name) || RUNNER_WORD.test(name))) return undefined;
  const [binding] = bindingsOf(code, rootOf(expression));
  const imported = code.imports.get(head);
  const isRunners = Object.keys(RUNNERS).some((runner) => imported === runner || imported?.startsWith(`${runner}.`));
  if (!isRunners && !RUNNER_WORD.test(head) && (!binding || !imported) && isCustomRunner(head, code))
    return {
      word: rest.findLast((name) => RUNNER_WORD.test(name)) ?? "test",
      modifiers: rest.filter((name) => MODIFIER.test(name)),
    };
  if (binding) {
    // `const it = test.extend(…)` comes from the runner, but `const test = new Exam()` does not.
    const values = binding.value?.kind === "ternary_expression" ? binding.value.parts.slice(1) : [binding.value];
    const origin = values.map((value) => value && steps > 0 && runnerWordAt(value, code, steps - 1)).find(Boolean);
    return origin ? { word: origin.word, modifiers: rest } : undefined;
  }
  const names = [isRunners ? (imported?.split(".")[1] ?? "test") : head, ...rest];
  const word = names.findLast((name) => RUNNER_WORD.test(name));
  const isAppsOwn = head === "fit" && imported !== undefined && !isRunners;
  // Mocha's users often name a shared suite `test`.
  const isFilesOwn =
    code.functionsByName.get(head)?.[0]?.node.kind === "function_declaration" && !isCustomRunner(head, code);
  return word && RUNNER_WORD.test(names[0] ?? "") && !isAppsOwn && !isFilesOwn
    ? { word, modifiers: rest.filter((name) => MODIFIER.test(name)) }
    : undefined;
}

/** A call that declares a case or a group. */
export interface Declaration extends RunnerWord {
  call: Call;
  title: string;
  isGroup: boolean;
  body?: Node;
}

export function declarationAt(call: Call, code: Code): Declaration | undefined {
  const [first] = call.args;
  if (!first || /^(each|for|skipIf|runIf|extend|prop)$/.test(call.name)) return undefined;
  const runner = runnerWordAt(call.callee, code) ?? subtestAt(call, code);
  if (!runner) return undefined;
  const values = call.args.map(({ value }) => value);
  const body =
    values.find(isFunction) ??
    values.slice(1).find(({ kind }) => /^(identifier|call_expression|member_expression)$/.test(kind)) ??
    definedBody(first.value, code);
  const title = titleOf(option(code, first.value, "name")?.value ?? first.value);
  return { ...runner, call, title, body, isGroup: /describe|suite|context/.test(runner.word) };
}

/** The `fn` of `Deno.test({ name, fn })`. */
function definedBody(definition: Node, code: Code): Node | undefined {
  const property = option(code, definition, "fn");
  return property && (isFunction(property.node) ? property.node : property.value);
}

function titleOf(node: Node): string {
  if (isFunction(node)) return node.kind === "function_expression" ? (part(node, "identifier")?.text ?? "") : "";
  return isString(node) ? stringContent(node) : fingerprint(node);
}

/** Reads a subtest: node:test's `t.test(…)` or Deno's `t.step(…)`. */
function subtestAt(call: Call, code: Code): RunnerWord | undefined {
  const last = call.args.at(-1)?.value;
  const isSubtest =
    /^(test|step)$/.test(call.name) &&
    last &&
    (isFunction(last) || definedBody(last, code)) &&
    isContext(call.receiver, call.node, code);
  return isSubtest ? { word: "test", modifiers: [] } : undefined;
}

/**
 * The context parameter of each test around the node. It is the first parameter, unless a table's row takes that place.
 */
export function contextsAround(node: Node, code: Code): Node[] {
  return ancestors(node).flatMap((outer) => {
    const call = isFunction(outer) && callTaking(outer, code);
    if (!call || call.name === "each()") return [];
    if (!/^(beforeEach|before|test|step)$/.test(call.name) && !runnerWordAt(call.callee, code)) return [];
    const parameters = part(outer, "formal_parameters") ?? outer.parts[0];
    const parameter =
      parameters?.kind === "formal_parameters" ? parameters.parts[call.name === "for()" ? 1 : 0] : parameters;
    return parameter ? [parameter.kind.endsWith("_parameter") ? (parameter.parts[0] ?? parameter) : parameter] : [];
  });
}

/** The call that receives the function, either directly or as the `fn` of an object. */
function callTaking(callback: Node, code: Code): Call | undefined {
  const holder = ancestors(callback).find(({ kind }) => kind !== "pair");
  const list = holder?.kind === "object" && definedBody(holder, code) === callback ? holder.parent : callback.parent;
  return list?.parent && code.calls.get(list.parent);
}

export function isContext(name: string, node: Node, code: Code): boolean {
  return contextsAround(node, code).some(({ text }) => text === name);
}

export const declarations = memoized((code: Code): Declaration[] =>
  [...code.calls.values()].flatMap((call) => declarationAt(call, code) ?? []),
);

export function cases(code: Code): TestCase[] {
  const all = new Map(declarations(code).map((declaration) => [declaration.call, declaration]));
  const around = (node: Node): Declaration[] => callsAround(code, node).flatMap((call) => all.get(call) ?? []);
  // A test that has subtests counts as their group, so that adding a subtest does not change an existing case.
  const parents = new Set([...all.keys()].flatMap(({ node }) => around(node)));
  const isFound =
    TEST_FILE.test(code.path) ||
    PACKAGE_TEST_FILE.test(code.path) ||
    (/(^|\/)test\/|[-_]test\.\w+$/.test(code.path) && !usesVitestOrJest(code));

  return [...all.values()].flatMap((declaration): TestCase[] => {
    const { call, title, body, isGroup } = declaration;
    if (isGroup || !body || parents.has(declaration)) return [];
    // It is the wrapper's calls that count as cases.
    if (ancestors(call.node).some((outer) => wrappersIn(code).has(outer))) return [];
    const table = tableOf(call, code);
    // Cases that are declared inside a function run in whichever file calls that function.
    const isShared = ancestors(call.node).some((outer) => code.functions.has(outer));
    return [
      {
        name: title,
        suites: around(call.node)
          .map((group) => group.title)
          .reverse(),
        node: call.node,
        body,
        rows: table && isList(table) ? table.parts : [],
        whyNotRun: isFound || isShared ? undefined : "its file is not named `*.test.*` or `*.spec.*`",
      },
    ];
  });
}

/** Vitest's in-source tests. */
export function inlineTests({ nodes }: Code): string[] {
  return nodes
    .filter(({ kind, parts }) => kind === "if_statement" && /^\(\s*import\.meta\.vitest\b/.test(parts[0]?.text ?? ""))
    .map((block) => fingerprint(block));
}

export function sharedSuites(code: Code, cases: TestCase[]): SharedSuites {
  return { declared: holdersOf(code, cases), uses: calledOutsideCases(code, cases) };
}

export function tableOf(call: Call, code: Code): Node | undefined {
  const table = /^(each|for)\(\)$/.test(call.name) ? code.calls.get(call.callee)?.args[0]?.value : undefined;
  return table && innerExpression(table);
}

function usesVitestOrJest(code: Code): boolean {
  return frameworks(code).some(({ framework }) => framework === "Vitest" || framework === "Jest");
}

export function frameworks(code: Code): FrameworkUse[] {
  const globals: Record<string, string> = { jest: "Jest", vi: "Vitest" };
  return code.nodes.flatMap((node) => {
    const receiver = code.calls.get(node)?.receiver ?? "";
    const isGlobal = Object.hasOwn(globals, receiver) && !code.imports.has(receiver) && !code.bindings.has(receiver);
    const module = /^import type\b/.test(node.text) ? "" : (moduleAt(node) ?? "");
    const framework = isGlobal ? globals[receiver] : Object.hasOwn(RUNNERS, module) && RUNNERS[module];
    return framework ? [{ node, framework }] : [];
  });
}
