import path from "node:path";
import { withScratchFolder } from "@/lib/platform/scratch";
import { sha256 } from "@/lib/platform/secrets";
import { PatchDoesNotApply, requireRoom } from "./errors";
import type { Git } from "./git";

export interface FileChange {
  path: string;
  /** A rename is a deletion and an addition. */
  status: "added" | "modified" | "deleted";
  /** Git's mode of the file as it ends up, or as it was if deleted: 120000 is a symlink, 160000 a submodule. */
  mode: string;
}

export async function changedFiles(git: Git, from: string, to: string): Promise<FileChange[]> {
  const fields = await git.list(["diff-tree", "-r", "-z", "--no-renames", from, to]);
  const changes: FileChange[] = [];
  for (let index = 0; index < fields.length; index += 2) {
    const [oldMode = "", newMode = "", , , letter] = (fields[index] ?? "").slice(1).split(" ");
    const status = letter === "A" ? "added" : letter === "D" ? "deleted" : "modified";
    changes.push({ path: fields[index + 1] ?? "", status, mode: status === "deleted" ? oldMode : newMode });
  }
  return changes;
}

/** The change as people read it. */
export async function readableDiff(git: Git, from: string, to: string): Promise<string> {
  return (await git.bytes(["diff-tree", "-p", "--no-renames", from, to])).toString();
}

/** The change as `applyPatch` reads it. */
export function binaryPatch(git: Git, from: string, to: string, paths: string[] = []): Promise<Buffer> {
  return git.bytes(["diff-tree", "-p", "--binary", "--no-renames", from, to, "--", ...paths]);
}

/** The tree that results from editing a commit or tree in an index of its own. */
function editTree(git: Git, start: string, edit: (env: Record<string, string>) => Promise<unknown>): Promise<string> {
  return withScratchFolder(async (folder) => {
    const env = { GIT_INDEX_FILE: path.join(folder, "index") };
    await git.run(["read-tree", start], { env });
    await edit(env);
    return git.run(["write-tree"], { env });
  });
}

export function applyPatch(git: Git, commit: string, patch: Uint8Array): Promise<string> {
  return editTree(git, commit, async (env) => {
    const args = ["apply", "--cached", "--allow-empty", "--whitespace=nowarn"];
    const { exitCode, stderr } = await git.attempt(args, { env, input: patch });
    if (exitCode === 0) return;
    await requireRoom(git.cwd);
    const message = `git apply failed: ${stderr}`;
    throw exitCode === 1 ? new PatchDoesNotApply(message) : new Error(message);
  });
}

/** The tree with these files' contents replaced. Their modes stay. Null removes a file. */
export function replaceFiles(git: Git, tree: string, contents: Map<string, string | Buffer | null>): Promise<string> {
  return editTree(git, tree, async (env) => {
    for (const [file, input] of contents) {
      if (input === null) {
        // The mode 0 removes a file, whatever the id.
        await git.run(["update-index", "-z", "--index-info"], { env, input: `0 ${tree}\t${file}\0` });
        continue;
      }
      const mode = await git.run(["ls-tree", "--format=%(objectmode)", tree, "--", file]);
      const blob = await git.run(["hash-object", "-w", "--stdin"], { input });
      await git.run(["update-index", "--cacheinfo", mode, blob, file], { env });
    }
  });
}

/** Names the content of some files at a commit. */
export async function contentId(git: Git, commit: string, paths: string[]): Promise<string> {
  return sha256(paths.length > 0 ? await git.bytes(["ls-tree", "-z", commit, "--", ...paths]) : "");
}

/** The tree of the two commits merged, or null if they conflict or share no history. */
export async function mergedTree(git: Git, base: string, head: string): Promise<string | null> {
  const { exitCode, stdout, stderr } = await git.attempt(["merge-tree", "--write-tree", "--no-messages", base, head]);
  if (exitCode > 1 && !stderr.includes("unrelated histories")) throw new Error(`git merge-tree failed: ${stderr}`);
  return exitCode === 0 ? stdout.toString().trim() : null;
}

export interface NewCommit {
  tree: string;
  parents: string[];
  message: string;
  /** With a date, a job that runs twice makes the very same commit. */
  date?: Date;
  /** Coverloop, unless it is given. */
  author?: { name: string; email: string };
}

export const COMMITTER = { name: "Coverloop", email: "coverloop@localhost" };

export function createCommit(
  git: Git,
  { tree, parents, message, date = new Date(), author = COMMITTER }: NewCommit,
): Promise<string> {
  const identity = { NAME: author.name, EMAIL: author.email, DATE: date.toISOString() };
  const variables = ["AUTHOR", "COMMITTER"].flatMap((role) =>
    Object.entries(identity).map(([field, value]) => [`GIT_${role}_${field}`, value]),
  );
  const args = ["commit-tree", "--no-gpg-sign", tree, ...parents.flatMap((parent) => ["-p", parent])];
  return git.run(args, { input: `${message}\n`, env: Object.fromEntries(variables) });
}

/** The head as it would stand merged onto the base, or null if they conflict. */
export async function mergedCommit(git: Git, base: string, head: string, date?: Date): Promise<string | null> {
  if (await git.isAncestor(base, head)) return head;
  const tree = await mergedTree(git, base, head);
  return tree && createCommit(git, { tree, parents: [head, base], message: "Update from the base branch", date });
}

/** The tree of `onto` with the change from `start` to `head`, as a rebase would leave it, or null if they conflict. */
export async function carriedTree(git: Git, start: string, head: string, onto: string): Promise<string | null> {
  // Before git 2.40, merge-tree cannot be told its merge base.
  const onStart = (commit: string): Promise<string> =>
    createCommit(git, { tree: `${commit}^{tree}`, parents: [start], message: "Carry a change" });
  return mergedTree(git, await onStart(onto), await onStart(head));
}
