import { ancestors, contains, type Node } from "./code/tree";
import type { TestCase } from "./language";
import type { TestSource } from "./test-source";

/** The file's text without these cases, and without any suite that they leave empty. Null if no case is left. */
export function withoutCases({ text, cases }: TestSource, unwanted: Set<TestCase>): string | null {
  const kept = cases.filter((testCase) => !unwanted.has(testCase));
  if (kept.length === 0) return null;
  const holdsNoKeptCase = (node: Node): boolean => !kept.some((testCase) => contains(node, testCase.node));
  const cuts = cases
    .filter((testCase) => unwanted.has(testCase))
    .map(({ node }) => ancestors(node).findLast(holdsNoKeptCase) ?? node);
  return withoutNodes(text, cuts);
}

export function withoutNodes(text: string, cuts: Node[]): string {
  let rest = text;
  for (const { start, end } of [...new Set(cuts)].sort((a, b) => b.start - a.start)) {
    const [before, after] = [withoutLeadIn(rest.slice(0, start)), rest.slice(end)];
    // A formatter allows no blank line at the start of a block.
    rest = before + (/[{:]$/.test(before) ? after.replace(/^(\r?\n)+(?=\r?\n)/, "") : after);
  }
  return rest;
}

/** Drops the comments directly above a case, and the blank lines above those. */
function withoutLeadIn(text: string): string {
  const lines = text.split("\n");
  if (lines.at(-1)?.trim() === "") lines.pop();
  while (/^\s*(\/\/|# |\/\*.*\*\/\s*$)/.test(lines.at(-1) ?? "")) lines.pop();
  return lines.join("\n").trimEnd();
}
