/** A value for each `{name}`. A list repeats the word that holds the placeholder, once for each entry. */
export type Placeholders = Record<string, string | string[]>;

// A shell word: quoted parts and unquoted characters, up to white space or an operator.
export const WORD = /(?:'[^']*'|"(?:\\.|[^"\\])*"|\\.|[^\s;&|()<>`'"\\])+/gs;
const PART = /'[^']*'|"(?:\\.|[^"\\])*"|(?:\\.|[^'"\\])+/gs;
const PLACEHOLDER = /(?<!\$)\{(\w+)\}/g;

export function shellQuote(text: string): string {
  return /^[\w@%+=:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

/** Values stay data, also where the command's author put quotes around the placeholder. */
function fillWord(word: string, values: Record<string, string>): string {
  return word.replace(PART, (part) => {
    const quote = part.match(/^['"]/)?.[0] ?? "";
    return part.replace(PLACEHOLDER, (placeholder, name: string) => {
      const value = Object.hasOwn(values, name) ? values[name] : undefined;
      return value === undefined ? placeholder : `${quote}${shellQuote(value)}${quote}`;
    });
  });
}

/**
 * `--filter={suites}` with two suites becomes `--filter=A --filter=B`, and with none it vanishes.
 * But `-only-testing:Target/{suites}` with none names the whole target.
 */
export function fillPlaceholders(command: string, placeholders: Placeholders): string {
  return command.replace(WORD, (whole) => {
    const word = placeholders.suites?.length === 0 ? whole.replace(/^(.*-only-testing:.+)\/\{suites\}/, "$1") : whole;
    const used = Object.entries(placeholders).filter(([name]) => word.includes(`{${name}}`));
    const combinations = used.reduce<Record<string, string>[]>(
      (partial, [name, value]) =>
        partial.flatMap((values) => [value].flat().map((entry) => ({ ...values, [name]: entry }))),
      [{}],
    );
    return combinations.map((values) => fillWord(word, values)).join(" ");
  });
}

/** The command, for a shell that is to stay at the repository's root. An empty folder is that root. */
export function inFolder(folder: string, command: string): string {
  if (!folder) return command;
  const enter = `cd ${shellQuote(folder.startsWith("-") ? `./${folder}` : folder)}`;
  // After a failed `cd`, what follows one of these would still run. A comment would swallow the bracket.
  return /[;\n#]|\|\||(?<![&>])&(?!&)/.test(command) ? `(${enter} || exit\n${command}\n)` : `(${enter} && ${command})`;
}
