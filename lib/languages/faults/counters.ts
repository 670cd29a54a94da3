import { kindOf, partsOf, type SyntaxNode } from "../code/syntax-node";

/** `i++`, `--i` or `i += 2`. */
const COUNTS = /^(?:([\w.$]+)(?:\+\+|--| *[+-]= *\d+)|(?:\+\+|--)([\w.$]+));?$/;
/** `a.push(b)`, or `a[n++] = b`. */
const GROWS = /(?<![\w.$])([\w.$]+)(?:\.(?:push|unshift|splice|add|append|extend|insert)\(|\[[\w.$]+\+\+\] *=[^=])/g;

/** The condition of a `while`, and the statement that moves one of its variables on in every turn. */
export function countersOfWhile(loop: SyntaxNode): SyntaxNode[] | undefined {
  const [condition, body] = [loop.field("condition"), loop.field("body")];
  const names = new Set<string | undefined>(condition?.text().match(/[\w.$]+/g));
  const step = (/block$/.test(kindOf(body)) ? partsOf(body) : [body]).find((statement) => {
    const [, before, after] = statement?.text().match(COUNTS) ?? [];
    return names.has(before ?? after);
  });
  return condition && step ? [condition, step] : undefined;
}

/** Whether the loop may add to a collection that its head names, and so never come to its end. */
export function growsItsCollection(loop: SyntaxNode): boolean {
  const body = loop.field("body")?.text() ?? "";
  const names = new Set(
    loop
      .text()
      .replace(body, "")
      .replaceAll(/\.length\b/g, "")
      .match(/[\w.$]+/g),
  );
  return [...body.matchAll(GROWS)].some(([, name = ""]) => names.has(name));
}
