import { kindOf, partsOf, type SyntaxNode } from "../code/syntax-node";
import type { FaultRules } from "../faults/rules";
import { surelyCompiled } from "./conditional-compilation";
import { operators } from "./operators";
import { switching } from "./switching";
import { tripwire } from "./tripwire";

const FUNCTIONS = [
  ...["function_declaration", "init_declaration", "computed_property"],
  ...["computed_setter", "didset_clause", "willset_clause"],
];
const DECLARATIVE = /^(attribute|availability_condition|macro_invocation|selector_expression|key_path_expression)$/;
/** A test cannot survive these, so it cannot check them either. */
const ENDS_THE_PROGRAM = /^(fatalError|precondition|preconditionFailure|exit|abort)$/;
/** Only a debugger shows the names that these are given. */
const TAKES_A_LABEL = /^(DispatchQueue|OSLog|OSSignposter)$/;
/** Only translators read the comment that these are given. */
const TRANSLATES = /^(NSLocalizedString|String|AttributedString|LocalizedStringResource|Text)\(/;
/** An ordinary unit test cannot look into what SwiftUI is to show. */
const DESCRIBES_A_VIEW = /^(: *)?some (View|Scene|ToolbarContent)$/;

function isInert(node: SyntaxNode): boolean {
  const kind = kindOf(node);
  if (/^(property|function)_declaration$/.test(kind))
    return partsOf(node).some(
      (part) => /^(type_annotation|opaque_type)$/.test(kindOf(part)) && DESCRIBES_A_VIEW.test(part.text()),
    );
  if (kind === "value_argument")
    return /^comment *:/.test(node.text()) && TRANSLATES.test(node.parent()?.parent()?.parent()?.text() ?? "");
  const callee = kind === "call_expression" ? (partsOf(node)[0]?.text() ?? "") : "";
  return DECLARATIVE.test(kind) || ENDS_THE_PROGRAM.test(callee) || TAKES_A_LABEL.test(callee);
}

export const faults: FaultRules = {
  compiled: true,
  lineComment: "//",
  isFunction: (node) => FUNCTIONS.includes(kindOf(node)),
  closures: ["lambda_literal"],
  blocks: ["statements"],
  call: "call_expression",
  callWrappers: ["try_expression", "await_expression"],
  isInert,
  operators,
  surelyCompiled,
  unchecked: (text) => text,
  tripwire,
  dropCaches: async () => {},
  switching,
};
