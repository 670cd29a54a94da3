import path from "node:path";
import { functionsIn, overlaps } from "@/lib/languages/faults/functions";
import { testFilesFor } from "@/lib/languages/test-placement";
import { abridge, codeBlock, codeSpan, paragraphs, plural } from "@/lib/platform/text";
import { describeTarget } from "@/lib/verification/describe-evidence";
import { readTexts } from "@/lib/verification/guard/commit-files";
import { checkPatterns } from "@/lib/verification/guard/team-patterns";
import { requireLevel } from "@/lib/verification/proof/level";
import { showFailure } from "@/lib/verification/show-failure";
import { verifyChange } from "@/lib/verification/verify-change";
import type { Assignment, Campaign } from "./campaign";
import { findExamples } from "./examples";
import { testingSkill } from "./testing-skill";

/** These hold wherever an agent writes tests that are proven. */
export const TEST_RULES = `- Assert on behaviour. Coverloop plants small faults in the code, such as \`<\` for \`<=\`, another string or a dropped call, and counts how many your tests catch.
- A person reads every case. Write none that catches no fault, and none that copies another.
- No sleeping, no real network, no suppressed lint rules.
- Do not commit. Leave your changes in the working tree.`;

const RULES = `- Change only tests, mocks, fakes, stubs and fixtures. Never change the code under test, its access control, or any build, lint or CI setting.
- Leave the test cases that were there before your change as they are. Do not remove any of them, and skip or focus none.
${TEST_RULES}`;

const SHOWN = { neighbours: 2, doubles: 4, listedDoubles: 60, sourceLength: 60_000, exampleLength: 4000 };

export const unitTests: Campaign = {
  name: "unit-tests",
  goal: "Unit tests that cover what is not covered yet, and catch faults in it.",
  finder: { kind: "coverage", description: "Files of the coverage report, as the selector ranks them" },
  title: (paths) =>
    `Add unit tests for ${paths.length === 1 ? path.posix.basename(paths[0] ?? "") : plural(paths.length, "file")}`,
  disclosure: "An AI agent wrote these tests. No person has reviewed them yet.",
  dryRunAction: "would write tests for",
  labels: [],
  commands: {},
  exampleFiles,
  measuresStrength: true,
  requireVerifiable(settings, commands) {
    requireLevel(settings.verification.level, commands);
    checkPatterns(settings.guard.patterns);
  },
  wording,
  instructions,
  verify: verifyChange,
  showBug: showFailure,
};

async function wording(assignment: Assignment): Promise<string> {
  return paragraphs(`## Rules\n\n${RULES}`, `## How tests are written here\n\n${await testingSkill(assignment)}`);
}

async function exampleFiles({ git, commit, sources }: Assignment): Promise<Record<"lint" | "test", string[]>> {
  const files = testFilesFor(
    sources.map((source) => source.path),
    await git.trackedFiles(commit),
  );
  return { lint: files, test: files };
}

async function instructions(assignment: Assignment): Promise<string> {
  const { sources } = assignment;
  const paths = sources.map((source) => source.path);
  return paragraphs(
    `## Goal\n\nUnit tests for ${paths.map(codeSpan).join(", ")} that cover what is not covered yet, and catch faults in it.`,
    sources.some(({ functions }) => functions) &&
      `Only this part counts, so leave the rest alone: ${describeTarget(sources)}. Reach what is private through its callers.`,
    await wording(assignment),
    await describeSources(assignment, "Its tests so far: add your cases here"),
  );
}

/** The code under test with its gaps, its own tests under this heading, and the examples to follow. */
export async function describeSources({ git, commit, sources }: Assignment, ownHeading: string): Promise<string> {
  const paths = sources.map((source) => source.path);
  const texts = await readTexts(git, commit, paths);
  const { own, neighbours, doubles } = await findExamples(git, commit, texts);

  const quote = async (file: string, maxLength: number): Promise<string> =>
    `${codeSpan(file)}\n${codeBlock(opening((await git.readFile(commit, file)) ?? "", maxLength))}`;
  const section = async (heading: string, files: string[], maxLength: number): Promise<string | false> =>
    files.length > 0 &&
    paragraphs(`## ${heading}`, ...(await Promise.all(files.map((file) => quote(file, maxLength)))));
  const gaps = sources.flatMap((source) => describeGaps(source, texts.get(source.path) ?? ""));
  const moreDoubles = doubles.slice(SHOWN.doubles, SHOWN.listedDoubles);

  return paragraphs(
    "## The code under test",
    ...[...texts].map(([file, text]) => `${codeSpan(file)}\n${codeBlock(abridge(numbered(text), SHOWN.sourceLength))}`),
    gaps.length > 0 && `## What is not covered\n\n${gaps.join("\n")}`,
    await section(ownHeading, own, SHOWN.sourceLength),
    await section(
      "Neighbouring tests: follow their place, naming and style",
      neighbours.slice(0, SHOWN.neighbours),
      SHOWN.exampleLength,
    ),
    await section(
      "Doubles and helpers that exist: use them before you write your own",
      doubles.slice(0, SHOWN.doubles),
      SHOWN.exampleLength,
    ),
    moreDoubles.length > 0 && `More doubles: ${moreDoubles.map(codeSpan).join(", ")}`,
  );
}

/** A test's imports, set-up and first cases are what an agent learns from. It can read the rest itself. */
function opening(text: string, maxLength: number): string {
  if (text.length <= maxLength) return text;
  return `${text.slice(0, text.lastIndexOf("\n", maxLength) + 1)}[… the file goes on …]`;
}

function numbered(text: string): string {
  const lines = text.trimEnd().split(/\r?\n/);
  const width = String(lines.length).length;
  return lines.map((line, index) => `${String(index + 1).padStart(width)} | ${line}`.trimEnd()).join("\n");
}

/** A list item with the gaps that lie in the target, if the report tells of any. */
function describeGaps({ path, functions, gaps }: Assignment["sources"][number], text: string): string[] {
  const parts = functions && functionsIn(path, text).filter(({ name }) => functions.includes(name));
  const counts = (gap: [number, number]): boolean => parts?.some((part) => overlaps(part, gap)) ?? true;
  const lines = gaps?.lines?.filter(counts).map(([from, to]) => (from === to ? from : `${from}-${to}`));
  const named = gaps?.functions
    ?.filter(({ line }) => !line || counts([line, line + 1]))
    .map(({ name, line }) => codeSpan(name) + (line ? ` (line ${line})` : ""));
  const places = lines?.length ? `lines ${lines.join(", ")}` : named?.join(", ");
  return places ? [`- ${codeSpan(path)}: ${places}`] : [];
}
