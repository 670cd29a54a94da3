import { testCodeMatcher } from "@/lib/languages/test-files";
import { readTestSource } from "@/lib/languages/test-source";
import { codeSpan } from "@/lib/platform/text";
import { isProjectFile } from "@/lib/toolchains/project-files";
import type { ProofRequest } from "@/lib/verification/proof/request";
import type { Failure } from "@/lib/verification/verdict";
import { applyPatch, binaryPatch, changedFiles, createCommit, type FileChange } from "@/lib/workspace/changes";
import type { Git } from "@/lib/workspace/git";
import { importsTestCode } from "./loaded-tests";

/** With a fixed date, rounds that share a refactoring share its commit, and so its measured coverage. */
const ANY_DATE = new Date("2000-01-01T00:00:00Z");

const NO_REFACTORING: Failure = {
  stage: "guard",
  code: "no-change",
  message:
    "The change refactors none of the named files. If they are not enough, or the file can be tested as it is, report that as your blocker.",
};

const INLINE_TESTS_CHANGED: Failure = {
  stage: "guard",
  code: "existing-test-changed",
  message:
    "The doctests or in-source tests of this file have changed. Put them back as they were, and write yours in a new file.",
};

export interface Refactoring {
  /** The named files that it changes or adds. */
  files: string[];
  /** The base with those changes alone. It is never pushed. */
  commit: string;
}

/** Takes the refactoring apart from the new tests, or says why the change is more than those two. */
export async function splitChange({ commands, base, head, sources }: ProofRequest): Promise<Refactoring | Failure[]> {
  const { git } = commands.workspace;
  const isTestCode = testCodeMatcher(commands.config.testPaths);
  const appAt = async (commit: string): Promise<string> =>
    (await Promise.all(sources.map((source) => git.readFile(commit, source)))).join("\n");
  const [appBefore, app] = [await appAt(base), await appAt(head)];
  const refusalOf = ({ path, status, mode }: FileChange): Pick<Failure, "code" | "message"> | undefined => {
    const outside = (message: string) => ({ code: "outside-paths", message });
    if (sources.includes(path))
      return status === "deleted" || !mode.startsWith("100")
        ? outside("This file may be edited, but not removed or made a link.")
        : undefined;
    // The guard checks that an Xcode project only registers the new tests.
    if (isProjectFile(path)) return undefined;
    if (!isTestCode(path))
      return outside(`Of the app, only ${sources.map(codeSpan).join(", ")} may change. Put this file back as it was.`);
    // The old tests may never load a blocked file, so they would not notice that part of it lies among the new tests.
    if (importsTestCode(app, path, isTestCode) && !importsTestCode(appBefore, path, isTestCode))
      return outside("The app now imports this test code. Keep all of the app's code in the named files.");
    if (status === "added") return undefined;
    const message = "A refactoring must pass the tests as they are. Put this file back, and write yours in a new one.";
    return { code: "existing-test-changed", message };
  };

  const changes = await changedFiles(git, base, head);
  const failures = changes.flatMap((change): Failure | [] => {
    const refusal = refusalOf(change);
    return refusal ? { stage: "guard", path: change.path, ...refusal } : [];
  });
  if (failures.length > 0) return failures;
  const files = sources.filter((source) => changes.some(({ path }) => path === source));
  if (files.length === 0) return [NO_REFACTORING];
  for (const path of files) {
    if ((await inlineTestsAt(git, base, path)) !== (await inlineTestsAt(git, head, path)))
      failures.push({ ...INLINE_TESTS_CHANGED, path });
  }
  if (failures.length > 0) return failures;

  const tree = await applyPatch(git, base, await binaryPatch(git, base, head, files));
  return { files, commit: await createCommit(git, { tree, parents: [base], message: "Refactor", date: ANY_DATE }) };
}

async function inlineTestsAt(git: Git, commit: string, file: string): Promise<string> {
  const source = readTestSource(file, (await git.readFile(commit, file)) ?? "");
  return JSON.stringify(source?.language.inlineTests(source).sort() ?? []);
}
