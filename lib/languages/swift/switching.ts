import type { Site } from "../faults/fault";
import { harmlessEdit } from "../faults/operators/compiled";
import type { Form, Switching } from "../faults/rules";
import { SWITCH_PREFIX } from "../faults/switches";
import { siteOf } from "./sites";

const HAS_GETENV = /^(@\w+ )*import (Foundation|UIKit|AppKit|Cocoa|SwiftUI|XCTest)$/m;
const COMPILE_ERROR = /([^/\n]+\.swift):(\d+):\d+: error: /g;

/**
 * The test is written in place, because declaring a helper would make Swift recompile every file that uses this one.
 */
function isOn(id: number): string {
  return `getenv("${SWITCH_PREFIX}${id}") != nil`;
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
