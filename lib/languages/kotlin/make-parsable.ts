// Valid Kotlin that the grammar fails on. The parser is given other text of the same length, with as many lines.

/** The grammar takes a branch such as `in 1..9 ->` for more of the line above, unless a semicolon stands before it. */
const RANGE_BRANCH = /([^\s{,;][ \t]*\r?\n\s*)[ \t](?=!?in [^\n]*->)/g;
/** It ends a statement before a word that begins with an `e`, and so takes `return emptyList()` for two. */
const RETURNED_E = /(\breturn(?:@\w+)? +)e(?!lse\b|rror\()/g;
/** It takes the body of `class A : B by b { … }` for a lambda that is passed to `b`. */
const DELEGATE =
  / by [\w.]+(?:\([^(){}\n]*\))?(?= *\{)(?<!\bva[lr] [\w.<>]+(?:: (?:[^=\n(){}]|\([^()\n]*\))+)? by [^{]+)/g;
/** It knows no call in what is assigned to, as in `button(id).isEnabled = true` or `(view as Label).text = name`. */
const CALL_IN_TARGET = /(?:<\w+>)?\([^(){}"\n]*\)(?=(?:(?:\?|!!)?\.\w+)+ [-+]?=\s| [-+]=\s)/g;
/** It ends a class at a line break before its constructor. */
const CONSTRUCTOR_BELOW =
  /\r?\n(?<=^[ \t]*(?:[@\w][\w.]*(?:\([^()\n]*\))? )*class \w+(?:<[^>\n]*>)?\r?\n)(?:\s*(?:@\w+(?:\([^()\n]*\))?|private|internal|protected)\s)*\s*constructor\(/gm;
/** It does not know the strings in which one `$` is only text. */
const DOLLAR_STRING =
  /\$\$(?<=^[^"\n]{0,200})(?<=(?:[=(,]|->|\breturn|\bto)\s{0,80}..)(?:"""[\s\S]*?"""|"(?:\\.|[^"\\\n])*")/gm;

/** Plain arguments become an index, which keeps their faults. Anything else becomes part of a name. */
function asIndex(brackets: string, at: number, text: string): string {
  const isCall = /\w/.test(text[at - 1] ?? "") && /^\([^=*]+\)$/.test(brackets);
  return isCall ? `[${brackets.slice(1, -1)}]` : "_".repeat(brackets.length);
}

export function makeParsable(text: string): string {
  return text
    .replace(/\bfun(?= interface\b)/g, "   ")
    .replace(RANGE_BRANCH, "$1;")
    .replace(RETURNED_E, "$1_")
    .replace(DELEGATE, (found) => " ".repeat(found.length))
    .replace(CALL_IN_TARGET, asIndex)
    .replace(CONSTRUCTOR_BELOW, (found) => `(${found.slice(0, -1).replace(/\S/g, " ")}`)
    .replace(DOLLAR_STRING, (found) => found.replace(/^(\$\$)("""|")/, "$2$1").replaceAll("$", "_"))
    .replace(/\.\.<(?=[\w( ])/g, ".. ");
}
