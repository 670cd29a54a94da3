import { existsSync } from "node:fs";
import {
  appendFile,
  copyFile,
  mkdir,
  readdir,
  readFile,
  realpath,
  rename,
  rm,
  utimes,
  writeFile,
} from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { CoverloopError } from "@/lib/platform/errors";
import { confirmLease } from "@/lib/platform/lease";
import { repositoryFolder } from "@/lib/platform/paths";
import { sha256 } from "@/lib/platform/secrets";
import { checkUnstagedSize } from "./change-size";
import { requireRoom, sortDiskError } from "./errors";
import { Git } from "./git";
import { largeFileFilter } from "./large-files";
import { leaseFolder } from "./locks";
import type { Mirror } from "./mirror";
import type { Place } from "./sandbox/confinement";
import { emptyOldTemporaryFolder } from "./sandbox/files/outputs";
import { Standby } from "./sandbox/standby";
import { submodulesOf } from "./submodules";

const SUBMODULE_MODE = "160000";

/** Never part of a change, even where the repository forgot to ignore them. */
const CACHES = [
  "node_modules",
  ".build/",
  "DerivedData/",
  ".gradle/",
  ".venv/",
  "__pycache__/",
  ".pytest_cache/",
  ".DS_Store",
  "*.profraw",
];

/**
 * A checkout at a fixed path, so that build caches stay valid from one run to the next.
 * Its own .git is for the agent's convenience and is never read: `git` uses the mirror's, with an index kept outside.
 */
export class Workspace implements Place {
  readonly root: string;
  readonly git: Git;
  readonly objects: string;
  readonly standby = new Standby();
  /** What was last checked out during this lease, unless something was laid over it. */
  commit?: string;
  private largeFileServer: string | null = null;
  private readonly index: string;
  private readonly cacheList: string;

  constructor(
    private readonly mirror: Mirror,
    /** Holds the checkout and what the worker remembers about it. */
    private readonly folder: string,
    /** No other workspace in use on this machine has the same, whatever its repository. */
    readonly slot: number,
    root = path.join(folder, "checkout"),
    readonly sandboxFolder = path.join(folder, "sandbox"),
  ) {
    this.root = root;
    this.objects = path.join(mirror.gitFolder, "objects");
    this.index = path.join(folder, "index");
    this.cacheList = path.join(folder, "caches");
    const env = { GIT_DIR: mirror.gitFolder, GIT_WORK_TREE: this.root, GIT_INDEX_FILE: this.index };
    this.git = new Git(this.root, env, [
      `core.excludesFile=${this.cacheList}`,
      "core.splitIndex=false",
      ...largeFileFilter(),
    ]);
  }

  userCheckout(): Promise<string | undefined> {
    return this.mirror.localFolder();
  }

  /** Makes the sources those of the commit, rewriting only files that differ. Ignored files stay. */
  async checkout(commit: string): Promise<void> {
    await this.resetTracked(commit);
    await Promise.all([this.resetTheRest(commit), this.resetGitFolder(commit)]);
    this.commit = commit;
  }

  private async resetTracked(commit: string): Promise<void> {
    if (!existsSync(this.cacheList)) await writeFile(this.cacheList, `${CACHES.join("\n")}\n`);
    // Only a killed worker leaves this behind: the lease keeps everyone else out.
    await rm(`${this.index}.lock`, { force: true });
    this.largeFileServer = await this.mirror.largeFileServer(commit);
    await this.readTree(commit, await this.mirror.largeFileAccess(commit));
  }

  /** Git LFS runs outside the sandbox, and would otherwise call whatever server an agent's `.lfsconfig` names. */
  private async readTree(commit: string, env?: Record<string, string>): Promise<void> {
    const server = `lfs.url=${this.largeFileServer ?? "file:///dev/null"}`;
    await this.git.run(["-c", server, "read-tree", "--reset", "-u", commit], { env });
  }

