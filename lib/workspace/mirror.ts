import { existsSync } from "node:fs";
import { mkdir, readdir, readFile, rename, rm, stat, writeFile } from "node:fs/promises";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { CoverloopError } from "@/lib/platform/errors";
import { MINUTE_MS } from "@/lib/platform/time";
import { fetchError, lacksCommit, pushError, requireRoom, sortDiskError } from "./errors";
import { Git } from "./git";
import { newLargeFiles, usesLargeFiles } from "./large-files";
import { awaitLock } from "./locks";

const STALE_LOCK_MS = 10 * MINUTE_MS;

export interface Remote {
  url: string;
  /** Variables that authenticate git. Only the worker's own git commands see them. */
  env?: Record<string, string>;
}

/** The worker's own git folder for a repository. All commits are made in it and pushed from it. */
export class Mirror {
  readonly git: Git;

  constructor(
    /** Holds the git folder and the repository's workspaces. */
    readonly folder: string,
    readonly remote: () => Promise<Remote>,
  ) {
    const gitFolder = path.join(folder, "git");
    this.git = new Git(folder, { GIT_DIR: gitFolder });
  }

  get gitFolder(): string {
    return path.join(this.folder, "git");
  }

  /** The folder that it mirrors, if that is on this machine. */
  async localFolder(): Promise<string | undefined> {
    const { url } = await this.remote();
    return path.isAbsolute(url) ? url : undefined;
  }

  /** Brings every branch up to date, or fetches just the one commit. */
  async fetch(commit?: string): Promise<void> {
    await this.fetchUnderLock(commit).catch((error) => {
      throw sortDiskError(error, this.folder);
    });
  }

  /** Asks for a commit that no branch may hold, by its full id. It is no error if the remote lacks it too. */
  async fetchIfThere(commit: string): Promise<void> {
    await this.fetch(commit).catch((error) => {
      if (!lacksCommit(error)) throw error;
    });
  }

  private async fetchUnderLock(commit?: string): Promise<void> {
    await mkdir(this.folder, { recursive: true });
    const remote = await this.remote();
    const release = await awaitLock(path.join(this.folder, "fetch"));
    try {
      if (!existsSync(path.join(this.gitFolder, "HEAD")))
        await this.git.run(["init", "--bare", "--quiet", "--template="]);
      if (commit) await this.fetchRefs(remote, [`${commit}:refs/pinned/${commit}`]);
      else if (this.ignoresCase()) await this.fetchIntoPackedRefs(remote);
      else await this.fetchRefs(remote, ["+refs/heads/*:refs/heads/*"]);
    } catch (error) {
      await this.removeStaleLocks().catch(() => {});
      throw error;
    } finally {
      await release();
    }
  }

  private async download({ url, env }: Remote, args: string[], input?: string): Promise<string> {
    const { exitCode, stdout, stderr } = await this.git.attempt(args, { env, input });
    if (exitCode === 0) return stdout.toString();
    await requireRoom(this.folder);
    throw fetchError(url, stderr);
  }

  private async fetchRefs(remote: Remote, refspecs: string[]): Promise<void> {
    const options = ["--quiet", "--prune", "--no-tags", "--update-shallow", "--no-write-fetch-head", "--stdin"];
    await this.download(remote, ["fetch", ...options, "--", remote.url], `${refspecs.join("\n")}\n`);
  }

  private ignoresCase(): boolean {
    return existsSync(path.join(this.gitFolder, "head"));
  }

