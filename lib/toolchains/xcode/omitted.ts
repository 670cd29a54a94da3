import path from "node:path";
import type { Git } from "@/lib/workspace/git";
import { isProjectFile, readProject } from "./project";
import { isInside } from "./register";

const COMPILED = /\.(swift|mm?)$/;

/**
 * The project that lists this new file's neighbours one by one, and so would not compile it. Packages and synchronized
 * folders find their files by themselves.
 */
export async function projectThatOmits(git: Git, commit: string, file: string): Promise<string | undefined> {
  if (!COMPILED.test(file)) return undefined;
  const tracked = await git.trackedFiles(commit);
  const sources = tracked.filter((other) => COMPILED.test(other));
  let folder = path.posix.dirname(file);
  while (folder !== "." && !sources.some((source) => isInside(folder, source))) folder = path.posix.dirname(folder);

  for (const projectFile of tracked.filter(isProjectFile)) {
    const { compiled, synchronizedFolders } = readProject(projectFile, (await git.readFile(commit, projectFile)) ?? "");
    const isFound = compiled.has(file) || synchronizedFolders.some((each) => isInside(each, file));
    if (!isFound && [...compiled].some((source) => isInside(folder, source))) return projectFile;
  }
}
