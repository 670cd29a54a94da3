import path from "node:path";
import type { Assignment } from "@/lib/campaigns/campaign";
import { isTestFile } from "@/lib/languages/test-files";
import { codeBlock, codeSpan, paragraphs } from "@/lib/platform/text";
import { respelled, toolchainOf } from "@/lib/toolchains";
import { runnerNameOf } from "@/lib/toolchains/runner-name";
import { changedFiles } from "@/lib/workspace/changes";
import type { RunContext } from "./run-context";

/**
 * The part of a prompt that gives the repository's commands, filled in with real files so that they work as they stand.
 * `from` is the commit whose files are in the working tree.
 */
export async function describeCommands(
  { commands, campaign, base }: Pick<RunContext, "commands" | "campaign" | "base">,
  assignment: Assignment,
  from: string,
): Promise<string | false> {
  if (!campaign.exampleFiles) return false;
  const { git } = assignment;
  const { folder } = commands.recipe;
  const changes = from === base ? [] : await changedFiles(git, await git.mergeBase(base, from), from);
  const changed = changes.filter(({ status }) => status !== "deleted").map((change) => change.path);
  const example = await campaign.exampleFiles(assignment);
  const written = changed.filter(isTestFile);
  const wanted = written.length > 0 ? { lint: written, test: written } : example;
  const files = { lint: wanted.lint, test: wanted.test.filter((file) => commands.reaches(file)) };

  // Without files, a formatter would rewrite the whole repository. Coverloop runs it after the round anyway.
  const names = files.lint.length > 0 ? (["fix", "lint", "build", "test"] as const) : (["build", "test"] as const);
  const lines = names.flatMap(
    (name) => commands.line(name, name === "fix" || name === "lint" ? files.lint : files.test) ?? [],
  );
  if (lines.length === 0)
    return "## Commands\n\nThe app cannot be built here. CI runs your tests later, so check them by reading.";
  const testCommand = commands.line("test", files.test)?.trim() ?? "";
  return paragraphs(
    "## Commands that must pass",
    `Dependencies are installed.${folder && ` Run these in the folder ${codeSpan(folder)}, and keep the tests in it.`}`,
    codeBlock(lines.map((line) => respelled(line.trim())).join("\n"), "sh"),
    describeFiles(files.test, testCommand),
    await describeRunner(testCommand, folder, assignment),
  );
}

function describeFiles(files: string[], testCommand: string): string | false {
  const [file] = files;
  if (!file) return false;
  const suite = path.posix.parse(file).name;
  const filtersBySuite = !testCommand.includes(path.posix.basename(file)) && testCommand.includes(suite);
  const place = `They expect your tests in ${files.map(codeSpan).join(", ")}. If you put them elsewhere, change the commands to match.`;
  return filtersBySuite
    ? `${place} The test command picks suites by their file's name, so call yours ${codeSpan(suite)}.`
    : place;
}

async function describeRunner(testCommand: string, folder: string, { git, commit }: Assignment): Promise<string> {
  const { commandForCase, promptAdvice } = toolchainOf(testCommand);
  const name = await runnerNameOf(testCommand, (file) => git.readFile(commit, path.posix.join(folder, file)));
  const oneCase = commandForCase?.(testCommand, "NAME");
  return paragraphs(
    [
      name && `The tests run with ${name}.`,
      oneCase && oneCase !== testCommand && `While you work, ${codeSpan(oneCase)} runs one case by its name.`,
    ]
      .filter(Boolean)
      .join(" "),
    promptAdvice?.(testCommand),
  );
}
