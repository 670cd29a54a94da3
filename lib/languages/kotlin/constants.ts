// A `const val` cannot hold a switch, so in a switched source it becomes a property with a getter.
import { kindOf, partsOf, type SyntaxNode } from "../code/syntax-node";

export function textOfPart(node: SyntaxNode, kind: string): string {
  return (
    partsOf(node)
      .find((part) => kindOf(part) === kind)
      ?.text() ?? ""
  );
}

export function isConstant(node: SyntaxNode): boolean {
  return /\bconst\b/.test(textOfPart(node, "modifiers"));
}

function nameOf(constant: SyntaxNode): string {
  return textOfPart(constant, "variable_declaration").match(/\w+/)?.[0] ?? "";
}

/** The grammar parses some annotations before a class as an expression. */
function isAnnotation(node: SyntaxNode): boolean {
  return /^(annotation|prefix_expression)$/.test(kindOf(node)) && node.text().startsWith("@");
}

function partsThatMakeEntries(body: SyntaxNode): SyntaxNode[] {
  if (kindOf(body) !== "enum_class_body" || !/\bconst\b/.test(textOfPart(body, "companion_object"))) return [];
  const parts = [...body.prevAll(), ...partsOf(body)];
  return parts.filter((part) => !/^(companion_object|function_declaration|getter)$/.test(kindOf(part)));
}

/** Where a file's names are used in places that need a constant. */
interface Uses {
  source: string;
  /** Those in an annotation, and those that an enum's entries may need, which are made before its companion. */
  early: Set<string>;
  /** For each name, the constants that are made from it. */
  inConstants: Map<string, string[]>;
}

let lastUses: Uses | undefined;

function usesIn(root: SyntaxNode, source: string): Uses {
  const namesIn = (node: SyntaxNode): string[] => node.text().match(/\w+/g) ?? [];
  const kinds = ["annotation", "prefix_expression", "property_declaration", "enum_class_body"];
  const nodes = root.findAll({ rule: { any: kinds.map((kind) => ({ kind })) } });
  const inConstants = new Map<string, string[]>();
  for (const constant of nodes.filter(isConstant))
    for (const name of namesIn(partsOf(constant).at(-1) ?? constant))
      inConstants
        .set(name, inConstants.get(name) ?? [])
        .get(name)
        ?.push(nameOf(constant));
  const early = [...nodes.filter(isAnnotation), ...nodes.flatMap(partsThatMakeEntries)];
  return { source, early: new Set(early.flatMap(namesIn)), inConstants };
}

/** The names of the constant and of those in its file that are made from it. Undefined if it has to stay a constant. */
export function withDerivedConstants(constant: SyntaxNode, source: string): string[] | undefined {
  if (lastUses?.source !== source) lastUses = usesIn(constant.ancestors().at(-1) ?? constant, source);
  const names = new Set([nameOf(constant)]);
  for (const name of names) {
    if (lastUses.early.has(name)) return undefined;
    for (const derived of lastUses.inConstants.get(name) ?? []) names.add(derived);
  }
  return [...names];
}

/** Unlike a plain `val`, a getter also gives its value to the properties that are declared before it. */
export function withGetters(text: string, constants: string[]): string {
  const names = new Set(constants);
  return text.replace(/\bconst ((?:\w+ )?val (\w+)[^=\n]*)=/g, (found, declaration, name) =>
    names.has(name) ? `${declaration} get() =` : found,
  );
}
