import path from "node:path";
import { testFilesFor } from "@/lib/languages/test-placement";
import { abridge, codeBlock, codeSpan, paragraphs } from "@/lib/platform/text";
import { APP_CHANGE_LABEL, UNBLOCK_CAMPAIGN } from "@/lib/settings/campaign-names";
import { describeTarget } from "@/lib/verification/describe-evidence";
import type { Assignment, Campaign, Start } from "../campaign";
import { testingSkill } from "../testing-skill";
import { describeSources, unitTests } from "../unit-tests";
import { refusalOfFiles } from "./named-files";
import { GOAL, RULES } from "./prompt-text";
import { requireFullProof, verifyRefactoring } from "./verify";
import { requireGreenSuite } from "./whole-suite";

const MAX_QUOTED_LENGTH = 20_000;

/**
 * The smallest refactoring that lets tests past a blocker. A run's first file gets the test, and all its files may
 * change. It finds none by itself.
 */
export const unblock: Campaign = {
  name: UNBLOCK_CAMPAIGN,
  goal: GOAL,
  finder: { kind: "search", description: "The files that an admin names", find: async () => [] },
  startedBy: "An admin asks for a refactoring under Blockers, in the dashboard or the API.",
  changesApp: true,
  title: ([tested = ""]) => `App change: make ${path.posix.basename(tested)} testable`,
  disclosure:
    "This changes the app itself. An AI agent refactored it to let tests in, and wrote the tests. No person has reviewed it yet.",
  dryRunAction: "would refactor",
  labels: [APP_CHANGE_LABEL],
  commands: {},
  exampleFiles,
  measuresStrength: true,
  requireVerifiable(settings, commands) {
    requireFullProof(settings);
    unitTests.requireVerifiable(settings, commands);
  },
  checkStart,
  wording,
  instructions,
  verify: verifyRefactoring,
};

async function checkStart({ commands, settings, commit, paths, onStep }: Start): Promise<string | undefined> {
  if (!settings.unblock.enabled) return "Refactorings were switched off before this one began.";
  const layout = { layers: settings.layers, testPaths: commands.config.testPaths };
  const refusal = await refusalOfFiles(commands.workspace.git, commit, paths, layout);
  if (refusal) return refusal;
  unblock.requireVerifiable(settings, commands);
  onStep("Running the whole suite before any change");
  await requireGreenSuite(commands, commit, "Mend the branch. The run then goes on by itself.");
}

async function wording(assignment: Assignment): Promise<string> {
  const skill = await testingSkill({ ...assignment, sources: assignment.sources.slice(0, 1) });
  return paragraphs(
    `## Rules\n\n${RULES}`,
    `## How tests are written here\n\nWhere this forbids a change of the app, or adds cases to a file that exists, the rules above come first.\n\n${skill}`,
  );
}

/** The tests go into a new file, so one that exists lends it only its place. */
async function exampleFiles({ git, commit, sources }: Assignment): Promise<Record<"lint" | "test", string[]>> {
  const tested = sources[0]?.path ?? "";
  const { name } = path.posix.parse(tested);
  const tracked = await git.trackedFiles(commit);
  const beside = (file: string): string => {
    const { dir, base } = path.posix.parse(file);
    return path.posix.join(
      dir,
      base.replace(name, () => name + (/^[A-Z]/.test(name) ? "Isolated" : "_isolated")),
    );
  };
  const files = testFilesFor([tested], tracked)
    .slice(0, 1)
    .map((file) => (tracked.includes(file) ? beside(file) : file))
    .filter((file) => !tracked.includes(file));
  return { lint: files, test: files };
}

async function instructions(assignment: Assignment): Promise<string> {
  const { git, commit, sources, brief } = assignment;
  const [tested, others] = [sources.slice(0, 1), sources.slice(1)];
  const names = (files: typeof sources): string => files.map((file) => codeSpan(file.path)).join(", ");
  const quoted = others.map(async ({ path: file }) => {
    const text = await git.readFile(commit, file);
    return `${codeSpan(file)}\n${text === null ? "It does not exist yet. Create it only if you need it." : codeBlock(abridge(text, MAX_QUOTED_LENGTH))}`;
  });
  const part = describeTarget(tested);
  return paragraphs(
    `## Goal\n\nThe smallest refactoring that lets unit tests reach ${names(tested)}, and tests of that file which use it.`,
    part && `Only this part needs tests, and it must keep its names: ${part}.`,
    brief,
    await wording(assignment),
    `## The app's files that you may change\n\n${names(sources)}`,
    ...(await Promise.all(quoted)),
    await describeSources({ ...assignment, sources: tested }, "Its tests so far: leave them as they are"),
  );
}
