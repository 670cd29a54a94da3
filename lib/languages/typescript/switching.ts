import { kindOf, type SyntaxNode } from "../code/syntax-node";
import { countersOfWhile } from "../faults/counters";
import { type Edit, spanOf } from "../faults/edit";
import type { Site } from "../faults/fault";
import type { Form, Switching } from "../faults/rules";
import { SWITCH_PREFIX } from "../faults/switches";

const CHAIN = /^(member|subscript|call|non_null)_expression$/;
/** These need a reference, which a choice between two copies no longer is. */
const NEEDS_A_REFERENCE = /^((augmented_)?assignment|update|unary|new)_expression$/;

/**
 * A function is hoisted, so it can stand at the end of the file, where it moves no line. A session of the runner
 * supplies the probe; see runners/session/probe.cjs.
 */
const IS_ON = `
function coverloopIsOn(id) {
  if (globalThis.coverloopProbe) return globalThis.coverloopProbe(id);
  if (!coverloopIsOn.seen) coverloopIsOn.seen = new Map();
  if (!coverloopIsOn.seen.has(id)) coverloopIsOn.seen.set(id, Boolean(globalThis.process.env["${SWITCH_PREFIX}" + id]));
  return coverloopIsOn.seen.get(id);
}
`;

/** Without a semicolon before it, a bracket at the start of a statement would continue the statement above. */
export function startsStatement(node: SyntaxNode): boolean {
  const { start } = spanOf(node);
  return node.ancestors().some((each) => kindOf(each) === "expression_statement" && spanOf(each).start === start);
}

/** The whole chain of calls and members that starts with the node. A part of it would lose `this`, or the reach of a `?.`. */
function wholeChain(node: SyntaxNode): SyntaxNode {
  const parent = node.parent();
  if (!parent || !CHAIN.test(kindOf(node))) return node;
  const continues = CHAIN.test(kindOf(parent)) && spanOf(parent).start === spanOf(node).start;
  if (continues) return wholeChain(parent);
  return NEEDS_A_REFERENCE.test(kindOf(parent)) && kindOf(node) !== "call_expression" ? parent : node;
}

function siteOf({ node, operator, start, end }: Edit): Site | undefined {
  if (operator === "emptied-block") return { kind: "block", start, end };
  if (/_statement$/.test(kindOf(node))) return { kind: "statement", start, end };
  const isToken = !node.isNamed() || /^(optional_chain|property_identifier)$/.test(kindOf(node));
  const site = wholeChain((isToken && node.parent()) || node);
  return { kind: startsStatement(site) ? "leading expression" : "expression", ...spanOf(site) };
}

function formOf({ kind }: Site): Form {
  if (kind === "block" || kind === "statement")
    return { opening: "{ ", faulty: (id) => [`if (coverloopIsOn(${id})) {`, "} else "], original: ["{", "} }"] };
  const opening = kind === "expression" ? "(" : "void 0, (";
  return { opening, faulty: (id) => [`coverloopIsOn(${id}) ? (`, ") : "], original: ["(", "))"] };
}

function harmlessEdit(kind: string): [string, string] {
  if (kind === "block" || kind === "statement") return ["{ [].length; ", " }"];
  return [kind === "expression" ? "(void 0, " : "void 0, (", ")"];
}

function countersOf(loop: SyntaxNode): SyntaxNode[] | undefined {
  if (kindOf(loop) === "for_in_statement") return [];
  const [condition, increment] = [loop.field("condition"), loop.field("increment")];
  return condition && increment && condition.text() !== ";" ? [condition, increment] : countersOfWhile(loop);
}

export const switching: Switching = {
  siteOf,
  formOf,
  harmlessEdit,
  withSupport: (text) => text + IS_ON,
  compiler: null,
  loops: {
    kinds: ["for_statement", "for_in_statement", "while_statement", "do_statement"],
    iterator: { kind: "method_definition", regex: String.raw`(?s)^next\(.*\bdone\b` },
    countersOf,
  },
};
