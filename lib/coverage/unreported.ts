// Many coverage tools list only the files that a test has loaded. The others are wholly uncovered.
import { posix } from "node:path";
import { languageOf } from "@/lib/languages";
import type { Outline } from "@/lib/languages/outline";
import { isBuildScript, isSettingsFile, isTestFile, testCodeMatcher } from "@/lib/languages/test-files";
import { pathMatcher } from "@/lib/layers/patterns";
import type { FileCoverage } from "./report";

const SOURCE_FOLDER = /^(?:src|lib|app)\//;
const SIDE_FOLDERS = [
  "examples?|samples?|demos?|docs?|website|playgrounds?",
  "scripts?|tools|tooling|bin|ci|codegen|buildSrc|build-logic|fastlane",
  "bench(?:es|marks?)?|perf|profiling|fuzz(?:ers?|ing)?",
  "public|static|assets|templates?|dist|build|out|coverage",
].join("|");
/** Inside the sources, a folder with such a name is more likely a feature of the app. */
const BESIDE_THE_APP = new RegExp(`^(?:(?!(?:src|lib|app|sources)/)[^/]+/)*(?:${SIDE_FOLDERS})/`, "i");
const NEVER_THE_APP = /^site\/|(?:^|\/)(?:\.[^/]+|migrations)\/|(?:^|\/)(?:gulpfile|Gruntfile|manage|__main__)\.\w+$/;
const MANIFEST = /(?:^|\/)(?:package\.json|pyproject\.toml|setup\.py)$/;
const PYTHON_PACKAGE = /^(?:src\/)?[^/]+\/__init__\.py$/;
const ENTRY_POINT = /^(?:index|main|app|server)\.\w+$/;
const SCRIPT_NAME =
  /(?:^|[-_.])(?:bench(?:marks?)?|perf|fuzz(?:er)?|build(?:er)?|bundle|gen(?:erate)?|codegen|release|publish|deploy|(?:pre|post)?install|examples?|demo|bin)[-_.]/i;

/** The tracked files that are in a language of these reported paths, and that look like part of the app. */
export function appSources(trackedFiles: string[], reportedPaths: string[]): string[] {
  const languages = new Set(reportedPaths.flatMap((path) => languageOf(path) ?? []));
  return trackedFiles.filter((path) => {
    const language = languageOf(path);
    const isBeside = BESIDE_THE_APP.test(path) || NEVER_THE_APP.test(path);
    return language && languages.has(language) && !isBeside && !isBuildScript(path) && !isSettingsFile(path);
  });
}

/**
 * The app's source files that the report lacks because no test loads them. One that the coverage tool does not measure
 * is left out, as far as that can be told, since no test of it could be proven.
 */
export function unreportedSources(reported: FileCoverage[], trackedFiles: string[], modules: string[]): string[] {
  const paths = new Set(reported.map(({ path }) => path));
  const measuredFolders = new Set([...paths].flatMap(foldersOf));
  const testedFolders = new Set(trackedFiles.filter(isTestFile).flatMap(foldersOf));
  const measuredTops = new Set([...paths].map(topFolderOf));
  const isInModule = pathMatcher(modules.map((path) => `/${path}`));
  // Such a report has every file of the folders that it is about, so the other folders were left out on purpose.
  const listsUnloaded = new Set(
    reported.filter((file) => file.executableLines > 0 && file.coveredLines === 0).map(({ path }) => languageOf(path)),
  );

  const isScript = looseScriptMatcher(trackedFiles, [...paths]);
  const isBesidePackages = besidePackagesMatcher(trackedFiles, measuredTops);

  return appSources(trackedFiles, [...paths]).filter((path) => {
    if (isScript(path)) return false;
    // A package with tests of its own, and with no file in the report, is measured somewhere else.
    if (paths.has(path) || foldersOf(path).some((folder) => testedFolders.has(folder) && !measuredFolders.has(folder)))
      return false;
    const isAmongMeasured = measuredTops.has(topFolderOf(path)) || SOURCE_FOLDER.test(path) || isInModule(path);
    return isAmongMeasured || !(listsUnloaded.has(languageOf(path)) || isBesidePackages(path));
  });
}

/**
 * A package's root is where its scripts lie. A file there is part of the app only if it is the entry point, or if the
 * report has sources beside it and it is not named like a script.
 */
function looseScriptMatcher(trackedFiles: string[], reportedPaths: string[]): (path: string) => boolean {
  const roots = new Set([".", ...trackedFiles.filter((path) => MANIFEST.test(path)).map(posix.dirname)]);
  const sources = appSources(reportedPaths, reportedPaths).filter((path) => !isTestFile(path));
  const withSources = new Set(sources.map(posix.dirname));
  return (path) => {
    const [folder, name] = [posix.dirname(path), posix.basename(path)];
    return roots.has(folder) && !ENTRY_POINT.test(name) && (SCRIPT_NAME.test(name) || !withSources.has(folder));
  };
}

/** Where Python's packages are measured, a folder beside them that is no package holds scripts, whatever its name. */
function besidePackagesMatcher(trackedFiles: string[], measuredTops: Set<string>): (path: string) => boolean {
  const packages = new Set(trackedFiles.filter((path) => PYTHON_PACKAGE.test(path)).map(topFolderOf));
  const isTestCode = testCodeMatcher();
  const measuresPackages = [...packages].some((top) => measuredTops.has(top) && !isTestCode(`${top}__init__.py`));
  return (path) => measuresPackages && /\/.*\.py$/.test(path) && !packages.has(topFolderOf(path));
}

/** The coverage of a file that no test loads, or nothing if it holds nothing to test. */
export function uncoveredFile(path: string, outline: Outline | undefined): FileCoverage[] {
  if (!outline?.hasLogic) return [];
  const uncovered = Array.from({ length: outline.lines }, (_, index) => index + 1);
  return [
    { path, executableLines: Math.max(1, outline.codeLines), coveredLines: 0, lines: { covered: [], uncovered } },
  ];
}

/** Every folder above the file, except the root. */
function foldersOf(path: string): string[] {
  return Array.from(path.matchAll(/\//g), ({ index }) => path.slice(0, index));
}

function topFolderOf(path: string): string {
  return path.slice(0, path.indexOf("/") + 1);
}
