import { type Code, readCode } from "./code/code";
import { languageOf } from "./index";
import type { Language, TestCase } from "./language";
import { parseFile } from "./syntax";

/** A parsed file of test code. */
export interface TestSource extends Code {
  language: Language;
  /** These include the cases that a runner would not find. */
  cases: TestCase[];
}

/** Null if the file is in no known language. */
export function readTestSource(path: string, text: string): TestSource | null {
  const language = languageOf(path);
  const syntax = language && parseFile(path, language.grammar.makeParsable(text));
  if (!language || !syntax) return null;
  const code = readCode(path, text, syntax, language.grammar);
  return { ...code, language, cases: language.cases(code) };
}

/** A case's name, after those of the suites around it. */
export function fullName({ suites, name }: Pick<TestCase, "suites" | "name">): string {
  return [...suites, name].join(" › ");
}
