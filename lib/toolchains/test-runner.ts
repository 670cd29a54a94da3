import { existsSync } from "node:fs";
import { realpath, rm } from "node:fs/promises";
import path from "node:path";
import { abridge } from "@/lib/platform/text";
import type { CommandResult, Commands, RunOptions } from "@/lib/workspace/commands";
import { declaredReportOf, respelled, toolchainOf } from "./index";
import {
  type CaseResult,
  failedCase,
  failedCases,
  joinResults,
  type Report,
  type ReportingCommand,
  type TestResults,
} from "./results";

/** A command's result. `tests` is missing where the runner wrote no whole report, as after a crash or a failed build. */
export type RunResult = CommandResult & { tests?: TestResults };

/** In the workspace, because that is the one place which both the worker and a sandboxed command see on every system. */
const REPORT_FILE = ".coverloop-test-report";

/** Runs a repository's test command, and reads each case's result from the runner's report. */
export class TestRunner {
  /** Whether the runner accepts the options that ask for a report. An old version may not. */
  private acceptsOptions?: boolean;

  constructor(
    private readonly commands: Commands,
    /** With retries off, a case that passes only when it is tried again has failed. */
    private readonly retries: "as-configured" | "off" = "as-configured",
  ) {}

  /** Null where the repository has no test command. With `everyCase`, the results name those that passed too. */
  async run(files: string[], options?: RunOptions & { everyCase?: boolean }): Promise<RunResult | null> {
    const own = this.commands.line("test", files);
    if (own === undefined) return null;
    const command = respelled(options?.line ?? own);
    const toolchain = this.acceptsOptions === false ? undefined : toolchainOf(own);
    const strict = (this.retries === "off" && toolchain?.withoutRetries?.(command)) || command;
    const { testResults } = this.commands.recipe;
    const declared = testResults && declaredReportOf(testResults, files);
    const reporting = declared
      ? {
          command: strict,
          report: { ...declared, read: (options?.everyCase && declared.readEveryCase) || declared.read },
        }
      : toolchain?.withReport?.(strict, path.join(this.commands.workspace.root, REPORT_FILE));

    const result: RunResult | null = reporting
      ? await this.runAndRead(reporting, files, options)
      : await this.commands.run("test", files, { ...options, line: strict });
    const asGiven = this.commands.fromRoot("test", command);
    if (!result || result.command === asGiven) return result;
    if (reporting ? result.tests : result.passed) this.acceptsOptions = true;
    if (this.acceptsOptions || result.timedOut) return { ...result, command: asGiven };

    // The added options may be why there is no report, so the repository's own command decides.
    const unchanged = await this.commands.run("test", files, { ...options, line: command });
    if (unchanged?.passed) this.acceptsOptions = false;
    return unchanged;
  }

  private async runAndRead(
    { command, report }: ReportingCommand,
    files: string[],
    options?: RunOptions,
  ): Promise<RunResult | null> {
    // An earlier run's report must never be read as this one's.
    await this.remove(report.outputs);
    const result = await this.commands.run("test", files, { ...options, line: command });
    const tests = result && (await this.read(report));
    await this.remove([path.join(this.commands.workspace.root, REPORT_FILE)]);
    if (!tests) return result;
    // A runner that tries a failed case again exits well, and may say nothing in its log.
    const hidesFailure = this.retries === "off" && result.passed && failedCases(tests).length > 0;
    const output = result.output + (report.logShowsFailures && !hidesFailure ? "" : describeFailedCases(tests));
    return { ...result, tests, output, passed: result.passed && !hidesFailure };
  }

  private pathsOf(outputs: string[]): Promise<string[]> {
    const { sandbox, recipe } = this.commands;
    return Promise.all(
      outputs.map((output) => sandbox.pathOfOutput(path.resolve(sandbox.root, recipe.folder, output))),
    );
  }

  private async remove(outputs: string[]): Promise<void> {
    for (const file of await this.pathsOf(outputs)) await rm(file, { recursive: true, force: true });
  }

  private async read(report: Report): Promise<TestResults | undefined> {
    const written = (await this.pathsOf(report.outputs)).filter((file) => existsSync(file));
    const parts = await Promise.all(written.map((file) => report.read(file, this.commands.sandbox))).catch(() => []);
    if (parts.length === 0) return undefined;
    const root = await realpath(this.commands.workspace.root);
    const { cases, ...rest } = joinResults(parts);
    const inWorkspace = (file: string): string =>
      path.relative(root, path.resolve(root, this.commands.recipe.folder, file));
    return {
      ...rest,
      cases: cases.map((each) => this.judge(each.file ? { ...each, file: inWorkspace(each.file) } : each)),
    };
  }

  private judge(result: CaseResult): CaseResult {
    return result.retriedAfter !== undefined && this.retries === "off"
      ? failedCase(result, ["It passed only when it was tried again."])
      : result;
  }
}

function describeFailedCases(results: TestResults): string {
  const ofCases = failedCases(results).map(({ name, message }) => `${name}: ${abridge(message, 1000)}`);
  return [...ofCases, ...results.errors.map((error) => abridge(error, 1000))]
    .map((text) => `Failed: ${text}\n`)
    .join("");
}
