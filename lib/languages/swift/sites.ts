// Which code is copied for a fault. Less makes a quicker build, and more is surer to compile.
import { kindOf, neighboursOf, partsOf, type SyntaxNode } from "../code/syntax-node";
import { type Edit, spanOf } from "../faults/edit";
import type { Site } from "../faults/fault";
import { blockSite, defaultValueAround, initialValueAround, isLiteral } from "../faults/operators/compiled";
import { isPartOfStatement } from "./operators/statements";

const TABLE = /^(array|dictionary)_literal$/;
const HOLDS_ENTRIES = /^(array_literal|dictionary_literal|tuple_expression|value_argument)$/;
const HAS_BRANCHES = /^((if|guard|do|for|while|repeat_while)_statement|catch_block|function_body)$/;
const TABLE_SAMPLE = 48;
const SHORT_VALUE = 500;
const SHORT_BLOCK = 1000;
/** The parser is given `#if`, `#else` and `#endif` as these comments. */
const DIRECTIVE = /^\s*\/\/(f|lse|lseif|ndif)\b/m;
const SELF_CONTAINED = /^((if|switch|do|for|while|repeat_while)_statement|assignment)$/;
const LOOP = /^(for|while|repeat_while)_statement$/;

function isLong(node: SyntaxNode): boolean {
  const { start, end } = spanOf(node);
  return end - start > SHORT_BLOCK;
}

/** A switch in a loop is asked in every turn. Only in a long loop does that cost less than its copies would. */
function isShortLoop(node: SyntaxNode): boolean {
  return LOOP.test(kindOf(node)) && !isLong(node);
}

/** A case has no braces, so its statements may hold half of an `#if`. */
function isWholeBranch(block: SyntaxNode): boolean {
  const holder = block.parent();
  return kindOf(holder) === "switch_entry" ? !DIRECTIVE.test(block.text()) : HAS_BRANCHES.test(kindOf(holder));
}

/** Whether the statement can go into a branch of its own. A declaration, a `guard` and a `defer` need the block that they are in. */
function standsAlone(statement: SyntaxNode): boolean {
  return (
    SELF_CONTAINED.test(kindOf(statement)) &&
    partsOf(statement.parent()).length > 1 &&
    kindOf(neighboursOf(statement)[0]) !== "statement_label" &&
    !isPartOfStatement(statement)
  );
}

/** The first parts of a table stand for all, since reading the whole for each fault would take quadratic time. */
function firstPartsOf(table: SyntaxNode): SyntaxNode[] {
  const children = Array.from({ length: TABLE_SAMPLE }, (_, at) => table.child(at) ?? []).flat();
  return children.filter((child) => child.isNamed() && !kindOf(child).endsWith("comment"));
}

function tablesAround(node: SyntaxNode): SyntaxNode[] {
  return node.ancestors().filter((outer) => TABLE.test(kindOf(outer)));
}

/** Whether the node is a literal in a table of such literals, which lies in no other. */
function isInPlainTable(node: SyntaxNode): boolean {
  const [table, outer] = tablesAround(node);
  return (
    !!table && !outer && table.id() === node.parent()?.id() && firstPartsOf(table).every(isLiteral) && !isMixed(table)
  );
}

/** In a table of `Any`, a few dozen switches are more than the type checker can solve. */
function isMixed(table: SyntaxNode): boolean {
  const values = firstPartsOf(table).filter((_, at) => kindOf(table) === "array_literal" || at % 2 === 1);
  const literals = values.map(kindOf).filter((kind) => kind.endsWith("_literal"));
  return new Set(literals.map((kind) => kind.replace("real", "integer"))).size > 1;
}

/** The innermost branch around a fault, so that a long function is not copied whole for each of its faults. */
function branchAround(node: SyntaxNode): Site | undefined {
  const inward = [node, ...node.ancestors()].reverse();
  const loop = inward.findIndex(isShortLoop);
  const blocks = inward.slice(0, loop < 0 ? undefined : loop).filter((each) => kindOf(each) === "statements");
  const block = blocks.findLast(isWholeBranch) ?? inward.find((each) => kindOf(each) === "statements");
  if (!block) return undefined;
  const statement = inward[inward.indexOf(block) + 1];
  if (isLong(block) && isInPlainTable(node)) return { kind: "expression", ...spanOf(node) };
  if (isLong(block) && statement && standsAlone(statement)) return { kind: "block", ...spanOf(statement) };
  // The parser leaves a `fallthrough` out of its case's statements.
  const fallthrough = block.nextAll().find((each) => each.text() === "fallthrough");
  return fallthrough && kindOf(block.parent()) === "switch_entry"
    ? { kind: "block", ...spanOf(block, fallthrough) }
    : blockSite(block);
}

/**
 * Most faults get their own copy of a whole block, which keeps its declarations, guards and implicit return. That also avoids
 * relying on the grammar, which gets the precedence of operators wrong.
 */
export function siteOf({ node }: Edit): Site | undefined {
  const isCaseLabel = isLiteral(node) && kindOf(node.parent()?.parent()) === "switch_pattern";
  if (isCaseLabel && !node.ancestors().some(isShortLoop)) return { kind: "expression", ...spanOf(node) };
  const branch = branchAround(node);
  if (branch) return branch;
  const value = initialValueAround(node);
  if (!value) return siteOfDefault(node);
  const mixed = [node, ...tablesAround(node)].findLast((each) => TABLE.test(kindOf(each)) && isMixed(each));
  if (mixed) return { kind: "initial value", ...spanOf(mixed) };
  // A table would otherwise be copied whole for each of its entries.
  const entry = [node, ...node.ancestors()].find(
    (each) => each.id() === value.id() || HOLDS_ENTRIES.test(kindOf(each.parent())),
  );
  if (entry?.id() === node.id() && isLiteral(node)) return { kind: "expression", ...spanOf(node) };
  // Apart from the others, an entry can get another type, as the second of `[[0.5], [1]]` does.
  return { kind: "initial value", ...spanOf(entry && value.text().length > SHORT_VALUE ? entry : value) };
}

function siteOfDefault(node: SyntaxNode): Site | undefined {
  const value = defaultValueAround(node);
  return value && { kind: "expression", ...spanOf(value) };
}
