import path from "node:path";
import { languageOf } from "@/lib/languages";
import { supportPrint } from "@/lib/languages/case-support";
import { fingerprint } from "@/lib/languages/code/fingerprint";
import type { PrintedCase } from "@/lib/languages/printed-cases";
import { isSettingsFile, isTestFile } from "@/lib/languages/test-files";
import { readTestSource } from "@/lib/languages/test-source";
import { changedFiles } from "@/lib/workspace/changes";
import type { Git } from "@/lib/workspace/git";
import { textsOf } from "@/lib/workspace/texts";

/** Code that tests in a known language can run, though Coverloop does not parse it. */
const OTHER_CODE = /\.(java|scala|groovy|m|mm|h|c|cc|cpp|rs|pyx|vue|svelte|astro|sql)$/;
const TOP_LEVEL_NAME =
  /^(?:[@\w]+ )*(?:class|struct|enum|actor|object|protocol|interface|extension|func?|va[lr]|let) (\w+)/gm;
const PARSED_SOURCES = 10;
/** In a large app, names lead from one file to nearly all others. So only the nearest count. */
const MAX_FILES_READ = 500;

/** The change from one commit to another, as it bears on a test. */
export class Change {
  private readonly prints = new Map<string, Promise<boolean>>();

  private constructor(
    private readonly git: Git,
    private readonly commits: [from: string, to: string],
    private readonly changed: string[],
    private readonly isTestCode: (file: string) => boolean,
  ) {}

  static async between(git: Git, from: string, to: string, isTestCode: (file: string) => boolean): Promise<Change> {
    const changed = (await changedFiles(git, from, to)).map((change) => change.path);
    return new Change(git, [from, to], changed, isTestCode);
  }

  /** The changed files of the app that a test in this file could run. Empty if only their comments and layout changed. */
  async sourcesFor(testFile: string): Promise<string[]> {
    const sources = this.changed.filter(
      (file) =>
        (languageOf(file) === languageOf(testFile) || OTHER_CODE.test(file)) &&
        !this.isTestCode(file) &&
        !isSettingsFile(file),
    );
    if (sources.length > PARSED_SOURCES) return sources;
    const differing = [];
    for (const file of sources) if (await this.differs(file, codePrint)) differing.push(file);
    return differing;
  }

  /** Whether the change has any of these files. */
  hasAny(files: string[]): boolean {
    const changed = new Set(this.changed);
    return files.some((file) => changed.has(file));
  }

  /** Whether the test file or its helpers name any of these sources. */
  async namesAny(testFile: string, sources: string[]): Promise<boolean> {
    const words = await this.wordsReachedFrom(testFile);
    return sources.some((file) => isNamed(file, words));
  }

  /** Like `namesAny`, but also through the sources that the test was written for or names, and those that they name in turn. */
  async reachesAny(testFile: string, writtenFor: string[], sources: string[]): Promise<boolean> {
    if (sources.length === 0) return false;
    if (sources.some((file) => writtenFor.includes(file))) return true;
    const words = await this.wordsReachedFrom(testFile, writtenFor);
    for (const file of sources) if (isNamed(file, words) || (await this.declaresAny(file, words))) return true;
    return false;
  }

  /** The changed sources that the test was written for, or that its file or its helpers name. */
  async sourcesUnderTest(testFile: string, writtenFor: string[]): Promise<string[]> {
    const sources = await this.sourcesFor(testFile);
    if (sources.length === 0) return [];
    const words = await this.wordsReachedFrom(testFile);
    return sources.filter((file) => writtenFor.includes(file) || isNamed(file, words));
  }

