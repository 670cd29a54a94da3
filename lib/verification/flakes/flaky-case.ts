import { fingerprint } from "@/lib/languages/code/fingerprint";
import { decodeSource } from "@/lib/languages/faults/encoding";
import type { TestCase } from "@/lib/languages/language";
import { fullName, readTestSource, type TestSource } from "@/lib/languages/test-source";
import { sha256 } from "@/lib/platform/secrets";
import type { Git } from "@/lib/workspace/git";

/** The case that a change fixes or removes, as it was when the work began. */
export type FlakyCase = {
  /** After the names of its suites. */
  name: string;
  print: string;
  /** The prints of our other cases near it. Any case that is not among them is a person's. */
  ours: string[];
  /** What CI saw, how the case was made to fail, and why it is removed. Markdown. */
  history: string;
  reproduction?: Reproduction;
};

/** How one run of the case differs from the plain test command. */
export type Surroundings = {
  /** The number of one of the proof's repeat runs, and the kinds of its variations that apply. */
  varied?: { repeat: number; kinds: string[] };
  /** Without it, the case runs with the rest of its file. */
  company?: "alone" | "neighbours";
};

export type Reproduction = {
  surroundings: Surroundings;
  /** Ends the sentence "The case fails …". */
  description: string;
  /** Set if it fails only now and then: the share of the runs in which it did. */
  chance?: number;
  /** A line for a shell, to see the same run again. */
  command: string;
  message: string;
};

export interface FoundCase {
  source: TestSource;
  testCase: TestCase;
}

/** Names a case with its code, whatever its layout. */
export function printOf(testCase: TestCase): string {
  return sha256(fullName(testCase) + fingerprint(testCase.node)).slice(0, 16);
}

/** Null if the commit has no such file, or it is in no known language. */
export async function readTests(git: Git, commit: string, path: string): Promise<TestSource | null> {
  const { exitCode, stdout } = await git.attempt(["cat-file", "blob", `${commit}:${path}`]);
  return exitCode === 0 ? readTestSource(path, decodeSource(stdout).text) : null;
}

/** Undefined unless exactly one case of the file has this name. */
export async function findCase(git: Git, commit: string, path: string, name: string): Promise<FoundCase | undefined> {
  const source = await readTests(git, commit, path);
  const [testCase, namesake] = source?.cases.filter((each) => fullName(each) === name) ?? [];
  return source && testCase && !namesake ? { source, testCase } : undefined;
}
