import { kindOf } from "../code/syntax-node";
import { type Edit, spanOf } from "../faults/edit";
import type { Site } from "../faults/fault";
import { blockSite, harmlessEdit, initialValueAround, isLiteral } from "../faults/operators/compiled";
import type { Form, Switching } from "../faults/rules";
import { SWITCH_PREFIX } from "../faults/switches";

const HAS_GETENV = /^(@\w+ )*import (Foundation|UIKit|AppKit|Cocoa|SwiftUI|XCTest)$/m;
const HOLDS_ENTRIES = /^(array_literal|dictionary_literal|tuple_expression|value_argument)$/;
const COMPILE_ERROR = /([^/\n]+\.swift):(\d+):\d+: error: /g;

/**
 * The test is written in place, because declaring a helper would make Swift recompile every file that uses this one.
 */
function isOn(id: number): string {
  return `getenv("${SWITCH_PREFIX}${id}") != nil`;
}

/**
 * Each fault gets its own copy of its function's whole body. A whole body keeps its declarations, guards and implicit
 * return. It also avoids relying on the grammar, which gets the precedence of operators wrong.
 */
function siteOf({ node }: Edit): Site | undefined {
  const body = [node, ...node.ancestors()].findLast((each) => kindOf(each) === "statements");
  if (body) return blockSite(body);
  const value = initialValueAround(node);
  // A table would otherwise be copied whole for each of its entries.
  const standsAlone = value?.id() === node.id() || HOLDS_ENTRIES.test(kindOf(node.parent()));
  if (value && !(standsAlone && isLiteral(node))) return { kind: "initial value", ...spanOf(value) };
  return kindOf(node).endsWith("_literal") ? { kind: "expression", ...spanOf(node) } : undefined;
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
