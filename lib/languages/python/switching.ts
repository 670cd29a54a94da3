import { kindOf, partsOf, type SyntaxNode } from "../code/syntax-node";
import { countersOfWhile } from "../faults/counters";
import { type Edit, spanOf } from "../faults/edit";
import type { Site } from "../faults/fault";
import type { Form, Switching } from "../faults/rules";
import { SWITCH_PREFIX } from "../faults/switches";

/** A session of the runner supplies the probe; see runners/python/coverloop_forks.py. */
const IS_ON = `_coverloop_is_on = getattr(__import__("builtins"), "coverloop_probe", None) or (lambda id, env=dict(__import__("os").environ): "${SWITCH_PREFIX}%d" % id in env)\n`;
/** Comments, the docstring and imports from `__future__` must come before any other code. */
const PREAMBLE =
  /^(?:[ \t]*(?:#.*)?\r?\n|[ru]?(?:"""[\s\S]*?"""|'''[\s\S]*?'''|".*"|'.*').*\r?\n|from __future__ import (?:\([^)]*\))?.*\r?\n)*/;
const COMPREHENSIONS = ["list_comprehension", "set_comprehension", "dictionary_comprehension", "generator_expression"];

/** An `if` can take the place of a statement only if that has its line to itself. */
function hasOwnLine(statement: SyntaxNode): boolean {
  const block = statement.parent();
  const header = block?.prevAll().find((node) => kindOf(node) === ":");
  const sharesWithHeader = header?.range().end.line === partsOf(block)[0]?.range().start.line;
  return !sharesWithHeader && ![statement.prev(), statement.next()].some((node) => kindOf(node) === ";");
}

function siteOf({ node, start, end }: Edit): Site | undefined {
  // A pattern can hold no expression.
  if (node.ancestors().some((outer) => kindOf(outer) === "case_pattern")) return undefined;
  if (kindOf(node) === "block") {
    const first = partsOf(node).find((statement) => spanOf(statement).start === start);
    return first && hasOwnLine(first) ? { kind: "block", start, end } : undefined;
  }
  const isToken = !node.isNamed() || (kindOf(node) === "identifier" && kindOf(node.prev()) === ".");
  const site = (isToken && node.parent()) || node;
  const statement = kindOf(site) === "augmented_assignment" ? site.parent() : site;
  if (!statement || !/_statement$/.test(kindOf(statement))) return { kind: "expression", ...spanOf(site) };
  return hasOwnLine(statement) ? { kind: "statement", ...spanOf(statement) } : undefined;
}

function formOf({ kind }: Site, indent: string): Form {
  if (kind === "expression")
    return { opening: "(", faulty: (id) => ["(", `) if _coverloop_is_on(${id}) else `], original: ["(", "))"] };
  // The only fault of a block is to return at once, so the original can follow without being indented.
  if (kind === "block")
    return { opening: "", faulty: (id) => [`if _coverloop_is_on(${id}): `, `\n${indent}`], original: ["", ""] };
  return { opening: "", faulty: (id) => [`if _coverloop_is_on(${id}): `, `\n${indent}el`], original: ["se: ", ""] };
}

function harmlessEdit(kind: string, indent: string): [string, string] {
  if (kind === "expression") return ["((", ") if True else None)"];
  return [kind === "block" ? `pass\n${indent}` : "pass; ", ""];
}

export const switching: Switching = {
  siteOf,
  formOf,
  harmlessEdit,
  withSupport: (text) => text.replace(PREAMBLE, (preamble) => preamble + IS_ON),
  compiler: null,
  loops: {
    kinds: ["while_statement", "for_statement", ...COMPREHENSIONS],
    iterator: { kind: "function_definition", regex: String.raw`^def __next__\(` },
    countersOf: (loop) => (kindOf(loop) === "while_statement" ? countersOfWhile(loop) : []),
  },
};
