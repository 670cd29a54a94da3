import { kindOf, type SyntaxNode } from "../code/syntax-node";
import { outdateCaches } from "../faults/caches";
import type { FaultRules } from "../faults/rules";
import { dropBytecode } from "./bytecode";
import { operators } from "./operators";
import { switching } from "./switching";
import { tripwire } from "./tripwire";

const DECLARATIVE = /^(type|type_alias_statement|decorator|assert_statement|\w*import\w*_statement|ERROR)$/;
const NEVER_RUN_BY_TESTS = /^(__name__ == .__main__.|(\w+\.)?TYPE_CHECKING)$/;
const DESCRIBES_THE_MODULE =
  /^(__\w+__\b|\w+: *(\w+\.)?TypeAlias\b|\w+ *= *(\w+\.)?(TypeVar|ParamSpec|NewType|Literal|Union|Optional|Callable)[([])/;

function isInert(node: SyntaxNode): boolean {
  const kind = kindOf(node);
  if (kind === "if_statement") return NEVER_RUN_BY_TESTS.test(node.field("condition")?.text() ?? "");
  // `f"{a + 1=}"` prints its own text, which a switch would change.
  if (kind === "interpolation") return node.children().some((child) => kindOf(child) === "=");
  return kind === "assignment" ? DESCRIBES_THE_MODULE.test(node.text()) : DECLARATIVE.test(kind);
}

export const faults: FaultRules = {
  compiled: false,
  lineComment: "#",
  isFunction: (node) => kindOf(node) === "function_definition",
  closures: ["lambda"],
  blocks: ["block"],
  call: "call",
  callWrappers: ["expression_statement", "await"],
  isInert,
  operators,
  surelyCompiled: (all) => all,
  // The first two lines may name an interpreter and an encoding.
  unchecked: (text) => text.replace(/^(#.*\n){0,2}/, "$&# type: ignore\n"),
  tripwire,
  async dropCaches(file) {
    await Promise.all([dropBytecode(file), outdateCaches(file)]);
  },
  switching,
};
