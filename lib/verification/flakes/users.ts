import path from "node:path";
import type { Support } from "@/lib/languages/case-dependencies";
import { typeNameAt } from "@/lib/languages/code/shared-suites";
import { ancestors } from "@/lib/languages/code/tree";
import type { TestSource } from "@/lib/languages/test-source";
import { literalPattern } from "@/lib/toolchains/command-line";
import type { Git } from "@/lib/workspace/git";
import { filesMatching } from "../guard/commit-files";

const PRIVATE = /^(@\S+\s+|\w+\s+)*?(file)?private\b/;

/** The other files that may use these pieces of a file. */
export async function filesUsing(git: Git, commit: string, source: TestSource, pieces: Support[]): Promise<string[]> {
  const { language, root } = source;
  const visible = pieces.filter(
    ({ scope, node, imported }) => (scope === root || language.sharesNames) && !imported && !PRIVATE.test(node.text),
  );
  // A suite's hooks and helpers also serve its extensions and subclasses, which name the suite.
  const namesOf = ({ scope, node, names }: Support): string | string[] =>
    scope === root ? names : (typeNameAt(ancestors(node, root).at(-1) ?? node) ?? []);
  const words = language.sharesNames ? visible.flatMap(namesOf) : [path.posix.parse(source.path).name];
  if (visible.length === 0 || words.length === 0) return [];
  const anyWord = `(${words.map(literalPattern).join("|")})`;
  const pattern = language.sharesNames ? `(^|[^[:alnum:]_])${anyWord}([^[:alnum:]_]|$)` : language.useOf(anyWord);
  return (await filesMatching(git, commit, pattern, language.extensions)).filter((file) => file !== source.path);
}
