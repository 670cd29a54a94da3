import type { SyntaxNode } from "../../code/syntax-node";
import type { Place } from "../edit";

// It goes by the text, so that it serves every language.

const RESULT = /(?:\breturn|\belse|[^=!<>+*/-]=|[?:)])\s*(-?[\w.]+)[ \t]*(?=$|[;:,})]|\bif\b|\belse\b)/gm;
const RETURNED = /\breturn\s+(-?[\w.]+)[ \t]*(?=$|[;}])/gm;
/** Follows a condition whose branch does nothing but assign. */
const ONE_ASSIGNMENT = /^[\s):{]*([\w.]+) *= *(-?[\w.]+)[\s;}]*(?:$|el(?:se|if)\b)/;
const LOOP_HEADER = /^(for|while)\b(?!.*\)\s+\w)/s;

function plain(code: string): string {
  return code.replace(/\s(#|\/\/) .*|\b(self|this)\./g, "");
}

function found(pattern: RegExp, code: string): string[] {
  return Array.from(code.matchAll(pattern), ([, value = ""]) => value);
}

/**
 * Whether the comparison only chooses one of its operands. `x > max ? max : x` does the same with `>=`, so no test could
 * catch that fault.
 */
export function isClamp(token: SyntaxNode, { statement, owner }: Place): boolean {
  const written = statement.text();
  const at = token.range().start.index - statement.range().start.index;
  const before = plain(written.slice(Math.max(0, at - 200), at));
  const [text, after] = [plain(written), plain(written.slice(at + token.text().length))];
  if (LOOP_HEADER.test(before)) return false;
  const left = before.match(/([\w.]+)\s*$/)?.[1];
  const [operand = "", right] = after.match(/^\s*(-?[\w.]+)/) ?? [];

  // An absolute value is the same for 0 either way.
  const areBoth = (values: (string | undefined)[]): boolean =>
    values.includes(left) && (values.includes(right) || (right === "0" && values.includes(`-${left}`)));
  const returnsOne = found(RETURNED, text).some((value) => [left, right, `-${left}`].includes(value));
  return (
    areBoth(found(RESULT, text)) ||
    new RegExp(`\\b${left} *= *${right}\\b`).test(text) ||
    areBoth(after.slice(operand.length).match(ONE_ASSIGNMENT)?.slice(1) ?? []) ||
    (returnsOne && areBoth(found(RETURNED, plain(owner?.text() ?? ""))))
  );
}
