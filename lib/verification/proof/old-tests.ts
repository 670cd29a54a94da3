import path from "node:path";
import { languageOf } from "@/lib/languages";
import { existingTestsFinder } from "@/lib/languages/existing-tests";
import { findFaults } from "@/lib/languages/faults/find-faults";
import { listTestCases } from "@/lib/languages/test-cases";
import { isFixture, isTestFile, nearest, testCodeMatcher } from "@/lib/languages/test-files";
import { filesMatching, readTexts } from "../guard/commit-files";
import type { Proof } from "./proof";

const MAX_FILES_READ = 50;
const MAX_RELATED_FILES = 8;

/** The base's test files in the language of the new ones, the nearest first. */
export async function oldTestFiles({ commands, base, tests }: Proof): Promise<string[]> {
  const { git } = commands.workspace;
  const tracked = await git.trackedFiles(base);
  const nearestOf = (files: string[]): string[] =>
    nearest(tests.files[0] ?? "", files).filter((file) => commands.reaches(file));
  const named = nearestOf(tracked.filter(isTestFile));
  if (named.length > 0) return named;

  // Some runners take every file in a folder, as Mocha does in `test`. Only its text then tells a test from a helper.
  const isTestCode = testCodeMatcher(commands.config.testPaths);
  const found: string[] = [];
  for (const file of nearestOf(tracked.filter((each) => isTestCode(each) && !isFixture(each))).slice(0, MAX_FILES_READ))
    if (listTestCases(file, (await git.readFile(base, file)) ?? "").length > 0) found.push(file);
  return found;
}

/**
 * The old test files that are run against faults: those that the change edits, those named after a source, and those
 * that use one. Where there are only a few, it is all of them.
 */
export async function relatedTestFiles(proof: Proof): Promise<string[]> {
  const { commands, base, sources, tests } = proof;
  const { git } = commands.workspace;
  const old = await oldTestFiles(proof);
  if (old.length <= MAX_RELATED_FILES) return old;

  const related = [...tests.files, ...sources.flatMap(existingTestsFinder(await git.trackedFiles(base)))];
  const isOld = new Set(old);
  for (const source of sources) {
    const [language, { name }] = [languageOf(source), path.posix.parse(source)];
    if (!language || !/^[\w-]+$/.test(name)) continue;
    const users = nearest(source, await filesMatching(git, base, language.useOf(name), language.extensions));
    related.push(...users);
    // A package's tests often import all of it through its index file.
    const hasIndex = users.some((user) => language.files.indexNames.includes(path.posix.parse(user).name));
    if (hasIndex && !users.some((user) => isOld.has(user))) related.push(...(await callersOf(proof, source, isOld)));
  }
  return [...new Set(related)].filter((file) => isOld.has(file)).slice(0, MAX_RELATED_FILES);
}

/** The test files that call a function by one of the source's names. Those that call the most come first. */
async function callersOf({ commands, base }: Proof, source: string, testFiles: Set<string>): Promise<string[]> {
  const { git } = commands.workspace;
  const functions = findFaults(source, (await git.readFile(base, source)) ?? "").map((fault) => fault.function);
  const names = [...new Set(functions)].filter((name) => /^\w+$/.test(name));
  if (names.length === 0) return [];
  const call = `[^[:alnum:]_](${names.join("|")})\\(`;
  const found = await filesMatching(git, base, call, languageOf(source)?.extensions ?? []);
  const callers = nearest(source, found).filter((file) => testFiles.has(file));
  const texts = await readTexts(git, base, callers.slice(0, MAX_FILES_READ));
  return [...texts]
    .map(([file, text]) => ({ file, count: names.filter((name) => text.includes(`${name}(`)).length }))
    .sort((a, b) => b.count - a.count)
    .map(({ file }) => file);
}
