import picomatch from "picomatch";

/**
 * Matches paths against a team's patterns, much as .gitignore does: a folder stands for all that is in it,
 * a pattern with no slash inside holds at any depth, and one that starts with `!` takes paths out again,
 * even those that a convention takes in.
 */
export function pathMatcher(patterns: string[]): (path: string, byConvention?: boolean) => boolean {
  const typed = patterns.map((pattern) => pattern.trim());
  const included = typed.filter((pattern) => !pattern.startsWith("!")).flatMap(compile);
  const excluded = typed.filter((pattern) => pattern.startsWith("!")).flatMap((pattern) => compile(pattern.slice(1)));
  const isIncluded = anyOf(included);
  const isExcluded = anyOf(excluded);
  return (path, byConvention) => (byConvention || isIncluded(path)) && !isExcluded(path);
}

interface Compiled {
  expression: string;
  /** Text that every match holds. Most paths lack it, and looking for it is far quicker than matching. */
  needs: string;
}

function anyOf(patterns: Compiled[]): (path: string) => boolean {
  if (patterns.length === 0) return () => false;
  const expression = new RegExp(patterns.map((pattern) => pattern.expression).join("|"));
  return (path) => patterns.some(({ needs }) => path.includes(needs)) && expression.test(path);
}

function compile(pattern: string): Compiled[] {
  const open = pattern.replace(/\/(\*\*)?$/, "");
  const glob = open.replace(/^(\.?\/)+/, "");
  if (!glob) return [];
  const anywhere = !open.includes("/") && !pattern.endsWith("/**");
  // Most patterns name a folder, and then brackets or parentheses in it are part of its name.
  const literally = `^${escaped(glob)}(?:/|$)`;
  if (!anywhere && !/[*?{[]/.test(glob)) return [{ expression: literally, needs: glob }];
  const rooted = (anywhere ? `**/${glob}` : glob).replace(/(?<![!?*+@\\])\(([^()|]*)\)/g, "\\($1\\)");
  const { source } = picomatch.makeRe(rooted, { dot: true, fastpaths: false });
  // Ending at a slash too lets a folder stand for its files, at a fraction of the cost of `/**`.
  const expression = source.replace(/\$$/, "(?:/|$$)");
  const ending = /^[\w.*/-]*?([\w.-]*)$/.exec(glob)?.[1] ?? "";
  return [{ expression: `${literally}|${expression}`, needs: ending }];
}

function escaped(text: string): string {
  return text.replace(/[^\w/]/g, "\\$&");
}
