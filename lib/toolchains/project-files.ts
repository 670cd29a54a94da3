import type { Git } from "@/lib/workspace/git";
import { TOOLCHAINS } from "./index";

const PROJECT_FILES = TOOLCHAINS.flatMap(({ projectFiles }) => projectFiles ?? []);

/** Whether this file lists a build's source files, so that adding a test changes it too. */
export function isProjectFile(file: string): boolean {
  return PROJECT_FILES.some((projectFiles) => projectFiles.isProjectFile(file));
}

/** The git tree, with the tests that it adds to the base listed in every project file that has to list them. */
export async function registerNewTests(git: Git, base: string, tree: string, testPaths: string[]): Promise<string> {
  let registered = tree;
  for (const projectFiles of PROJECT_FILES)
    registered = await projectFiles.registerNewTests(git, base, registered, testPaths);
  return registered;
}

/** The project file that would have to list this new file of the app, if there is one. */
export async function projectThatOmits(git: Git, commit: string, file: string): Promise<string | undefined> {
  for (const projectFiles of PROJECT_FILES) {
    const project = await projectFiles.projectThatOmits(git, commit, file);
    if (project) return project;
  }
}

/** Why an edit of this project file does more than list the new files, if it does. */
export async function whyNotOnlyRegistered(
  file: string,
  oldText: string,
  newText: string,
  newFiles: string[],
): Promise<string | undefined> {
  return PROJECT_FILES.find((each) => each.isProjectFile(file))?.whyNotOnlyRegistered(oldText, newText, newFiles);
}
