import path from "node:path";
import { existingTestsFinder } from "@/lib/languages/existing-tests";
import { filesToLint } from "@/lib/languages/files-to-lint";
import { isTestFile } from "@/lib/languages/test-files";
import type { CommandName } from "@/lib/settings/repository-config";
import { testableModules } from "@/lib/toolchains/testable-modules";
import { isOutage } from "@/lib/verification/proof/run-result";
import type { Evidence, Failure, Verdict } from "@/lib/verification/verdict";
import type { VerificationRequest } from "@/lib/verification/verify-change";
import { brokenCommand, type Commands, describeFailure } from "@/lib/workspace/commands";
import { moduleOf } from "@/lib/workspace/modules";
import type { Definition } from "./definition";

interface Step {
  name: Extract<CommandName, "lint" | "build" | "test">;
  commands: Commands;
  files: string[];
}

const FAILURE_CODES = { lint: "lint", build: "build", test: "tests-fail" };
const NEEDS_A_MODULE = /(?<!\$)\{(?!tests\}|suites\})\w+\}/;

/** Lints, builds and tests the head, and notes what passed. Undefined if all did. */
export async function runCommands(
  definition: Definition,
  request: VerificationRequest,
  changed: string[],
  evidence: Evidence,
): Promise<Omit<Verdict, "evidence"> | undefined> {
  const { base, head, sources } = request;
  const { git } = request.commands.workspace;
  const texts = await Promise.all(sources.map(async (source) => (await git.readFile(head, source)) ?? ""));
  await request.commands.prepare(head);

  for (const { name, commands, files } of await stepsOf(definition, request, changed)) {
    const result = await commands.run(name, files);
    if (!result) continue;
    if (result.passed) {
      evidence.commands.push({ name, command: result.command });
      if (name === "test") evidence.runs = { passed: 1, total: 1 };
      continue;
    }
    const failure: Failure = { stage: "proof", code: FAILURE_CODES[name], message: describeFailure(result) };
    if (isOutage(result, texts)) return { outcome: "inconclusive", failures: [failure] };
    // A command that takes no files can run on the base too, which tells whose fault this is.
    if (commands.line(name, files) === commands.line(name)) {
      await commands.prepare(base);
      if (name === "test") await commands.run("build");
      const onBase = await commands.run(name);
      if (onBase && !onBase.passed)
        return {
          outcome: "inconclusive",
          failures: [{ ...failure, message: brokenCommand(onBase).message, lasting: true }],
        };
    }
    return { outcome: "failed", failures: [failure] };
  }
}

async function stepsOf({ wholeSuite }: Definition, request: VerificationRequest, changed: string[]): Promise<Step[]> {
  const { commands, head } = request;
  const tracked = await commands.workspace.git.trackedFiles(head);
  const files = wholeSuite
    ? []
    : [...new Set([...changed.filter(isTestFile), ...changed.flatMap(existingTestsFinder(tracked))])].filter((file) =>
        commands.reaches(file),
      );
  const suites = wholeSuite ? await everySuite(commands, head, tracked) : [commands];
  return [
    { name: "lint", commands, files: filesToLint(changed, commands.config.testPaths) },
    ...suites.flatMap((suite): Step[] => [
      { name: "build", commands: suite, files },
      { name: "test", commands: suite, files },
    ]),
  ];
}

/** The commands of the change's own module first, then of each other suite that is run its own way. */
export async function everySuite(own: Commands, head: string, tracked: string[]): Promise<Commands[]> {
  const { config, workspace } = own;
  const tests = new Map(tracked.filter(isTestFile).map((test) => [path.posix.dirname(test), test])).values();
  const runsOutsideModules = config.commands.test !== undefined && !NEEDS_A_MODULE.test(config.commands.test);
  // A module's test target may lie outside its folder.
  const withTargets = (await testableModules(workspace.git, head, config.modules)).filter(
    (folder) => moduleOf(config, folder)?.vars.testTarget,
  );
  const samples = [...[...tests].filter((test) => runsOutsideModules || moduleOf(config, test)), ...withTargets];
  const all = [own, ...samples.map((sample) => own.forSource(sample))];
  return [
    ...new Map(all.map((commands) => [commands.fromRoot("test", commands.line("test") ?? ""), commands])).values(),
  ];
}
