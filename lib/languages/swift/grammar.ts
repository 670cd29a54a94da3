import type { Grammar } from "../code/code";
import { suffixCallAt, suffixPathOf } from "../code/suffix-calls";
import { after, type Node, part, partsOf } from "../code/tree";
import { kinds } from "./kinds";
import { makeParsable } from "./make-parsable";

/** An initialiser may return nil, but that of a type with such a name hardly ever does. */
const COLLABORATOR = /^[A-Z]\w*(ViewModel|Repository|DataSource|Service|UseCase|Interactor|Presenter)$/;

export const grammar: Grammar = {
  kinds,
  makeParsable,
  pathOf: suffixPathOf,
  callAt: suffixCallAt,
  functionNameAt: (node) => (node.kind === "function_declaration" ? after(node, "func")?.text : undefined),
  importsAt: (node) => {
    const name = node.kind === "import_declaration" && part(node, "identifier")?.text;
    return name ? [[name, name]] : [];
  },
  bindingsAt(node) {
    switch (node.kind) {
      case "property_declaration":
        return partsOf(node, "pattern").map(({ text }) => ({ name: text, value: after(node, "=") }));
      case "assignment":
        return [
          { name: node.parts[0]?.text.replace(/^self\??\./, "") ?? "", value: after(node, "="), isReassignment: true },
        ];
      case "prefix_expression":
        return node.text.startsWith("&") ? [{ name: node.text.slice(1) }] : [];
      case "parameter":
      case "lambda_parameter":
        return [
          { name: partsOf(node, "simple_identifier").at(-1)?.text ?? "", value: defaultOf(node), isParameter: true },
        ];
      default:
        return [];
    }
  },
  methodsMayChange: (declaration) => part(declaration, "value_binding_pattern")?.text === "var",
  alwaysMakesObject: (callee) => COLLABORATOR.test(callee),
  identityOperator: "===",
  alwaysFalseNames: [],
};

function defaultOf(parameter: Node): Node | undefined {
  const siblings = parameter.parent?.children ?? [];
  const index = siblings.indexOf(parameter);
  return siblings[index + 1]?.text === "=" ? siblings[index + 2] : undefined;
}

export function modifiersOf(declaration: Node): Node[] {
  return [...(part(declaration, "modifiers")?.parts ?? []), ...partsOf(declaration, "attribute")];
}

export function attributeName(node: Node): string | undefined {
  return node.kind === "attribute" ? part(node, "user_type")?.text.replace(/^Testing\./, "") : undefined;
}
