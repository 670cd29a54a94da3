import path from "node:path";
import { namesIn, type Support, supportOf } from "@/lib/languages/case-dependencies";
import { ancestors, contains, descendants, type Node } from "@/lib/languages/code/tree";
import { decodeSource } from "@/lib/languages/faults/encoding";
import { readTestSource, type TestSource } from "@/lib/languages/test-source";
import { withoutCases, withoutNodes } from "@/lib/languages/without-cases";
import { isProjectFile } from "@/lib/toolchains/project-files";
import { replaceFiles } from "@/lib/workspace/changes";
import type { Git } from "@/lib/workspace/git";
import { readTexts } from "../guard/commit-files";
import type { FoundCase } from "./flaky-case";
import { unlistedTests } from "./unlisted-tests";
import { filesUsing } from "./users";

/**
 * The commit's tree without the case, and without the imports and helpers that only it used. A file with no other test
 * goes too, unless other files use it or a project lists it.
 */
export async function removeCase(git: Git, commit: string, { source, testCase }: FoundCase): Promise<string> {
  const unlisted = await unlistedTests(git, commit, source);
  let text = unlisted.length > 0 ? sparing(unlisted, { source, testCase }) : withoutCases(source, new Set([testCase]));
  if (text === null && (await isNeeded(git, commit, source)))
    text = withoutNodes(source.text, [ancestors(testCase.node, source.root).at(-1) ?? testCase.node]);
  const { encode } = decodeSource(await git.bytes(["cat-file", "blob", `${commit}:${source.path}`]));
  const content = text === null ? null : encode(await withoutOrphans(git, commit, source, text, unlisted.length > 0));
  return replaceFiles(git, commit, new Map([[source.path, content]]));
}

/** Cuts the case, and any suite around it that runs no other test. A class that inherits tests keeps its body. */
function sparing(unlisted: Node[], { source, testCase }: FoundCase): string {
  const kept = [...unlisted, ...source.cases.flatMap((other) => (other === testCase ? [] : other.node))];
  const mayGo = (node: Node): boolean => !/body|block/.test(node.kind) && !kept.some((test) => contains(node, test));
  return withoutNodes(source.text, [ancestors(testCase.node, source.root).findLast(mayGo) ?? testCase.node]);
}

async function isNeeded(git: Git, commit: string, source: TestSource): Promise<boolean> {
  const projects = await readTexts(git, commit, (await git.trackedFiles(commit)).filter(isProjectFile));
  const isListed = [...projects.values()].some((project) => project.includes(path.posix.basename(source.path)));
  return isListed || (await filesUsing(git, commit, source, supportOf(source))).length > 0;
}

/** Each cut can leave another piece unused, so the file is read again after it. */
async function withoutOrphans(
  git: Git,
  commit: string,
  before: TestSource,
  text: string,
  keepsMembers: boolean,
): Promise<string> {
  const source = readTestSource(before.path, text) as TestSource;
  const wereUsed = new Set(supportOf(before).flatMap((piece) => (isUsed(before, piece) ? piece.names : [])));
  for (const piece of supportOf(source)) {
    const { names, imported, runsUnasked } = piece;
    // Such an import brings in all the names of a module, and not just its own.
    const opensModule = source.language.sharesNames && imported === names[0];
    if (runsUnasked || opensModule || isUsed(source, piece) || !names.some((name) => wereUsed.has(name))) continue;
    // An inherited test may call any member of its class.
    if (keepsMembers && piece.scope !== source.root) continue;
    if ((await filesUsing(git, commit, source, [piece])).length > 0) continue;
    return withoutOrphans(
      git,
      commit,
      before,
      imported ? withoutImport(source, piece) : withoutNodes(text, [piece.node]),
      keepsMembers,
    );
  }
  return text;
}

function isUsed(source: TestSource, piece: Support): boolean {
  const mentions = [
    ...source.cases.map(({ node }) => namesIn(node)),
    ...supportOf(source).flatMap((other) => (other === piece ? [] : other.uses)),
  ];
  return piece.names.some((name) => mentions.some((words) => words.has(name)));
}

/** Cuts one name out of an import, or its lines if it has no other. The comments above it stay. */
function withoutImport(source: TestSource, { node, names: [name] }: Support): string {
  const { text } = source;
  const leaf = descendants(node).findLast((inner) => inner.text === name && inner.kind.includes("identifier"));
  if (!leaf || supportOf(source).filter((piece) => piece.node === node).length === 1) {
    const rest = text.slice(node.start + node.text.trimEnd().length).replace(/^[^\S\n]*\n/, "");
    return text.slice(0, node.start).replace(/[ \t]*$/, "") + rest;
  }
  const { start, end } = ancestors(leaf, node).findLast((outer) => !outer.text.includes(",")) ?? leaf;
  const [lead, rest] = [text.slice(0, start), text.slice(end)];
  return /,\s*$/.test(lead) ? lead.replace(/,\s*$/, "") + rest : lead + rest.replace(/^\s*,\s*/, "");
}
