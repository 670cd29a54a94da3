import type { SyntaxNode } from "../../code/syntax-node";
import { type Edit, replacing } from "../edit";

const TOKEN = /\\[pPu]\{[^}]*\}|\\.|\[\^?(?:\\.|[^\]\\])*\]|\(\?<?[=!]|\(\?|(?:[*+?]|\{\d+(?:,\d*)?\})[?+]?|./gs;

function wrongToken(token: string): string | undefined {
  if (/^([$^]$|[*+?]|\{\d)/.test(token)) return "";
  if (/^\\[dswp]/.test(token)) return `\\${token.charAt(1).toUpperCase()}${token.slice(2)}`;
  if (/^\\[DSWP]/.test(token)) return `\\${token.charAt(1).toLowerCase()}${token.slice(2)}`;
  if (/^\[.+\]$/s.test(token)) return token.startsWith("[^") ? `[${token.slice(2)}` : `[^${token.slice(1)}`;
  if (/^\(\?<?[=!]$/.test(token)) return token.slice(0, -1) + (token.endsWith("=") ? "!" : "=");
  return undefined;
}

/**
 * Drops each anchor and each quantifier, and negates each class of characters and each lookaround. `delimiters` finds
 * the literal's opening, pattern and closing as its three groups.
 */
export function changePattern(literal: SyntaxNode, delimiters: RegExp, written = literal.text()): Edit[] {
  const [, opening, pattern = "", closing] = written.match(delimiters) ?? [];
  const patterns = [...pattern.matchAll(TOKEN)].flatMap(({ 0: token, index }) => {
    const wrong = wrongToken(token);
    return wrong === undefined ? [] : [pattern.slice(0, index) + wrong + pattern.slice(index + token.length)];
  });
  return replacing(literal, "regular-expression", ...patterns.filter(Boolean).map((each) => opening + each + closing));
}
