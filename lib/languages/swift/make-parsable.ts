const blank = (text: string): string => " ".repeat(text.length);

/** From the start of a line to a place among a statement's conditions. */
const IN_A_HEAD = String.raw`^[ \t}]*(else |return |\w+: |(let|var) \w+ = )?(if|switch|while) ([^{}\n]|,\r?\n){0,400}`;

/** Valid Swift that the grammar fails on, each with the text that the parser is given in its place. */
const UNPARSABLE: [RegExp, (found: string) => string][] = [
  // Compiler directives become comments, and `skips` reads them from there.
  [/#(?<=^[ \t]*#)(if|elseif|else|endif)\b/gm, (found) => `//${found.slice(2)}`],
  [/`(?<=\b(func|struct|class|enum|actor|extension) +`)[^`\n]+`/g, (found) => "x".repeat(found.length)],
  [/\bnonisolated\(unsafe\)(?= (let|var) )/g, () => "@nonisolated_unsafe"],
  [/\((?<=\b(throws|nonisolated)\()[\w. ]+\)/g, blank],
  [/\bsending (?<!(\.|case )sending )(?=[A-Z_([@]|(some|any|inout) )/g, blank],
  [/\bawait (?<=\btry[?!]? await )/g, blank],
  // After these words, it would take the statement's body for a trailing closure.
  [new RegExp(String.raw`\bawait (?<=${IN_A_HEAD}await )`, "gm"), blank],
  [new RegExp(String.raw`\btry[?!]? (?= *[\w.?]+ \{)(?<=${IN_A_HEAD}try. ?)`, "gm"), blank],
  [/\bisolated (?=deinit\b)/g, blank],
  [/#isolation\b/g, () => "_isolation"],
  [/\(\)(?<=(^[ \t]*|: )\(\))(?= *(\r?\n|\}|\/\/))/gm, () => "xx"],
  [/\(\)(?<=([(,]|[=!]=|\breturn|\b(returning|with|value):) ?\(\))(?= *[),\n])/g, () => "xx"],
  [/\b(prefix|postfix|infix)\((?<=(^|[=(,:]|\breturn)[ \t]*\w+\()/gm, (found) => `_${found.slice(1)}`],
  // It would take the start of such a regular expression for an operator, or an escaped slash for its end.
  [
    /\/(?<=([=(,:[]|\breturn) ?\/)(?=[-^<]|[^\s"/*][^"/\n]*\\\/)(?<=^([^"\n]|"(\\.|[^"\\\n]){0,200}"){0,400})(\\.|[^\\/\n]){1,500}(?<! \*?)\//gm,
    (found) => `/${"x".repeat(found.length - 2)}/`,
  ],
  // It would take the rest of the string for a comment.
  [/"\/\*(?<=[\s([,:]"..)/g, () => '"x*'],
];

export function makeParsable(text: string): string {
  return UNPARSABLE.reduce((rewritten, [pattern, replace]) => rewritten.replace(pattern, replace), text);
}
