import { kindOf, partsOf, type SyntaxNode } from "../code/syntax-node";

/** `i++`, `--i` or `i += 2`. */
const COUNTS = /^(?:([\w.$]+)(?:\+\+|--| *[+-]= *\d+)|(?:\+\+|--)([\w.$]+));?$/;
/** `a.push(b)`, or `a[n++] = b`. */
const GROWS = /(?<![\w.$])([\w.$]+)(?:\.(?:push|unshift|add|append|extend|insert)\(|\[[\w.$]+\+\+\] *=[^=])/g;
/** `a`, `a.entries()` or `enumerate(a)`, which see what is added meanwhile. A copy such as `list(a)` does not. */
const LIVE_COLLECTION = /^(?:enumerate\()?([\w.$]+?)(?:\.(?:entries|keys|values)\(\)|\))?$/;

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

/** Whether the loop may add to the collection that it runs through, and so never come to its end. */
export function growsItsCollection(loop: SyntaxNode): boolean {
  const iterated = loop.field("right")?.text();
  const names: (string | undefined)[] = iterated
    ? [iterated.match(LIVE_COLLECTION)?.[1]]
    : (loop
        .field("condition")
        ?.text()
        .replaceAll(/\.length\b/g, "")
        .match(/[\w.$]+/g) ?? []);
  return [...(loop.field("body")?.text() ?? "").matchAll(GROWS)].some(([, name]) => names.includes(name));
}
