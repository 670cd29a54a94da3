import { fingerprint } from "./code/fingerprint";
import { ancestors, contains, type Node } from "./code/tree";
import type { CasePlace } from "./printed-cases";
import { readTestSource } from "./test-source";

/**
 * A text that is equal for two versions of a file of test code, unless its set-up or helpers differ. Its imports and its
 * cases play no part. With `ofCase`, neither does a suite that the case is not in. So adding a test changes nothing.
 */
export function supportPrint(path: string, text: string, ofCase?: Omit<CasePlace, "path">): string {
  const source = readTestSource(path, text.replaceAll("\r\n", "\n"));
  if (!source) return text;
  const { root, cases, grammar } = source;
  const own = cases.find(({ name, suites }) => name === ofCase?.name && suites.join() === ofCase.suites.join())?.node;
  const widened = (node: Node): Node => {
    const statement = node.parent?.kind === "expression_statement" ? node.parent : node;
    return (own && ancestors(node).findLast((outer) => !contains(outer, own))) || statement;
  };
  const imports = source.nodes
    .filter((node) => grammar.importsAt(node).length > 0)
    .map((node) => (node.parent?.parent === root ? node.parent : node));
  const leftOut = [...imports, ...cases.map(({ node }) => widened(node))];
  return fingerprint(root, new Set(leftOut));
}