  private async resetTheRest(commit: string): Promise<void> {
    await this.git.run(["clean", "-ffdq"]);
    for (const submodule of await submodulesOf(this.mirror, commit)) {
      const folder = path.join(this.folder, "submodules", sha256(submodule.path).slice(0, 12));
      await mkdir(folder, { recursive: true });
      const inner = new Workspace(submodule.mirror, folder, this.slot, path.join(this.root, submodule.path));
      await inner.resetTracked(submodule.commit);
      await inner.resetTheRest(submodule.commit);
    }
  }

  /** Makes the sources those of another commit, which an agent then sees as uncommitted changes. */
  async layOver(commit: string): Promise<void> {
    this.commit = undefined;
    await this.readTree(commit);
  }

  /** The tree of the files as they are now. Throws ChangeTooLarge, as `snapshotOnly` does, before git reads any. */
  async snapshot(): Promise<string> {
    const narrowest = folderHolding(await checkUnstagedSize(this.git));
    // git refuses a path that leads through a link.
    const real = await realpath(path.join(this.root, narrowest)).catch(() => undefined);
    const folder = real === path.join(await realpath(this.root), narrowest) ? narrowest : ".";
    const entries = await this.git.list(["ls-files", "-z", "--stage", "--", folder]);
    // git would look into a repository that it has on record, and run the filters that are set in there.
    const nested = entries
      .filter((entry) => entry.startsWith(SUBMODULE_MODE))
      .map((entry) => entry.replace(/^.*?\t/, ":(exclude,literal)"));
    // git cannot add a repository without commits that an agent made in here; the rest is still added.
    await this.git.attempt(["add", "--all", "--ignore-errors", "--", `:(literal)${folder}`, ...nested], {
      env: { GIT_LITERAL_PATHSPECS: "0" },
    });
    return this.git.run(["write-tree"]);
  }

  /** The checked-out tree with the present content of the files that `accept` takes. */
  async snapshotOnly(accept: (path: string) => boolean): Promise<string> {
    await checkUnstagedSize(this.git, accept);
    const modified = (await this.git.list(["diff-files", "--ignore-submodules", "--name-only", "-z"])).filter(accept);
    await this.git.run(["update-index", "--remove", "-z", "--stdin"], {
      input: modified.map((file) => `${file}\0`).join(""),
    });
    return this.git.run(["write-tree"]);
  }

  /** Where to write a tracked file. A command may have left a link in its way, which leads out of the sandbox. */
  async pathOf(file: string): Promise<string> {
    await confirmLease();
    const real = await realpath(path.join(this.root, file));
    if (real.startsWith(`${await realpath(this.root)}/`)) return real;
    throw new CoverloopError("outage", `${file} has become a link that leads out of the workspace.`);
  }

  /** Treats what the repository's own commands left untracked as a cache: kept, and never part of a change. */
  async keepLeftovers(): Promise<void> {
    const leftovers = await this.git.list([
      "ls-files",
      "-z",
      "--others",
      "--directory",
      "--no-empty-directory",
      "--exclude-standard",
    ]);
    await appendFile(this.cacheList, leftovers.map((entry) => `/${entry.replace(/[\\*?[ ]/g, "\\$&")}\n`).join(""));
  }

  /** Does the work unless it last succeeded here with the same inputs. */
  async whenChanged(name: string, inputs: string, work: () => Promise<void>): Promise<void> {
    const stamp = path.join(this.folder, `${name}.done`);
    if (existsSync(stamp) && (await readFile(stamp, "utf8")) === inputs) return;
    await rm(stamp, { force: true });
    await work();
    await writeFile(stamp, inputs);
  }

  /** Keeps the latest value of this name for all of the repository's workspaces. */
  async remember(name: string, inputs: string, value: unknown): Promise<void> {
    const draft = path.join(this.folder, `${name}.json`);
    await writeFile(draft, JSON.stringify({ inputs, value }));
    await rename(draft, path.join(this.mirror.folder, `${name}.json`));
  }

