import { mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import path from "node:path";
import { attemptSync, runSync } from "../run-sync";
import { FOLDER_MODE, Objects } from "./objects";

/** A real bare repository. */
export class Bare {
  merges = new Map();

  constructor(folder) {
    this.folder = folder;
    for (const name of ["objects", "refs/heads"]) mkdirSync(path.join(folder, name), { recursive: true });
    writeFileSync(path.join(folder, "HEAD"), "ref: refs/heads/main\n");
    writeFileSync(path.join(folder, "config"), "[core]\nbare = true\nfsync = none\n[receive]\nautogc = false\n");
  }

  get objects() {
    return new Objects(this.folder);
  }

  git(args, options?) {
    return String(runSync("git", ["--git-dir", this.folder, ...args], options)).trim();
  }

  branches() {
    const lines = this.git(["for-each-ref", "--format=%(refname:lstrip=2) %(objectname)", "refs/heads"]).split("\n");
    return new Map(lines.filter(Boolean).map((line) => line.split(" ")));
  }

  /** Nothing here packs references, so a branch without a file does not exist. */
  tipOf(branch) {
    try {
      return readFileSync(path.join(this.folder, "refs/heads", branch), "utf8").trim();
    } catch {
      return undefined;
    }
  }

  /** Null deletes the branch. */
  setBranch(branch, commit) {
    const file = path.join(this.folder, "refs/heads", branch);
    if (!commit) return void this.git(["update-ref", "-d", `refs/heads/${branch}`]);
    try {
      writeFileSync(`${file}.lock`, `${commit}\n`, { flag: "wx" });
      renameSync(`${file}.lock`, file);
    } catch {
      // A push holds the lock, or the branch's folder is missing. git deals with both.
      this.git(["update-ref", `refs/heads/${branch}`, commit]);
    }
  }

  /** A commit of the files on top of the parent; null deletes one. */
  commitFiles(parent, files, email) {
    const entries = this.withFiles(parent && this.objects.readCommit(parent).tree, Object.entries(files));
    return this.commitTree(this.objects.writeTree(entries), parent ? [parent] : [], email);
  }

  withFiles(tree, files) {
    const entries = this.objects.readTree(tree);
    const topOf = ([file]) => file.split("/")[0];
    for (const name of new Set(files.map(topOf))) {
      const here = files.filter((file) => topOf(file) === name);
      const [[file, content]] = here;
      const below = here.map(([each, text]) => [each.slice(name.length + 1), text]);
      const folder = file !== name && this.withFiles(entries.get(name)?.oid, below);
      if (folder ? folder.size === 0 : content === null) entries.delete(name);
      else if (folder) entries.set(name, { mode: FOLDER_MODE, oid: this.objects.writeTree(folder) });
      else entries.set(name, { mode: "100644", oid: this.objects.write("blob", content) });
    }
    return entries;
  }

  commitTree(tree, parents, email, message = "Change") {
    const person = `${email} <${email}> ${Math.floor(Date.now() / 1000)} +0000`;
    const headers = [
      `tree ${tree}`,
      ...parents.map((oid) => `parent ${oid}`),
      `author ${person}`,
      `committer ${person}`,
    ];
    return this.objects.write("commit", `${headers.join("\n")}\n\n${message}\n`);
  }

  /** A folder's entries at a commit. There are none if it does not exist. */
  folderAt(commit, folder) {
    let { tree } = this.objects.readCommit(commit);
    for (const name of folder.split("/")) tree = this.objects.readTree(tree).get(name)?.oid;
    return this.objects.readTree(tree);
  }

  isAncestor(ancestor, descendant) {
    if (ancestor === descendant || this.objects.readCommit(descendant).parents.includes(ancestor)) return true;
    return (
      attemptSync("git", ["--git-dir", this.folder, "merge-base", "--is-ancestor", ancestor, descendant]).status === 0
    );
  }

  areRelated(base, head) {
    if (this.objects.readCommit(head).parents.includes(base)) return true;
    return attemptSync("git", ["--git-dir", this.folder, "merge-base", base, head]).status === 0;
  }

  /** Null if they conflict. */
  mergedTree(base, head) {
    const { tree, parents } = this.objects.readCommit(head);
    if (parents.includes(base)) return tree;
    const key = `${base} ${head}`;
    if (!this.merges.has(key)) {
      const { status, stdout } = attemptSync("git", [
        "--git-dir",
        this.folder,
        "merge-tree",
        "--write-tree",
        base,
        head,
      ]);
      this.merges.set(key, status === 0 ? String(stdout).trim() : null);
    }
    return this.merges.get(key);
  }
}
