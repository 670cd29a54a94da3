import { isAbsolute, resolve } from "node:path";
import { LRUCache } from "lru-cache";
import { confirmLease } from "@/lib/platform/lease";
import { shareRead } from "@/lib/platform/share-reads";
import { MINUTE_MS } from "@/lib/platform/time";
import { diskFull, requireRoom, saysDiskIsFull, UnrelatedHistories } from "./errors";
import { runToEnd } from "./launcher";

export interface GitOptions {
  input?: string | Uint8Array;
  env?: Record<string, string>;
}

export interface GitResult {
  exitCode: number;
  stdout: Buffer;
  stderr: string;
}

const SAFE_SETTINGS = [
  "core.hooksPath=/dev/null",
  "core.fsmonitor=false",
  "core.quotePath=false",
  "gc.autoDetach=false",
  // Before git 2.41, unreachable objects stay unpacked for two weeks, and too many of them make every fetch repack.
  "gc.cruftPacks=true",
  // Without these, git waits for ever on a connection that has stopped sending.
  "http.lowSpeedLimit=1",
  "http.lowSpeedTime=300",
];
// git sets these for its hooks. If a hook starts Coverloop, they would point every command at the hook's repository.
const LOCATING_VARIABLES = /^GIT_(DIR|WORK_TREE|INDEX_FILE|OBJECT_DIRECTORY|COMMON_DIR|PREFIX|NAMESPACE)$/;

const READS_OBJECTS = ["cat-file", "diff-tree", "ls-tree", "merge-base"];
const ID = /^[\da-f]{40}$/;
const OPTION_OR_ID = /^(-.*|blob|[\da-f]{40}(:.*)?)$/s;

/** One run repeats the same git commands dozens of times, and starting the process is most of their cost. */
const cachedResults = new LRUCache<string, GitResult>({
  maxSize: 32 * 2 ** 20,
  sizeCalculation: ({ stdout }, key) => stdout.length + key.length,
  ttl: 10 * MINUTE_MS,
});

/** By the output that they were split from. A large repository's list takes longer to split than to look up. */
const fileLists = new LRUCache<Buffer, string[]>({ max: 4, ttl: MINUTE_MS, memoMethod: (output) => entriesOf(output) });

function entriesOf(output: Buffer): string[] {
  return output.toString().split("\0").slice(0, -1);
}

/** A command that reads objects by their ids always gives the same result. */
function isCacheable([command = "", ...args]: string[]): boolean {
  const revisions = args.includes("--") ? args.slice(0, args.indexOf("--")) : args;
  return READS_OBJECTS.includes(command) && revisions.every((arg) => OPTION_OR_ID.test(arg));
}

/** Runs git in one folder, with no shell, hook or prompt. Paths are never read as patterns. */
export class Git {
  constructor(
    readonly cwd: string,
    private readonly env: Record<string, string> = {},
    private readonly settings: string[] = [],
  ) {}

  /** Returns the exit status instead of throwing, for commands that may fail as part of their normal work. */
  async attempt(args: string[], options?: GitOptions): Promise<GitResult> {
    if (options || !isCacheable(args)) return this.start(args, options);
    // A patch also depends on the attributes in the checkout.
    const key = [args.includes("-p") ? this.cwd : (this.env.GIT_DIR ?? this.cwd), ...args].join("\0");
    // The list of files is slow to read, and is often wanted twice at once. Its commit has always been fetched.
    const read = (): Promise<GitResult> => this.start(args);
    const result = cachedResults.get(key) ?? (await (args[0] === "ls-tree" ? shareRead(`git ${key}`, read) : read()));
    // Failures are not cached, because a later fetch may bring the missing object.
    if (result.exitCode === 0 && !cachedResults.has(key)) cachedResults.set(key, result);
    return cachedResults.get(key) ?? result;
  }