  /**
   * git keeps each branch that it fetches in a file of that name, so on a Mac `Fix` and `fix` would be one file. Here the
   * commits are fetched by id, and the branches are written to git's one file of packed references instead.
   */
  private async fetchIntoPackedRefs(remote: Remote): Promise<void> {
    const listed = await this.download(remote, ["ls-remote", "--heads", "--", remote.url]);
    const branches = listed.replaceAll("\t", " ").split("\n").filter(Boolean);
    const commits = new Set(branches.map((line) => line.slice(0, line.indexOf(" "))));
    if (commits.size > 0) await this.fetchRefs(remote, [...commits]);

    const file = path.join(this.gitFolder, "packed-refs");
    const before = existsSync(file) ? (await readFile(file, "utf8")).split("\n") : [];
    const others = before.filter((line) => /^\w+ refs\/(?!heads\/)/.test(line));
    await writeFile(`${file}.next`, [...others, ...branches].map((line) => `${line}\n`).join(""));
    await rename(`${file}.next`, file);
    // A branch's own file would win over the packed entry.
    await rm(path.join(this.gitFolder, "refs", "heads"), { recursive: true, force: true });
  }

  /** A git that dies with its machine or container leaves its lock files, and they would fail every later fetch. */
  private async removeStaleLocks(): Promise<void> {
    for (const name of await readdir(this.gitFolder, { recursive: true })) {
      const file = path.join(this.gitFolder, name);
      if (name.endsWith(".lock") && Date.now() - (await stat(file)).mtimeMs > STALE_LOCK_MS) await rm(file);
    }
  }

  /** The variables with which a checkout of the commit can download its Git LFS files, if it has any. */
  async largeFileAccess(commit: string): Promise<Record<string, string> | undefined> {
    if (!(await usesLargeFiles(this.git, commit))) return undefined;
    const { url, env } = await this.remote();
    const origin = path.isAbsolute(url) ? pathToFileURL(url).href : url;
    if ((await this.git.ask(["config", "remote.origin.url"])) !== origin)
      await this.git.run(["config", "remote.origin.url", origin]);
    return env ?? {};
  }

  /** Where a reviewed commit's large files are kept. Null if it has none. */
  async largeFileServer(commit: string): Promise<string | null> {
    if (!(await usesLargeFiles(this.git, commit))) return null;
    const { url } = await this.remote();
    const named = await this.git.ask(["config", "--blob", `${commit}:.lfsconfig`, "lfs.url"]);
    return (
      named ?? (path.isAbsolute(url) ? pathToFileURL(url).href : `${url.replace(/(\.git)?\/?$/, "")}.git/info/lfs`)
    );
  }

  /** The branch's commit at the last fetch, or null if there is no such branch. */
  tipOf(branch: string): Promise<string | null> {
    return this.git.commitOf(`refs/heads/${branch}`);
  }

  async requireTip(branch: string): Promise<string> {
    const tip = await this.tipOf(branch);
    if (!tip)
      throw new CoverloopError(
        "setup",
        `The repository has no branch ${branch}.`,
        "Restore it, or connect the repository again.",
      );
    return tip;
  }

  /**
   * Sets the branch to `commit`, or deletes it for null, only if it stands at `expected` (null: does not exist).
   * Returns false if someone else has moved it, so a person's commit is never lost.
   */
  async push(branch: string, commit: string | null, expected: string | null): Promise<boolean> {
    const { url, env } = await this.remote();
    const ref = `refs/heads/${branch}`;
    // Hooks are off, so nothing else would send the content behind a new pointer file.
    const largeFiles = commit && (await this.largeFileAccess(commit)) ? await newLargeFiles(this.git, commit) : [];
    if (largeFiles.length > 0) await this.git.run(["lfs", "push", "--object-id", "origin", ...largeFiles], { env });
    const args = [
      "push",
      "--porcelain",
      `--force-with-lease=${ref}:${expected ?? ""}`,
      "--",
      url,
      `${commit ?? ""}:${ref}`,
    ];
    const { exitCode, stdout, stderr } = await this.git.attempt(args, { env });
    if (exitCode === 0 || stdout.includes("(stale info)")) return exitCode === 0;
    const refusal = stdout.toString().match(/\[remote rejected\] \((.+)\)/)?.[1];
    await requireRoom(path.isAbsolute(url) ? url : this.folder);
    throw pushError(url, branch, refusal, stderr);
  }
}
