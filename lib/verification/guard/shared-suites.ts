import { groupBy } from "@/lib/languages/code/code";
import { memoized } from "@/lib/languages/code/memoized";
import type { SharedSuites, TestCase } from "@/lib/languages/language";
import { readTestSource, type TestSource } from "@/lib/languages/test-source";
import type { Change } from "./change";
import type { Placed } from "./introduced";
import { type Commit, readTestCode } from "./test-code-search";

type Use = Placed<SharedSuites["uses"][number]>;

type ChangedCode = Commit & Pick<Change, "before" | "after">;

const suitesIn = memoized((source: TestSource) => source.language.sharedSuites(source, source.cases));

/** The places at which the change makes a shared suite run once more. */
export function addedSuiteUses(change: Change): Promise<Use[]> {
  return ofRealSuites(surplus(change.after, change.before), change.after, change);
}

/** The cases that the change makes run once more, each with the file that declares it. */
export async function newlySharedCases(change: ChangedCode): Promise<{ source: TestSource; testCase: TestCase }[]> {
  const uses = surplus(change.after, change.before);
  const names = new Set(uses.map(({ name }) => name));
  return (await withDeclarations(uses, change.after, change)).flatMap((source) =>
    source.cases
      .filter((testCase) => source.language.sharedSuites(source, [testCase]).declared.some((name) => names.has(name)))
      .map((testCase) => ({ source, testCase })),
  );
}

/** The places in the base that ran a shared suite, and that the change has removed. */
export function removedSuiteUses(change: Change): Promise<Use[]> {
  return ofRealSuites(surplus(change.before, change.after), change.before, { ...change, head: change.base });
}

/** The places at which the file runs a suite of another file. */
export function foreignSuiteUses(source: TestSource, commit: Commit): Promise<Use[]> {
  const own = declaredIn([source]);
  const uses = surplus([source], []).filter(({ name }) => !own.has(name));
  return ofRealSuites(uses, [source], commit);
}

/** The uses of each name that the files have beyond those of the other files. A use may move, so only their number counts. */
function surplus(files: TestSource[], others: TestSource[]): Use[] {
  const usesIn = (sources: TestSource[]): Use[] =>
    sources.flatMap((source) => suitesIn(source).uses.map((use) => ({ ...use, source })));
  const matches = groupBy(usesIn(others), ({ name }) => name);
  return usesIn(files).filter(({ name }) => !matches.get(name)?.pop());
}

async function ofRealSuites(uses: Use[], known: TestSource[], commit: Commit): Promise<Use[]> {
  const declared = declaredIn(await withDeclarations(uses, known, commit));
  return uses.filter(({ name }) => declared.has(name));
}

function declaredIn(sources: TestSource[]): Set<string> {
  return new Set(sources.flatMap((source) => suitesIn(source).declared));
}

/** The known files, and those others of the commit that may declare what is used. */
async function withDeclarations(uses: Use[], known: TestSource[], commit: Commit): Promise<TestSource[]> {
  const [declared, found] = [declaredIn(known), [...known]];
  const unknown = uses.filter(({ name }) => !declared.has(name) && /^[\w ,'-]+$/.test(name));
  for (const group of groupBy(unknown, ({ source }) => source.language).values()) {
    const near = group[0]?.source;
    if (!near) continue;
    const patternFor = (names: string): string =>
      `${near.language.definitionOf(names)}|(class|interface|val|sharedExamples)[ ("]+(${names})([^[:alnum:]_]|$)`;
    const texts = await readTestCode(commit, { near, names: group.map(({ name }) => name), patternFor, known });
    found.push(...[...texts].flatMap(([path, text]) => readTestSource(path, text) ?? []));
  }
  return found;
}