  private async start(args: string[], { input, env }: GitOptions = {}): Promise<GitResult> {
    const inherited = Object.entries(process.env).filter(([name]) => !LOCATING_VARIABLES.test(name));
    const settings = [...SAFE_SETTINGS, ...this.settings].flatMap((setting) => ["-c", setting]);
    await confirmLease();
    const { stderr, ...ended } = await runToEnd({
      program: "git",
      args: ["-C", resolve(this.cwd), ...settings, ...args],
      input,
      env: {
        ...Object.fromEntries(inherited),
        // git starts its filters in the workspace, where an entry such as `node_modules/.bin` would find an agent's file.
        PATH: process.env.PATH?.split(":").filter(isAbsolute).join(":"),
        LC_ALL: "C",
        GIT_TERMINAL_PROMPT: "0",
        GIT_LITERAL_PATHSPECS: "1",
        GIT_OPTIONAL_LOCKS: "0",
        ...this.env,
        ...env,
      },
    });
    // A caller that expects some failures would take this one for an answer, such as "the merge conflicts".
    if (ended.exitCode !== 0 && saysDiskIsFull(stderr.toString())) throw diskFull(resolve(this.cwd));
    return { ...ended, stderr: stderr.toString().trim() };
  }

  async bytes(args: string[], options?: GitOptions): Promise<Buffer> {
    const { exitCode, stdout, stderr } = await this.attempt(args, options);
    if (exitCode === 0) return stdout;
    await requireRoom(this.cwd);
    throw new Error(`git ${args[0] === "-c" ? args[2] : args[0]} failed: ${stderr || `status ${exitCode}`}`);
  }

  /** The output without its final newline. */
  async run(args: string[], options?: GitOptions): Promise<string> {
    return (await this.bytes(args, options)).toString().replace(/\n$/, "");
  }

  /** The entries of a command that was given -z. */
  async list(args: string[], options?: GitOptions): Promise<string[]> {
    return entriesOf(await this.bytes(args, options));
  }

  /** The output, or null if the command fails. */
  async ask(args: string[], options?: GitOptions): Promise<string | null> {
    const { exitCode, stdout } = await this.attempt(args, options);
    return exitCode === 0 ? stdout.toString().replace(/\n$/, "") : null;
  }

  commitOf(revision: string): Promise<string | null> {
    return this.ask(["rev-parse", "--verify", "--quiet", "--end-of-options", `${revision}^{commit}`]);
  }

  /** Like `commitOf` for several revisions, with one git process. */
  async commitsOf(revisions: string[]): Promise<(string | null)[]> {
    const input = revisions.map((revision) => `${revision}^{commit}\n`).join("");
    const lines = (await this.run(["cat-file", "--batch-check=%(objectname)"], { input })).split("\n");
    return lines.map((line) => (line.includes(" ") ? null : line));
  }

  async isAncestor(ancestor: string, descendant: string): Promise<boolean> {
    return (await this.ask(["merge-base", "--is-ancestor", ancestor, descendant])) !== null;
  }

  async mergeBase(first: string, second: string): Promise<string> {
    if (first === second && ID.test(first)) return first;
    const { exitCode, stdout, stderr } = await this.attempt(["merge-base", first, second]);
    if (exitCode === 0) return stdout.toString().trim();
    throw exitCode === 1 ? new UnrelatedHistories(first, second) : new Error(`git merge-base failed: ${stderr}`);
  }

  /** Callers share the list, so none may change it. */
  async trackedFiles(commit: string): Promise<string[]> {
    return fileLists.memo(await this.bytes(["ls-tree", "-r", "-z", "--full-tree", "--name-only", commit]));
  }

  /** Whether the commit has such a file or folder at its root. */
  async hasAtRoot(commit: string, name: string): Promise<boolean> {
    return (await this.list(["ls-tree", "-z", "--full-tree", "--name-only", commit])).includes(name);
  }

  /** A file's text at a commit, or null where there is none. */
  async readFile(commit: string, path: string): Promise<string | null> {
    const { exitCode, stdout } = await this.attempt(["cat-file", "blob", `${commit}:${path}`]);
    return exitCode === 0 ? new TextDecoder().decode(stdout) : null;
  }
}
