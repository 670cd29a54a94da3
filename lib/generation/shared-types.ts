import { languageOf } from "@/lib/languages";
import {
  addedTypes,
  clashesAt,
  clashesBetween,
  clashesWithin,
  type DeclaredType,
  describeClash,
  doublesIn,
  targetFolderOf,
} from "@/lib/languages/declared-types";
import { isTestFile, nearest } from "@/lib/languages/test-files";
import { db } from "@/lib/platform/database";
import { codeSpan, paragraphs } from "@/lib/platform/text";
import type { Failure } from "@/lib/verification/verdict";
import { moduleOf } from "@/lib/workspace/modules";
import type { RunContext } from "./run-context";

const MAX_LISTED = 100;

function typeNamesCanClash({ run }: RunContext): boolean {
  return run.paths.some((path) => languageOf(path)?.sharedTypes);
}

/** The types that older open pull requests will add to test targets. The oldest pull request keeps a contested name. */
async function pendingTypes({ run, mirror: { git }, base }: RunContext): Promise<DeclaredType[]> {
  const { repositoryId, baseBranch, pullRequestId } = run;
  const open = await db().pullRequest.findMany({
    where: { repositoryId, baseBranch, state: "open" },
    select: { id: true, head: true },
    orderBy: { number: "asc" },
  });
  const types: DeclaredType[] = [];
  for (const { id, head } of open) {
    if (id === pullRequestId) break;
    if (await git.commitOf(head)) types.push(...(await addedTypes(git, base, head)));
  }
  return types;
}

/** The folder of the test target that the module names, else that of the nearest test. */
async function targetFolderFor(
  { run, config, mirror: { git } }: RunContext,
  commit: string,
): Promise<string | undefined> {
  const [source = ""] = run.paths;
  const tests = nearest(source, (await git.trackedFiles(commit)).filter(isTestFile));
  const folders = tests.flatMap((test) => targetFolderOf(test) ?? []);
  const testTarget = moduleOf(config, source)?.vars.testTarget;
  return folders.find((folder) => folder.split("/").at(-1) === testTarget) ?? folders[0];
}

/**
 * Lists for the prompt the type names that are taken, both in the agent's checkout and in pull requests that it cannot
 * see.
 */
export async function describeTakenTypes(context: RunContext, commit: string): Promise<string | false> {
  if (!typeNamesCanClash(context)) return false;
  const list = (opening: string, types: Pick<DeclaredType, "name" | "path">[]): string | false =>
    types.length > 0 &&
    paragraphs(
      opening,
      types
        .slice(-MAX_LISTED)
        .map(({ name, path }) => `- ${codeSpan(name)} in ${codeSpan(path)}`)
        .join("\n"),
    );
  const folder = await targetFolderFor(context, commit);
  return paragraphs(
    list(
      "## Doubles that the test target declares\n\nUse these, and declare none of them again.",
      folder ? await doublesIn(context.mirror.git, commit, folder) : [],
    ),
    list(
      "## Doubles that open pull requests will add\n\nDeclare no type with one of these names in the same target.",
      (await pendingTypes(context)).filter(({ isPrivate, name }) => !isPrivate && !name.endsWith("Tests")),
    ),
  );
}

/**
 * Finds types that another pull request also adds. Two that each add MockUserClient would merge cleanly and break the
 * base's build.
 */
export async function duplicateTypes(context: RunContext, commit: string): Promise<Failure[]> {
  if (!typeNamesCanClash(context)) return [];
  const { mirror, run } = context;
  await mirror.fetch();
  const base = await mirror.requireTip(run.baseBranch);
  const added = await addedTypes(mirror.git, base, commit);
  const clashes = [
    ...(await clashesWithin(mirror.git, commit, added)),
    ...(await clashesAt(mirror.git, base, added)),
    ...clashesBetween(added, await pendingTypes({ ...context, base })),
  ];
  return [...new Map(clashes.map((clash) => [clash.ours, clash])).values()].map((clash) => ({
    stage: "guard",
    code: "duplicate-type",
    path: clash.ours.path,
    line: clash.ours.line,
    message: describeClash(clash),
  }));
}
