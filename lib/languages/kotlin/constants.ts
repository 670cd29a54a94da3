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

/**
 * The names of the constant and of those in its file that are made from it. Undefined if an annotation there needs one of
 * them, which then has to stay a constant.
 */
export function withDerivedConstants(constant: SyntaxNode): string[] | undefined {
  const names = new Set([nameOf(constant)]);
  for (const name of names) {
    const uses =
      constant
        .ancestors()
        .at(-1)
        ?.findAll({ rule: { regex: `^${name}$` } }) ?? [];
    const users = uses.flatMap((use) => use.ancestors());
    if (users.some(isAnnotation)) return undefined;
    for (const derived of users.filter(isConstant)) names.add(nameOf(derived));
  }
  return [...names];
}

/** Like a constant, a getter gives its value even before the code around it has been initialised. */
export function withGetters(text: string, constants: string[]): string {
  const names = new Set(constants);
  return text.replace(/\bconst ((?:\w+ )?val (\w+)[^=\n]*)=/g, (found, declaration, name) =>
    names.has(name) ? `${declaration} get() =` : found,
  );
}
