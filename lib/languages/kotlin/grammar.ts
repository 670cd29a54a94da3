import { type Code, fullPath, type Grammar } from "../code/code";
import { suffixCallAt, suffixPathOf } from "../code/suffix-calls";
import { after, type Node, part } from "../code/tree";
import { kinds } from "./kinds";
import { makeParsable } from "./make-parsable";

export const grammar: Grammar = {
  kinds,
  makeParsable,
  pathOf: suffixPathOf,
  callAt(node) {
    // `null` is no named node, so it is among the children only.
    const [left, callee, right] = node.children;
    if (node.kind !== "infix_expression") return suffixCallAt(node);
    return left && callee && right && { callee, args: [{ value: left }, { value: right }] };
  },
  functionNameAt: (node) => (node.kind === "function_declaration" ? part(node, "simple_identifier")?.text : undefined),
  importsAt(node) {
    const name = node.kind === "import_header" && part(node, "identifier")?.text;
    if (!name) return [];
    if (part(node, "wildcard_import")) return [[`${name}.*`, `${name}.*`]];
    return [[part(node, "import_alias")?.parts[0]?.text ?? name.replace(/^.*\./, ""), name]];
  },
  bindingsAt(node) {
    const name = node.parts[0]?.text ?? "";
    switch (node.kind) {
      case "variable_declaration":
        return [{ name, value: after(node.parent, "=") }];
      case "assignment":
        return [{ name: name.replace(/^this\./, ""), value: after(node, "="), isReassignment: true }];
      case "prefix_expression":
      case "postfix_expression":
        return /^(\+\+|--)|(\+\+|--)$/.test(node.text) ? [{ name }] : [];
      case "parameter":
        return [{ name, isParameter: true }];
      default:
        return [];
    }
  },
  methodsMayChange: () => false,
  alwaysMakesObject: (callee) => /^[A-Z][a-z]\w*$/.test(callee),
  identityOperator: null,
  alwaysFalseNames: [],
};

/** An annotation's name as it was imported, or empty for any other node. */
export function annotationPath(node: Node, code: Code): string {
  if (node.kind !== "annotation" && node.kind !== "file_annotation") return "";
  return fullPath(code, suffixPathOf(part(part(node, "constructor_invocation") ?? node, "user_type")));
}

export function annotationName(node: Node, code: Code): string {
  return annotationPath(node, code).replace(/^.*\./, "");
}

export function modifiersOf(declaration: Node): Node[] {
  return part(declaration, "modifiers")?.parts ?? [];
}

/**
 * The declaration that an annotation belongs to. The grammar parses some annotations before a class as a separate
 * expression.
 */
export function annotated(annotation: Node): Node | undefined {
  let holder = annotation.parent;
  if (holder?.kind === "modifiers") return holder.parent;
  while (holder?.parent?.kind === "prefix_expression") holder = holder.parent;
  const siblings = holder?.parent?.parts ?? [];
  return holder && siblings[siblings.indexOf(holder) + 1];
}
