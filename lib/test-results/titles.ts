/** Where a runner fills a row's values into a title. An escape counts too, since the title is known only as written. */
const PLACEHOLDER = /%[sdifjoOpc#$%]|\$\{[^}]*\}|\$[A-Za-z_#][\w.]*|«.*»|\\(?:u\{\w+\}|u\w{4}|x\w\w|.)/;

interface Pattern<Value> {
  /** The text around its placeholders. */
  pieces: string[];
  value: Value;
}

/** XML turns a line break in an attribute into a space, and runners differ in what they trim. */
function tidy(title: string): string {
  return title.replace(/\s{2,}|[^\S ]/g, " ").trim();
}

/** Finds what a title belongs to, also where the title in the source has placeholders. */
export class TitleIndex<Value> {
  private readonly exact = new Map<string, Value[]>();
  /** By the whole words before their first placeholder. */
  private readonly patterns = new Map<string, Pattern<Value>[]>();

  add(spellings: string[], value: Value): void {
    for (const title of new Set(spellings.map(tidy))) {
      append(this.exact, title, value);
      const pieces = title.split(PLACEHOLDER);
      const [first = ""] = pieces;
      if (pieces.length > 1) append(this.patterns, first.slice(0, first.lastIndexOf(" ") + 1), { pieces, value });
    }
  }

  /** `known` is how much of the title the source spells out: all of it, unless it is a row. */
  find(reported: string): { value: Value; isRow: boolean; known: number }[] {
    if (this.exact.size === 0) return [];
    const title = tidy(reported);
    const found = (this.exact.get(title) ?? []).map((value) => ({ value, isRow: false, known: title.length }));
    let end = 0;
    do {
      for (const { pieces, value } of this.patterns.get(title.slice(0, end)) ?? [])
        if (fits(title, pieces)) found.push({ value, isRow: true, known: pieces.join("").length });
      end = title.indexOf(" ", end) + 1;
    } while (end > 0);
    return found;
  }
}

export function append<Key, Value>(lists: Map<Key, Value[]>, key: Key, value: Value): void {
  const list = lists.get(key);
  if (list) list.push(value);
  else lists.set(key, [value]);
}

/** A regular expression could take very long on a made-up title. */
function fits(title: string, pieces: string[]): boolean {
  const [first = "", last = ""] = [pieces[0], pieces.at(-1)];
  if (!title.startsWith(first) || !title.endsWith(last)) return false;
  let position = first.length;
  for (const piece of pieces.slice(1, -1)) {
    const at = title.indexOf(piece, position);
    if (at < 0) return false;
    position = at + piece.length;
  }
  return position <= title.length - last.length;
}
