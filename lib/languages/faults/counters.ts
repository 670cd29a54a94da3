import { kindOf, partsOf, type SyntaxNode } from "../code/syntax-node";

/** `i++`, `--i` or `i += 2`. */
const COUNTS = /^(?:([\w.$]+)(?:\+\+|--| *[+-]= *\d+)|(?:\+\+|--)([\w.$]+));?$/;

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
