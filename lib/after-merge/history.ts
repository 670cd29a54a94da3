// Reads the default branch's history as the steps that it took.
import { languageOf } from "@/lib/languages";
import { type PrintedFile, printCases } from "@/lib/languages/printed-cases";
import type { Git } from "@/lib/workspace/git";
import { textsOf } from "@/lib/workspace/texts";

/** A file in a known language. A rename is a deletion and an addition. */
export interface ChangedFile {
  path: string;
  oldId?: string;
  newId?: string;
}

export interface Commit {
  id: string;
  parents: string[];
  author: string;
  email: string;
  committedAt: Date;
  message: string;
  files: ChangedFile[];
}

export interface Step {
  /** Its files are all that the step changed on the branch. */
  commit: Commit;
  /** The other commits that it brought, newest first and without merges. */
  brought: Commit[];
  /** The branch did not get here by a commit on top of the last, so `commit` need not be the cause of anything. */
  isLeap: boolean;
}

const STEPS_AT_ONCE = 200;
/** A force-push can replace the whole history. */
const MAX_BROUGHT_BY_LEAP = 1000;

/** The commits on the branch's own line that `from` does not hold, oldest first, each with its first parent. */
async function lineBetween(git: Git, from: string | null, to: string): Promise<{ id: string; parent?: string }[]> {
  const range = from ? [to, `^${from}`] : [to];
  const lines = (await git.run(["rev-list", "--first-parent", "--parents", "--reverse", ...range, "--"])).split("\n");
  return lines.filter(Boolean).map((line) => {
    const [id = "", parent] = line.split(" ");
    return { id, parent };
  });
}

/** False after a force-push, and after someone has pushed a branch into which they had merged `from`. */
export async function isOnLineOf(git: Git, from: string, to: string): Promise<boolean> {
  return from === to || (await lineBetween(git, from, to))[0]?.parent === from;
}

/** A merge is one step, however many commits it brings. Without `from`, the steps begin with the first commit. */
export async function* stepsBetween(git: Git, from: string | null, to: string): AsyncGenerator<Step> {
  const line = await lineBetween(git, from, to);
  for (let start = 0; start < line.length; start += STEPS_AT_ONCE) {
    const part = line.slice(start, start + STEPS_AT_ONCE);
    const [before, last = to] = [part[0]?.parent, part.at(-1)?.id];
    const all = await readCommits(git, before ? [last, `^${before}`] : [last]);
    const onLine = new Set(part.map(({ id }) => id));
    const wanted = all.filter(({ id, parents }) => onLine.has(id) || parents.length < 2);
    await readFiles(git, wanted);

    const unclaimed = new Map(all.map((commit) => [commit.id, commit]));
    for (const { id } of part) {
      const [commit, ...brought] = claim(unclaimed, id);
      if (commit) yield { commit, brought: brought.filter(({ parents }) => parents.length < 2), isLeap: false };
    }
  }
}

/** Takes the commit and all its ancestors out of the map. */
function claim(unclaimed: Map<string, Commit>, id: string): Commit[] {
  const claimed: Commit[] = [];
  const pending = [id];
  for (const next of pending) {
    const commit = unclaimed.get(next);
    if (!commit) continue;
    unclaimed.delete(next);
    claimed.push(commit);
    pending.push(...commit.parents);
  }
  return claimed;
}

/** One step between two commits, however they are related. */
export async function leap(git: Git, from: string, to: string): Promise<Step> {
  const commit = { ...((await readCommit(git, to)) as Commit), parents: [from] };
  const brought = await readCommits(git, ["--no-merges", `--max-count=${MAX_BROUGHT_BY_LEAP}`, to, `^${from}`]);
  await readFiles(git, [commit]);
  await readFiles(git, brought);
  return { commit, brought, isLeap: true };
}

/** Without its files. Undefined if the mirror has no such commit. */
export async function readCommit(git: Git, id: string): Promise<Commit | undefined> {
  const known = await git.commitOf(id);
  return known ? (await readCommits(git, ["--max-count=1", known]))[0] : undefined;
}

async function readCommits(git: Git, revisions: string[]): Promise<Commit[]> {
  const format = ["%H", "%P", "%an", "%ae", "%ct", "%B"];
  const options = ["--no-commit-header", "--topo-order", "--encoding=UTF-8", `--format=${format.join("%x00")}%x00`];
  const fields = await git.list(["rev-list", ...options, ...revisions, "--"]);
  return Array.from({ length: fields.length / format.length }, (_, index) => {
    const own = fields.slice(index * format.length, (index + 1) * format.length).map((field) => field.trim());
    const [id = "", parents = "", author = "", email = "", seconds, message = ""] = own;
    const committedAt = new Date(Number(seconds) * 1000);
    return { id, parents: parents.split(" ").filter(Boolean), author, email, committedAt, message, files: [] };
  });
}

/** Gives each commit the files in which it differs from its first parent. */
async function readFiles(git: Git, commits: Commit[]): Promise<void> {
  if (commits.length === 0) return;
  const input = commits.map(({ id, parents }) => `${[id, ...parents.slice(0, 1)].join(" ")}\n`).join("");
  const fields = await git.list(["diff-tree", "--stdin", "--root", "-r", "-z", "--no-renames"], { input });
  const byId = new Map(commits.map((commit) => [commit.id, commit]));
  const blobOf = (mode?: string, id?: string): string | undefined => (mode?.startsWith("100") ? id : undefined);
  let commit: Commit | undefined;
  for (let index = 0; index < fields.length; index++) {
    const field = fields[index] ?? "";
    if (!field.startsWith(":")) {
      commit = byId.get(field);
      continue;
    }
    const [oldMode, newMode, oldId, newId] = field.slice(1).split(" ");
    const path = fields[++index] ?? "";
    if (languageOf(path)) commit?.files.push({ path, oldId: blobOf(oldMode, oldId), newId: blobOf(newMode, newId) });
  }
}

export function subjectOf({ message }: Pick<Commit, "message">): string {
  return message.split("\n", 1).join().trim();
}

/** Both versions of some files, by their paths. */
export type Versions = Record<"before" | "after", Map<string, PrintedFile>>;

export async function readVersions(git: Git, files: ChangedFile[]): Promise<Versions> {
  const texts = await textsOf(
    git,
    files.flatMap(({ oldId, newId }) => [oldId ?? [], newId ?? []].flat()),
  );
  const versions: Versions = { before: new Map(), after: new Map() };
  for (const { path, oldId, newId } of files) {
    if (oldId) versions.before.set(path, await printCases(path, texts.get(oldId) ?? ""));
    if (newId) versions.after.set(path, await printCases(path, texts.get(newId) ?? ""));
  }
  return versions;
}
