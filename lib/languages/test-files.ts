import path from "node:path";
import picomatch from "picomatch";
import { LANGUAGES, languageOf } from "./index";
import { anyOf } from "./patterns";

const CONVENTIONS = LANGUAGES.map(({ files }) => files);

const TEST_FOLDER =
  /^(tests?|Tests|e2e|__(tests|snapshots)__|(unit|integration)[-_]?tests?|(?!AB)[^/]*[^/\s]\s?Tests)$/;
const SUPPORT_FOLDER =
  /^(testing|test[-_]?(support|helpers?|utils?|utilities|kit|doubles|data|fixtures)|(?!AB)\w*Test(s|ing)?[ _-]?(Support|Helpers?|Utils?|Utilities|Kit|Doubles|Data|Fixtures|Foundation))$/;
const DOUBLE_FOLDER = /^(__mocks__|[mM]ocks?|[fF]akes|[sS]tubs|[sS]pies|[A-Z]\w*(Mocks|Fakes))$/;
const FIXTURE_FOLDER = /^(__fixtures__|[fF]ixtures|test[-_]?data|__Snapshots__)$/;
const LANGUAGE_TEST_FOLDER = anyOf(...CONVENTIONS.flatMap(({ testFolders }) => testFolders));
const UNMISTAKABLE_TEST = anyOf(...CONVENTIONS.flatMap(({ unmistakableTests }) => unmistakableTests));
/** Below these, a folder that is named like a test folder is a package or a feature of the app. */
const APP_SOURCES = anyOf(...CONVENTIONS.flatMap(({ appFolders }) => appFolders));

const DOUBLE_AFFIX =
  /^(Mock|Fake|Stub|Spy)(?=[A-Z])|(?<=[a-zA-Z+])(Mock|Fake|Stub|Spy)s?$|\+Fixtures?$|^(mock|fake|stub)s?([-_]|(?=[A-Z])|$)|[-_](mock|fake|stub)s?$/;
const SUPPORT_NAME = anyOf(
  /\.(mocks?|fakes?|stubs?|fixtures?)$/,
  /(^|[-_.])test[-_]?([uU]tils|[hH]elpers?|[sS]etup)$|Test(Helpers?|Support|Fixtures)$/,
  ...CONVENTIONS.flatMap(({ testSetupNames }) => testSetupNames),
);

/** These files control git, CI or Coverloop, whichever folder they are in. */
const CONTROL_FILE =
  /(^|\/)\.(github|gitlab|circleci|buildkite|husky)\/|(^|\/)\.(git(attributes|ignore|modules)|coverloop\.yml|gitlab-ci\.yml)$/;
const SETTINGS_FILE = anyOf(
  /^\.(?!(git)?keep$)/,
  /\.(lock|bazel|bzl)$/,
  /^(Makefile|Dockerfile|Jenkinsfile|BUILD|CODEOWNERS|CLAUDE\.md|AGENTS\.md)$/,
  ...CONVENTIONS.flatMap(({ settingsFiles }) => settingsFiles),
);
const BUILD_SCRIPT = anyOf(...CONVENTIONS.flatMap(({ buildScripts }) => buildScripts));
const LOADED_UNASKED = anyOf(...CONVENTIONS.flatMap(({ loadedUnasked }) => loadedUnasked));

/** Whether adding this file can change tests that do not import it. */
export function isLoadedUnasked(file: string): boolean {
  return LOADED_UNASKED.test(file);
}

function foldersOf(file: string): string[] {
  const appSources = file.match(APP_SOURCES);
  return (appSources ? file.slice(0, (appSources.index ?? 0) + 1) : file).split("/").slice(0, -1);
}

function isInTestFolder(file: string): boolean {
  const folders = foldersOf(file);
  const sources = folders.indexOf("Sources");
  return (
    LANGUAGE_TEST_FOLDER.test(file) ||
    folders[0] === "Test" ||
    (folders[0] === "spec" && languageOf(file) !== undefined) ||
    folders.some(
      (folder, index) =>
        SUPPORT_FOLDER.test(folder) ||
        (TEST_FOLDER.test(folder) && (sources < 0 || index < sources || folder === "Tests")),
    )
  );
}

