import { readFile, writeFile } from "node:fs/promises";
import { languageOf } from "@/lib/languages";
import { decodeSource } from "@/lib/languages/faults/encoding";
import type { CommandName } from "@/lib/settings/repository-config";
import { forAnyRunner, respelled, toolchainOf } from "@/lib/toolchains";
import { type RunResult, TestRunner } from "@/lib/toolchains/test-runner";
import { type Commands, describeFailure, type RunOptions } from "@/lib/workspace/commands";
import { outage } from "./request";
import { isOutage } from "./run-result";

/** What to run: the test command, or the coverage command where the whole suite is meant. */
export interface TestRun extends RunOptions {
  command: "test" | "retest" | "coverage";
  files: string[];
}

/**
 * The workspace as the proof uses it. It knows whether the last build still fits the files,
 * so that any number of runs share one build, and none meets a stale one.
 */
export class Suite {
  /** The texts of the tests and the sources, whose words may turn up in any output. */
  readonly code: string[] = [];
  /** What `lint` and `build` leave in the workspace that git does not ignore. */
  builtFiles = new Set<string>();
  private commit?: string;
  private isBuilt = false;
  private readonly testRunner: TestRunner;

  constructor(readonly commands: Commands) {
    this.testRunner = new TestRunner(commands, "off");
  }

  async checkout(commit: string, { afresh = false } = {}): Promise<void> {
    if (commit === this.commit && !afresh) return;
    await this.commands.prepare(commit);
    this.commit = commit;
    this.isBuilt = false;
  }

  /** Null where the repository has no such command. Throws if the machine failed. */
  async command(name: CommandName, files: string[], options?: RunOptions): Promise<RunResult | null> {
    const result = await (name === "test"
      ? this.testRunner.run(files, options)
      : this.commands.run(name, files, options));
    if (result && isOutage(result, this.code)) throw outage(describeFailure(result));
    if (name === "build") this.isBuilt = result?.passed ?? true;
    return result;
  }

  /** The result of the tests, or of the build before them if that failed. */
  async run(run: TestRun): Promise<RunResult> {
    const build = this.isBuilt ? null : await this.command("build", run.files);
    return build && !build.passed ? build : this.runWithoutBuilding(run);
  }

  async runWithoutBuilding({ command, files, ...options }: TestRun): Promise<RunResult> {
    const own = this.commands.line(command, files);
    if (own === undefined) throw outage(`The repository has no ${command} command.`);
    // With a switch on, no file has changed, so a runner might answer from its cache.
    const uncached = command !== "test" && options.env ? toolchainOf(own).withoutRetries?.(own) : undefined;
    const env = options.env && forAnyRunner(options.env);
    return (await this.command(command, files, { line: respelled(uncached ?? own), ...options, env })) as RunResult;
  }

  /** The tracked files that differ from the commit's, and the others that git would add. */
  async dirtyFiles(): Promise<string[]> {
    const list = (which: string): Promise<string[]> =>
      this.commands.workspace.git.list(["ls-files", "-z", which, "--exclude-standard"]);
    // Each looks at every file, so they run side by side.
    return (await Promise.all([list("--others"), list("--modified")])).flat();
  }

  async read(file: string): Promise<string> {
    return decodeSource(await readFile(await this.commands.workspace.pathOf(file))).text;
  }

  /** Does the work with other texts in some files, each in its own encoding, and puts their bytes back however it ends. */
  async withTexts<Result>(texts: Map<string, string>, work: () => Promise<Result>): Promise<Result> {
    const originals = new Map<string, Buffer>();
    try {
      for (const [file, text] of texts) {
        const bytes = await readFile(await this.commands.workspace.pathOf(file));
        originals.set(file, bytes);
        await this.write(file, decodeSource(bytes).encode(text));
      }
      return await work();
    } finally {
      for (const [file, bytes] of originals) await this.write(file, bytes);
    }
  }

  private async write(file: string, content: Buffer): Promise<void> {
    const target = await this.commands.workspace.pathOf(file);
    this.isBuilt = false;
    await writeFile(target, content);
    await languageOf(file)?.faults.dropCaches(target);
  }
}
