import { fingerprint } from "../code/fingerprint";
import { kindOf } from "../code/syntax-node";
import { copyTree, type Span } from "../code/tree";
import { languageOf } from "../index";
import { parseFile } from "../syntax";
import type { Fault } from "./fault";
import { findFaults } from "./find-faults";

/**
 * The functions of a file whose code differs from its earlier text, by the names that their faults carry. "" stands for
 * the code outside functions. Comments, layout and a move within the file are no change, and a function in which no
 * fault is possible is left out.
 */
export function changedFunctions(file: string, before: string, after: string): string[] {
  const oldPrints = new Set(functionsAndClosures(file, before).map(({ print }) => print));
  const all = functionsAndClosures(file, after);
  const oldCode = new Set(findFaults(file, before).map((fault) => codeOf(fault, before)));
  const isChanged = (fault: Fault): boolean => {
    const innermost = fault.function && all.findLast(({ start, end }) => start <= fault.start && fault.end <= end);
    return innermost ? !oldPrints.has(innermost.print) : !oldCode.has(codeOf(fault, after));
  };
  return [...new Set(findFaults(file, after).flatMap((fault) => (isChanged(fault) ? fault.function : [])))];
}

/** The outermost functions, and the closures outside those. Each comes before any that it holds. */
function functionsAndClosures(file: string, text: string): (Span & { print: string })[] {
  const language = languageOf(file);
  const root = parseFile(file, language?.grammar.makeParsable(text) ?? text);
  if (!language || !root) return [];
  const functions = [];
  const pending = [root];
  for (let node = pending.pop(); node; node = pending.pop()) {
    const isFunction = node.isNamed() && language.faults.isFunction(node);
    if (isFunction || (node.isNamed() && language.faults.closures.includes(kindOf(node)))) {
      const copy = copyTree(node, text, language.grammar.kinds).root;
      functions.push({ start: copy.start, end: copy.end, print: fingerprint(copy) });
    }
    if (!isFunction) for (const child of node.children()) pending.push(child);
  }
  return functions;
}

/** The code that a fault replaces, without what a formatter changes. */
function codeOf({ function: name, start, end }: Fault, text: string): string {
  return `${name} ${text.slice(start, end).replace(/[\s"',;]/g, "")}`;
}
