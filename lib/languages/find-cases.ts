import type { Git } from "@/lib/workspace/git";
import { textsOf } from "@/lib/workspace/texts";
import { languageOf } from "./index";
import {
  IN_ANOTHER_FILE,
  type KnownCase,
  type Likeness,
  matchCases,
  RENAMED,
  SAME_PLACE,
  UNTOUCHED,
} from "./match-cases";
import { asWritten, type PrintedCase, type PrintedFile, printCases } from "./printed-cases";

const IN_ITS_FILE: Likeness[] = [UNTOUCHED, SAME_PLACE, RENAMED];
/** A name alone says too little, since many files have a `test_empty`. */
const IN_SAME_SUITES: Likeness = { keyOf: (known) => [known.suites, known.name, known.suites[0] ?? known.fingerprint] };

/**
 * Finds each case in a commit of any branch, older or newer than the place that is known of it. It looks in the case's
 * file first. With its fingerprint, it also finds a case that has another name there. The mirror must hold the commit.
 */
export async function findCases<Known extends KnownCase>(
  git: Git,
  commit: string,
  cases: Known[],
): Promise<Map<Known, PrintedCase>> {
  const files = await printFilesAt(
    git,
    commit,
    cases.map(({ path }) => path),
  );
  const found = matchCases(cases, casesOf(files), IN_ITS_FILE);
  const missing = cases.filter((known) => !found.has(known));
  return new Map([...found, ...(await findInOtherFiles(git, commit, missing, [IN_ANOTHER_FILE, IN_SAME_SUITES]))]);
}

/** Searches the whole commit for the cases' names. */
export async function findInOtherFiles<Known extends KnownCase>(
  git: Git,
  commit: string,
  cases: Known[],
  ways: Likeness[],
): Promise<Map<Known, PrintedCase>> {
  const paths = await filesNaming(git, commit, cases);
  // A common name stands in many files, and parsing is slow.
  const suites = [...new Set(cases.map(({ suites }) => asWritten(suites[0] ?? "")))];
  const files = await printFilesAt(git, commit, paths, (text) => suites.some((suite) => text.includes(suite)));
  return matchCases(cases, casesOf(files), ways);
}

/** The files of a commit in which the name of any of these cases stands. */
export async function filesNaming(git: Git, commit: string, cases: KnownCase[]): Promise<string[]> {
  const names = new Set(cases.map(({ name }) => asWritten(name)).filter(Boolean));
  const extensions = new Set(cases.flatMap(({ path }) => languageOf(path)?.extensions ?? []));
  if (names.size === 0 || extensions.size === 0) return [];
  const options = ["-l", "-z", "-I", "-F", "--full-name", "--no-color", "--no-recurse-submodules", "-f", "-"];
  const { exitCode, stdout, stderr } = await git.attempt(
    ["grep", ...options, commit, "--", ...[...extensions].map((extension) => `:(top)*${extension}`)],
    { input: `${[...names].join("\n")}\n`, env: { GIT_LITERAL_PATHSPECS: "0" } },
  );
  if (exitCode > 1) throw new Error(`git grep failed: ${stderr}`);
  return stdout
    .toString()
    .split("\0")
    .slice(0, -1)
    .map((entry) => entry.slice(commit.length + 1));
}

/** Those of the files that the commit has, by their paths. */
export async function printFilesAt(
  git: Git,
  commit: string,
  paths: string[],
  isWanted: (text: string) => boolean = () => true,
): Promise<Map<string, PrintedFile>> {
  const files = new Map<string, PrintedFile>();
  const blobs = paths.map((path) => `${commit}:${path}`);
  for (const [blob, text] of await textsOf(git, blobs)) {
    const path = blob.slice(commit.length + 1);
    if (isWanted(text)) files.set(path, await printCases(path, text));
  }
  return files;
}

export function casesOf(files: Map<string, PrintedFile>): PrintedCase[] {
  return [...files.values()].flatMap(({ cases }) => cases);
}