const isIn = (folder: RegExp, file: string): boolean =>
  file
    .split("/")
    .slice(0, -1)
    .some((name) => folder.test(name));

/** Whether the file is named as one that holds test cases. */
export function isTestFile(file: string): boolean {
  return (languageOf(file)?.files.testFile.test(file) ?? false) && !isFixture(file);
}

/** Whether the file is data that tests read, even if it looks like code. */
export function isFixture(file: string): boolean {
  return isIn(FIXTURE_FOLDER, file) && !UNMISTAKABLE_TEST.test(file);
}

/**
 * The name of what a double stands in for, such as `Cart` for `MockCart.swift`. Undefined if the file is not named like
 * a double.
 */
export function doubledName(file: string): string | undefined {
  const { name } = path.posix.parse(file);
  return languageOf(file) && DOUBLE_AFFIX.test(name) ? name.replace(DOUBLE_AFFIX, "").replace(/\+$/, "") : undefined;
}

function isSupportByName(file: string): boolean {
  return SUPPORT_NAME.test(path.posix.parse(file).name) && (languageOf(file) !== undefined || file.endsWith(".json"));
}

/** Whether the file holds mocks, fakes or other help for tests. */
export function isDouble(file: string): boolean {
  // This is a quick way out: every pattern below contains one of these words, and most of an app's paths contain none.
  if (!/test|spec|mock|fake|stub|spy|spies|fixture|setup/i.test(file)) return false;
  const isHelper = isIn(SUPPORT_FOLDER, file) || (isInTestFolder(file) && isIn(/^(doubles|support|helpers)$/i, file));
  return (
    !isTestFile(file) &&
    (isHelper || isIn(DOUBLE_FOLDER, file) || isSupportByName(file) || doubledName(file) !== undefined)
  );
}

/** Whether the file sets up a build, a linter, a test runner or CI. Among fixtures, such a file is only data. */
export function isSettingsFile(file: string): boolean {
  return CONTROL_FILE.test(file) || (SETTINGS_FILE.test(path.posix.basename(file)) && !isFixture(file));
}

/** Whether the file is code that a build tool runs, such as `setup.py`. No coverage report lists such a file. */
export function isBuildScript(file: string): boolean {
  return BUILD_SCRIPT.test(path.posix.basename(file));
}

/**
 * How sure it is that a file is test code. It is `certain` if the file lies among tests. It is `by-name` if only its
 * name says so, which can mislead: `PayStub.swift` may well be part of the app.
 */
export type TestCodeSign = "certain" | "by-name" | undefined;

/**
 * Returns a function that tells how surely a path is test code. `testPaths` are the repository's own patterns for it.
 */
export function testCodeSigns(testPaths: string[] = []): (file: string) => TestCodeSign {
  const isListed = picomatch(
    testPaths.flatMap((pattern) => [pattern, `${pattern.replace(/\/$/, "")}/**`]),
    { dot: true },
  );
  return (file) => {
    if (
      isListed(file) ||
      isInTestFolder(file) ||
      isIn(DOUBLE_FOLDER, file) ||
      isIn(FIXTURE_FOLDER, file) ||
      isSupportByName(file)
    )
      return "certain";
    return isTestFile(file) || doubledName(file) !== undefined ? "by-name" : undefined;
  };
}

/** Tells tests, doubles and fixtures from the app's own files, by path alone. */
export function testCodeMatcher(testPaths: string[] = []): (file: string) => boolean {
  const signOf = testCodeSigns(testPaths);
  return (file) => signOf(file) !== undefined;
}

/**
 * The files that are in the source's language, sorted so that those which share the most folders with it come first.
 */
export function nearest(source: string, files: string[]): string[] {
  const folders = new Set(source.split("/").slice(0, -1));
  const language = languageOf(source);
  return files
    .filter((file) => languageOf(file) === language)
    .map((file) => ({ file, shared: file.split("/").filter((segment) => folders.has(segment)).length }))
    .sort((a, b) => b.shared - a.shared || (a.file < b.file ? -1 : 1))
    .map(({ file }) => file);
}
