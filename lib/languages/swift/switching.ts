import { kindOf, type SyntaxNode } from "../code/syntax-node";
import { type Edit, spanOf } from "../faults/edit";
import type { Site } from "../faults/fault";
import {
  blockSite,
  defaultValueAround,
  harmlessEdit,
  initialValueAround,
  isLiteral,
} from "../faults/operators/compiled";
import type { Form, Switching } from "../faults/rules";
import { SWITCH_PREFIX } from "../faults/switches";

const HAS_GETENV = /^(@\w+ )*import (Foundation|UIKit|AppKit|Cocoa|SwiftUI|XCTest)$/m;
const HOLDS_ENTRIES = /^(array_literal|dictionary_literal|tuple_expression|value_argument)$/;
const HAS_BRANCHES = /^(switch_entry|if_statement|do_statement|catch_block|function_body)$/;
const SHORT_VALUE = 500;
/** The parser is given an `#endif` as this comment, and leaves a `fallthrough` out of its case's statements. */
const CROSSES_BRANCHES = /^\s*\/\/ndif\b|\bfallthrough\b/m;
const LOOP = /^(for|while|repeat_while)_statement$/;
const COMPILE_ERROR = /([^/\n]+\.swift):(\d+):\d+: error: /g;

/**
 * The test is written in place, because declaring a helper would make Swift recompile every file that uses this one.
 */
function isOn(id: number): string {
  return `getenv("${SWITCH_PREFIX}${id}") != nil`;
}

/**
 * The innermost branch around a fault, so that a long function is not copied whole for each of its faults. A loop is, since
 * a switch in it would be asked in every turn. So is a body whose branches cannot be told apart.
 */
function blockAround(node: SyntaxNode): SyntaxNode | undefined {
  const inward = [node, ...node.ancestors()].reverse();
  const body = inward.find((each) => kindOf(each) === "statements");
  if (!body || CROSSES_BRANCHES.test(body.parent()?.text() ?? "")) return body;
  const loop = inward.findIndex((each) => LOOP.test(kindOf(each)));
  const outsideLoops = loop < 0 ? inward : inward.slice(0, loop);
  return (
    outsideLoops.findLast((each) => kindOf(each) === "statements" && HAS_BRANCHES.test(kindOf(each.parent()))) ?? body
  );
}

/**
 * Each fault gets its own copy of a whole block, which keeps its declarations, guards and implicit return. That also avoids
 * relying on the grammar, which gets the precedence of operators wrong.
 */
function siteOf({ node }: Edit): Site | undefined {
  const isCaseLabel = isLiteral(node) && kindOf(node.parent()?.parent()) === "switch_pattern";
  const block =
    isCaseLabel && !node.ancestors().some((each) => LOOP.test(kindOf(each))) ? undefined : blockAround(node);
  if (block) return blockSite(block);
  if (isCaseLabel) return { kind: "expression", ...spanOf(node) };
  const value = initialValueAround(node);
  if (!value) return siteOfDefault(node);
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

function formOf({ kind }: Site): Form {
  if (kind === "block")
    return { opening: " ", faulty: (id) => [`if ${isOn(id)} {\n`, "\n} else "], original: ["{\n", "\n}"] };
  if (kind === "expression") return { opening: "(", faulty: (id) => [`${isOn(id)} ? `, " : "], original: ["", ")"] };
  // As one expression, the copies would be more than the type checker can solve.
  return { opening: "{\n", faulty: (id) => [`if ${isOn(id)} { return `, " }\n"], original: ["return ", "\n}()"] };
}

export const switching: Switching = {
  siteOf,
  formOf,
  harmlessEdit,
  // Only `getenv` is imported, so that no other name in the file changes its meaning.
  withSupport: (text) => (HAS_GETENV.test(text) ? text : `${text}\nimport func Foundation.getenv\n`),
  compiler: {
    behindSwitch: (id, statement) => `if ${isOn(id)} { ${statement} };`,
    errorsIn: (output) =>
      [...output.matchAll(COMPILE_ERROR)].map(([, file = "", line]) => ({ file, line: Number(line) })),
  },
  loops: null,
};