  /** What was remembered for the same inputs, if anything. */
  async recall<Value>(name: string, inputs: string): Promise<Value | undefined> {
    const kept = await readFile(path.join(this.mirror.folder, `${name}.json`), "utf8")
      .then(JSON.parse)
      .catch(() => null);
    return kept?.inputs === inputs ? kept.value : undefined;
  }

  private async resetGitFolder(commit: string): Promise<void> {
    const folder = path.join(this.root, ".git");
    await rm(folder, { recursive: true, force: true });
    await Promise.all(
      ["objects/info", "refs", "info"].map((name) => mkdir(path.join(folder, name), { recursive: true })),
    );
    const shallow = path.join(this.mirror.gitFolder, "shallow");
    await Promise.all([
      writeFile(path.join(folder, "HEAD"), `${commit}\n`),
      writeFile(path.join(folder, "objects/info/alternates"), `${this.objects}\n`),
      copyFile(this.index, path.join(folder, "index")),
      copyFile(this.cacheList, path.join(folder, "info/exclude")),
      existsSync(shallow) && copyFile(shallow, path.join(folder, "shallow")),
    ]);
  }
}

/** The deepest folder that holds all of the paths. It is given to git as text, so its name must be plain ASCII. */
function folderHolding([first = "", ...others]: string[]): string {
  let folder = path.posix.dirname(first);
  while (folder !== "." && (/[^ -~]/.test(folder) || others.some((other) => !other.startsWith(`${folder}/`))))
    folder = path.posix.dirname(folder);
  return folder;
}

/** Does the work with the lowest number that nobody else has leased under this prefix of a path. */
async function withFreeNumber<Result>(prefix: string, work: (number: number) => Promise<Result>): Promise<Result> {
  for (let number = 1; ; number++) {
    const release = await leaseFolder(`${prefix}${number}`);
    if (release) return work(number).finally(release);
  }
}

/** Leases the mirror's first free workspace for the work. */
export async function withWorkspace<Result>(
  mirror: Mirror,
  work: (workspace: Workspace) => Promise<Result>,
  sandboxFolder?: string,
): Promise<Result> {
  await requireRoom(mirror.folder);
  return inFreeWorkspace(mirror, work, sandboxFolder).catch((error) => {
    throw sortDiskError(error, mirror.folder);
  });
}

async function inFreeWorkspace<Result>(
  mirror: Mirror,
  work: (workspace: Workspace) => Promise<Result>,
  sandboxFolder?: string,
): Promise<Result> {
  const workspaces = path.join(mirror.folder, "workspaces");
  // By user, not by install, as simulators are.
  const slots = path.join(tmpdir(), `coverloop-slot-${process.getuid?.()}-`);
  await mkdir(workspaces, { recursive: true });
  return withFreeNumber(`${workspaces}/`, async (number) => {
    const folder = path.join(workspaces, String(number));
    await mkdir(path.join(folder, "checkout"), { recursive: true });
    return withFreeNumber(slots, async (slot) => {
      const workspace = new Workspace(mirror, folder, slot, undefined, sandboxFolder);
      // `setup` may have put something there.
      if (await emptyOldTemporaryFolder(workspace))
        for (const name of await readdir(folder)) if (/^setup.*\.done$/.test(name)) await rm(path.join(folder, name));
      return work(workspace).finally(() => workspace.standby.close());
    });
  });
}

/** For a throwaway clone: a folder that keeps its sandbox's caches, so that the next clone downloads nothing. */
export async function withKeptCaches<Result>(
  location: string,
  work: (sandboxFolder: string) => Promise<Result>,
): Promise<Result> {
  // Laid out as workspaces are, so that it is removed when it has long been idle.
  const folders = path.join(repositoryFolder(`caches-${sha256(location).slice(0, 16)}`), "workspaces");
  await mkdir(folders, { recursive: true });
  return withFreeNumber(`${folders}/`, async (number) => {
    const folder = path.join(folders, String(number));
    await mkdir(folder, { recursive: true });
    await utimes(folder, new Date(), new Date());
    return work(folder);
  });
}
