import { LANGUAGES, languageOf } from "./index";
import { anyOf } from "./patterns";
import { isTestFile } from "./test-files";

interface Subject {
  path: string;
  /** The file's name without its extension or its test affix. */
  name: string;
  /** The language and the name, without case or separators. An index file takes the name of its folder. */
  key: string;
  /** Computed only once another file turns out to have the same key. */
  folders?: Set<string>;
}

/** These names say what kind of code a folder holds, but not which part of the app it is. */
const GENERIC_FOLDERS = new Set([
  ...["src", "source", "sources", "classes", "lib", "main", "unit", "spec", "specs"],
  ...LANGUAGES.flatMap(({ files }) => files.rootFolderNames),
]);
const INDEX_NAMES = new Set(LANGUAGES.flatMap(({ files }) => files.indexNames));
/** These tests drive the whole built app, so they belong to no single source file. */
const END_TO_END = anyOf(/(?:^|\/)e2e\/|\.e2e[.-]/, ...LANGUAGES.flatMap(({ files }) => files.endToEndTests));
/** For each extension in which another language's code is tested, that language's own extension. */
const TESTED_EXTENSIONS = new Map(
  LANGUAGES.flatMap(({ files, extensions }) => files.testedFrom.map((other) => [other, extensions[0]])),
);
const PART_OF_SUITE = /^(.*Tests?)(\+[^/]*)(\.\w+)$/;
const KIND_OF_TEST = /(?:[._-](?:unit|integration|int|snapshot)|Unit|Integration|Snapshot|Kt)$/;
/** Removing these from a name leaves the type that the file extends or implements, or what tests commonly call it. */
const QUALIFIERS = /\+.*|^Default(?=[A-Z])|Impl(?:ementation)?$|Screen(?=ViewModel$)/g;

type Finder = (source: string) => string[];

/** One run asks about the same list several times. */
const finders = new WeakMap<string[], Finder>();

/**
 * Finds each source file's own test files among the tracked files. A test is named after the source that it tests.
 * If several sources have that name, the test belongs to the one whose folders are most like its own.
 */
export function existingTestsFinder(trackedFiles: string[]): Finder {
  const finder = finders.get(trackedFiles) ?? indexTests(trackedFiles);
  finders.set(trackedFiles, finder);
  return finder;
}

function indexTests(trackedFiles: string[]): Finder {
  const sources = new Map<string, Subject[]>();
  const tests: Subject[] = [];
  for (const path of trackedFiles) {
    const name = testedName(path);
    if (name !== undefined) tests.push(subjectOf(path, name));
    else if (languageOf(path)) {
      const source = subjectOf(path, stemOf(path));
      append(sources, source.key, source);
    }
  }

  const testsBySource = new Map<string, string[]>();
  const unclaimed = new Map<string, string[]>();
  for (const test of tests.filter(({ path }) => !END_TO_END.test(path))) {
    // FooTests+Errors.swift is part of FooTests, unless there is a Foo+Errors.swift.
    const names = [test.name, test.name.replace(KIND_OF_TEST, ""), test.name.replace(QUALIFIERS, "")];
    const namesakes = names.map((name) => sources.get(subjectOf(test.path, name).key)).find(Boolean);
    if (!namesakes) append(unclaimed, test.key, test.path);
    for (const { path } of closest(test, namesakes ?? [])) append(testsBySource, path, test.path);
  }

  return (path) => {
    const own = testsBySource.get(path);
    if (own || !languageOf(path)) return own ?? [];
    // An extension shares the tests of its type. An implementation shares the tests that are named for its interface.
    const type = subjectOf(path, stemOf(path).replace(QUALIFIERS, ""));
    const owners = closest(type, sources.get(type.key) ?? []);
    if (owners.length > 0)
      return type.name === stemOf(path) ? [] : owners.flatMap((owner) => testsBySource.get(owner.path) ?? []);
    // StringTests does not count for String+Trimming, because String is not one of the app's own types.
    return path.includes("+") ? [] : (unclaimed.get(type.key) ?? []);
  };
}

/** Treats a test in a neighbouring language as one in the language that it tests: CartTest.java as CartTest.kt. */
function asKnownLanguage(path: string): string {
  const dot = path.lastIndexOf(".");
  const extension = TESTED_EXTENSIONS.get(path.slice(dot));
  return extension ? path.slice(0, dot) + extension : path;
}

function stemOf(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1, path.lastIndexOf("."));
}

/** The name of what the file tests, or undefined if it holds no tests. */
function testedName(path: string): string | undefined {
  const [, suite = path, part = "", extension = ""] = (path.includes("+") && PART_OF_SUITE.exec(path)) || [];
  const file = asKnownLanguage(suite + extension);
  const language = languageOf(file);
  return language && isTestFile(file) ? stemOf(file).replace(language.files.testAffix, "") + part : undefined;
}

function plain(name: string): string {
  return name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
}

function foldersOf(path: string): string[] {
  return path
    .split("/")
    .slice(0, -1)
    .map((folder) => plain(folder).replace(/(?:unit|android)?tests?$/, ""))
    .filter((folder) => folder !== "" && !GENERIC_FOLDERS.has(folder));
}

function subjectOf(path: string, name: string): Subject {
  const known = INDEX_NAMES.has(name) ? (foldersOf(path).at(-1) ?? name) : name;
  return { path, name, key: `${languageOf(asKnownLanguage(path))?.name}:${plain(known)}` };
}

/**
 * Among sources of the same name, picks those that share the most folders with `to`. A tie goes to the one with the
 * fewest other folders, and then to the exact spelling. If there is still a tie, all of them are returned.
 */
function closest(to: Subject, namesakes: Subject[]): Subject[] {
  if (namesakes.length < 2) return namesakes;
  const own = new Set(foldersOf(to.path));
  const likeness = namesakes.map((namesake) => {
    namesake.folders ??= new Set(foldersOf(namesake.path));
    const { folders, name } = namesake;
    let shared = 0;
    for (const folder of folders) if (own.has(folder)) shared++;
    return 1000 * shared - 2 * (folders.size - shared) + (name === to.name ? 1 : 0);
  });
  const best = likeness.reduce((first, second) => Math.max(first, second));
  return namesakes.filter((_, index) => likeness[index] === best);
}

function append<Value>(lists: Map<string, Value[]>, key: string, value: Value): void {
  if (!lists.get(key)?.push(value)) lists.set(key, [value]);
}