  /** Whether the case changed, or any test code that it depends on. */
  async touches(before: PrintedCase, after: PrintedCase): Promise<boolean> {
    if (before.fingerprint !== after.fingerprint) return true;
    if (before.sharedFingerprint !== after.sharedFingerprint) {
      const [old, now] = await this.versionsOf(before.path, after.path);
      if (supportPrint(before.path, old, before) !== supportPrint(after.path, now, after)) return true;
    }
    const others = this.changed.filter((file) => this.isTestCode(file) && file !== before.path && file !== after.path);
    if (others.length === 0) return false;
    const words = await this.wordsReachedFrom(after.path);
    for (const file of others)
      if ((await this.isUsed(file, after.path, words)) && (await this.differs(file, supportPrint))) return true;
    return false;
  }

  /** Goes by names, so it may take a file for used that is not. */
  private async isUsed(file: string, testFile: string, words: Set<string>): Promise<boolean> {
    const { name } = path.posix.parse(file);
    const language = languageOf(file);
    if (language?.files.testSetupNames.some((pattern) => pattern.test(name))) return true;
    // A snapshot is named after its test, or lies in a folder that is. A runner finds a mock of a module by itself.
    if (!language && file.includes(path.posix.parse(testFile).name)) return true;
    if (/(^|\/)__mocks__\//.test(file)) return true;
    // A test is often named like the source, which every test of that source names too.
    return words.has(isTestFile(file) ? name : stemOf(file)) || this.declaresAny(file, words);
  }

  /** Swift and Kotlin need no import to use what another file declares. */
  private async declaresAny(file: string, words: Set<string>): Promise<boolean> {
    const language = languageOf(file);
    const text =
      language && language.layers.typePerFileExtensions.length > 0 ? (await this.versionsOf(file)).join("\n") : "";
    return [...text.matchAll(TOP_LEVEL_NAME)].some(([, declared = ""]) => words.has(declared));
  }

  /** The words of the test file, of the helpers that it names, and so on. With `sources`, the app's files count too. */
  private async wordsReachedFrom(testFile: string, sources?: string[]): Promise<Set<string>> {
    const [, to] = this.commits;
    const mayBeUsed = (file: string): boolean =>
      !!languageOf(file) && (this.isTestCode(file) ? !isTestFile(file) : !!sources);
    const unread = new Set((await this.git.trackedFiles(to)).filter(mayBeUsed));
    const words = new Set<string>();
    let [next, left] = [[testFile, ...(sources ?? [])], MAX_FILES_READ];
    while (next.length > 0) {
      for (const file of next) unread.delete(file);
      const blobs = next.map((file) => `${to}:${file}`);
      for (const text of (await textsOf(this.git, blobs)).values())
        for (const [word] of [...text.matchAll(/\w+/g), ...text.matchAll(/[\w-]+/g)]) words.add(word);
      left -= next.length;
      next = [...unread].filter((file) => isNamed(file, words)).slice(0, Math.max(0, left));
    }
    return words;
  }

  private differs(file: string, print: (path: string, text: string) => string): Promise<boolean> {
    const differs =
      this.prints.get(file) ?? this.versionsOf(file).then(([old, now]) => print(file, old) !== print(file, now));
    this.prints.set(file, differs);
    return differs;
  }

  /** A file that is not there is empty. */
  private async versionsOf(before: string, after = before): Promise<[string, string]> {
    const [from, to] = this.commits;
    return [(await this.git.readFile(from, before)) ?? "", (await this.git.readFile(to, after)) ?? ""];
  }
}

function codePrint(file: string, text: string): string {
  const source = readTestSource(file, text);
  return source ? fingerprint(source.root) : text;
}

/** Swift's `Cart+Tax.swift` extends `Cart`. */
function isNamed(source: string, words: Set<string>): boolean {
  return words.has(stemOf(source).replace(/\+.*/, ""));
}

/** How other code names the file. An index stands for its folder. */
function stemOf(file: string): string {
  const stem = path.posix.basename(file).split(".", 1).join();
  return languageOf(file)?.files.indexNames.includes(stem) ? path.posix.basename(path.posix.dirname(file)) : stem;
}
