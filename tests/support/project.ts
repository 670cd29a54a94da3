import { inspectProject } from "@/lib/toolchains/inspect-project";
import { Project } from "@/lib/toolchains/project";
import { temporaryFolder } from "./folders";
import { runSync } from "./run-sync";

/** The text of a package.json with these development dependencies. */
export function packageJson(scripts = {}, dependencies = [], more = {}) {
  const devDependencies = Object.fromEntries(dependencies.map((name) => [name, "1"]));
  return JSON.stringify({ scripts, devDependencies, ...more });
}

/** What `init` proposes for these files, before it tries anything. `of` finds a module by its path. */
export async function proposalFor(files) {
  const folder = temporaryFolder(files);
  runSync("git", ["init", "--quiet"], { cwd: folder });
  const findings = inspectProject(await Project.open(folder));
  const paths = findings.modules?.map(({ path }) => path);
  return { ...findings, paths, of: (path) => findings.modules.find((module) => module.path === path) };
}
