// What the cases of a test file rely on: its imports, helpers, variables and hooks. It goes by names alone, so it may
// find more than a case needs.
import { fingerprint } from "./code/fingerprint";
import { isBlock, isChoice, isFunction, isInterpolation, isLoop, isString } from "./code/kinds";
import { memoized } from "./code/memoized";
import { contains, descendants, type Node } from "./code/tree";
import type { TestCase } from "./language";
import type { TestSource } from "./test-source";

const TYPE =
  /^(?:(?:@\S+|[a-z]+)\s+)*?(?:class|struct|enum|actor|protocol|interface|type|object|typealias)\s+(?!(?:func|var|let|class)\b)(\w+)/;
const HOOK_NAME = /^((async)?(setUp|tearDown)\w*|(setup|teardown)_(module|class|method|function)|pytestmark)$/;
const HOOK_MARK = /^(\w+\s+)*override\b|@(\w+:)?(Before|After|Rule|ClassRule|RegisterExtension)|\bautouse\b/;

/** A piece of a test file that lies outside its cases. An import is one piece for each name. */
export interface Support {
  node: Node;
  /** The suite or the file that holds it. */
  scope: Node;
  /** What it declares. */
  names: string[];
  /** The names that it mentions. */
  uses: Set<string>;
  /** Equal for two pieces that differ only in layout. */
  print: string;
  /** For an import: what its name stands for. */
  imported?: string;
  /** Whether it runs for the cases in its scope without being named by them, as a hook does. */
  runsUnasked: boolean;
}

export const supportOf = memoized((source: TestSource): Support[] => {
  const caseNodes = new Set(source.cases.map(({ node }) => node));
  const within = (scope: Node): Support[] =>
    scope.parts.flatMap((node) => {
      if (caseNodes.has(node)) return [];
      const holdsCases = source.cases.some((testCase) => contains(node, testCase.node));
      return holdsCases || node.kind === "import_list" ? within(node) : piecesAt(node, scope, source);
    });
  return within(source.root);
});

function piecesAt(node: Node, scope: Node, source: TestSource): Support[] {
  const { grammar, calls, functions } = source;
  const isControl = isLoop(node) || isChoice(node);
  const heads = isControl
    ? []
    : descendants(node, (inner) => !isFunction(inner) && !isBlock(inner) && !calls.has(inner));
  const imports = heads.flatMap((head) => grammar.importsAt(head));
  if (imports.length > 0)
    return imports.map(([name, imported]) => ({
      ...{ node, scope, imported, names: [name], uses: new Set<string>() },
      print: `${name} = ${imported}`,
      runsUnasked: false,
    }));

  const type = TYPE.exec(node.text)?.[1];
  const variables = heads
    .flatMap((head) => grammar.bindingsAt(head))
    .filter(({ isParameter, isReassignment }) => !isParameter && !isReassignment);
  const declared = [...heads.flatMap((head) => functions.get(head) ?? []), ...variables];
  const names = type ? [type] : declared.map(({ name }) => name);
  const isHook = !type && (names.some((name) => HOOK_NAME.test(name)) || HOOK_MARK.test(node.text));
  return [{ node, scope, names, uses: namesIn(node), print: fingerprint(node), runsUnasked: isHook || !names.length }];
}

export function namesIn(node: Node): Set<string> {
  const isWord = (leaf: Node): boolean =>
    leaf.children.length === 0 &&
    leaf.kind !== "property_identifier" &&
    (!isString(leaf.parent) || isInterpolation(leaf));
  return new Set(descendants(node).flatMap((leaf) => (isWord(leaf) ? leaf.text : [])));
}

/** The pieces that run for the case, those that it names, and all that these name in turn. */
export function supportFor(source: TestSource, testCase: TestCase): Support[] {
  const all = supportOf(source);
  const isAround = ({ scope }: Support): boolean => contains(scope, testCase.node);
  // A suite's hooks also run for the cases in its extensions.
  const suiteMates = source.cases.filter(({ suites }) => suites.join() === testCase.suites.join());
  const isHookOfSuite = ({ scope, names }: Support): boolean =>
    names.length > 0 && suiteMates.some(({ node }) => contains(scope, node));

  const found = new Set(all.filter((piece) => piece.runsUnasked && (isAround(piece) || isHookOfSuite(piece))));
  const follow = (names: Set<string>): void => {
    for (const name of names) {
      const namesakes = all.filter((piece) => piece.names.includes(name));
      for (const piece of namesakes.some(isAround) ? namesakes.filter(isAround) : namesakes) found.add(piece);
    }
  };
  follow(namesIn(testCase.node));
  // A set's loop also visits what is added on the way.
  for (const { uses } of found) follow(uses);
  return [...found];
}

/** Equal for two versions of a case exactly if neither it nor anything that it relies on in its file has changed. */
export function printWithSupport(source: TestSource, testCase: TestCase): string {
  const prints = supportFor(source, testCase).map(({ print }) => print);
  return JSON.stringify([fingerprint(testCase.node), ...prints.sort()]);
}
