import { languageOf } from "@/lib/languages";
import { isBuildScript, isSettingsFile } from "@/lib/languages/test-files";
import { layerClassifier } from "@/lib/layers/classify";
import { codeSpan } from "@/lib/platform/text";
import type { Settings } from "@/lib/settings/settings";
import { projectThatOmits } from "@/lib/toolchains/project-files";
import type { Git } from "@/lib/workspace/git";

/** Coverloop writes no tests in these languages, but a blocker may well be declared in one. */
const OTHER_SOURCE = /\.(h|m|mm|java|vue|svelte)$/;
/** Hidden folders, and those whose code belongs to a build tool. */
const TOOL_FOLDER = /(^|\/)(\.[^/]+|buildSrc|build-logic|fastlane|Tuist)\//;
const OUTSIDE = /^([/~]|[a-z]:)|(^|\/)\.\.(\/|$)/i;

export interface Layout {
  layers: Settings["layers"];
  testPaths: string[];
}

/** Says why a refactoring may not change the file, if its path shows that. The path must be normalised. */
export function whyNotAppCode(file: string, { layers, testPaths }: Layout): string | undefined {
  if (OUTSIDE.test(file)) return "it is outside the repository, or not written from its root";
  if (/[*?\p{Cc}]|\/$/u.test(file)) return "it is not the path of one file";
  if (isSettingsFile(file) || isBuildScript(file) || TOOL_FOLDER.test(file))
    return "it holds settings of the build, a linter, a test runner or CI";
  const layer = layerClassifier(layers, testPaths)(file);
  if (layer === "test" || layer === "generated" || layer === "vendored") return `it is ${layer} code`;
  return languageOf(file) || OTHER_SOURCE.test(file) ? undefined : "it is no source file";
}

export function describeRefusal(file: string, reason: string): string {
  return `A refactoring may not change ${codeSpan(file)}: ${reason}.`;
}

/** Says why one of the files may not be changed or made at this commit, if so. The web process cannot see all of that. */
export async function refusalOfFiles(
  git: Git,
  commit: string,
  files: string[],
  layout: Layout,
): Promise<string | undefined> {
  const tracked = await git.trackedFiles(commit);
  const whyNot = async (file: string): Promise<string | undefined> => {
    const mode = await git.run(["ls-tree", "--full-tree", "--format=%(objectmode)", commit, "--", file]);
    if (mode) return mode.startsWith("100") ? undefined : "it is a folder, a symbolic link or a submodule";
    const above = tracked.find((other) => file.startsWith(`${other}/`));
    if (above) return `${codeSpan(above)} is no folder of this repository`;
    const twin = tracked.find((other) => other.toLowerCase() === file.toLowerCase());
    if (twin) return `the repository spells it ${codeSpan(twin)}`;
    const project = await projectThatOmits(git, commit, file);
    return (
      project &&
      `it is new, and ${codeSpan(project)} would have to list it. Name a file that exists, or add an empty one to the project first`
    );
  };
  for (const file of files) {
    const reason = whyNotAppCode(file, layout) ?? (await whyNot(file));
    if (reason) return describeRefusal(file, reason);
  }
}
