import path from "node:path";
import { languageOf } from "@/lib/languages";
import type { CasePlace } from "@/lib/languages/printed-cases";
import type { CaseName } from "@/lib/toolchains/results";
import { append, TitleIndex } from "./titles";

export interface Match<Case> {
  testCase: Case;
  /** Higher where more of the result's name and file agree with the case. */
  rank: number;
  /** The result is one row of a parameterised case. */
  isRow: boolean;
  /** Part of the result's file, package or module is not in the case's path. */
  isLoose: boolean;
  /** The package or module that the result names. */
  qualifier: string;
}

/** Longer than any name in a source file. */
const MAX_NAME_LENGTH = 2000;
const RANK = { exact: 1e9, name: 1e4 };
const SPEC_AND_TITLE = /^((?:\w+[./])*)(\w+(?:Spec|Tests?))[./](.+)$/s;

export function hasTitle({ path: file }: CasePlace): boolean {
  return languageOf(file)?.casesHaveTitles ?? false;
}

/** What runners put between suites, and what they then put before the title. In jest-junit, each is a setting. */
const SEPARATORS = [
  [" ", [" ", "."]],
  [" > ", [" > "]],
  [" › ", [" ", ".", "-", " › "]],
] as const;

function spellingsOf({ suites, name }: CasePlace): string[] {
  if (suites.length === 0) return [name];
  return SEPARATORS.flatMap(([between, lasts]) => lasts.map((last) => suites.join(between) + last + name));
}

/** Finds which case in the source a runner means by a result. */
export class CaseMatcher<Case extends CasePlace> {
  private readonly titles = new TitleIndex<Case>();
  private readonly specs = new TitleIndex<Case>();
  private readonly stems = new Set<string>();
  private readonly functions = new Map<string, Case[]>();
  private readonly displayNames = new Map<string, Case[]>();

  /** With `folder`, the results are those of the module in it. */
  constructor(cases: Case[], folder?: string) {
    const start = path.posix.join(folder ?? ".", "/").replace(/^\.\/$/, "");
    for (const testCase of cases.filter((each) => each.path.startsWith(start))) {
      const { suites, name } = testCase;
      this.stems.add(stemOf(testCase.path));
      const joined = (...separators: string[]): string[] => separators.map((each) => [...suites, name].join(each));
      if (hasTitle(testCase)) {
        this.titles.add(spellingsOf(testCase), testCase);
        continue;
      }
      append(this.functions, name, testCase);
      if (testCase.displayName) append(this.displayNames, testCase.displayName, testCase);
      // Quick and Kotest have titles, in a class that is named like its file.
      const spec = path.posix.parse(testCase.path).name;
      if (!suites.includes(spec) && /\W/.test([...suites, name].join("")))
        this.specs.add(
          [name, ...joined(" ", ", ", " -- ")].map((title) => `${spec}.${title}`),
          testCase,
        );
    }
  }

  /** The cases that fit the result best. More than one means that it is ambiguous. */
  match({ name, file }: CaseName): Match<Case>[] {
    // Most results are of files that hold none of the cases.
    if (name.length > MAX_NAME_LENGTH || (file && !this.stems.has(stemOf(file)))) return [];
    const byName = [...this.byTitle(name, file), ...this.byFunction(name), ...this.byDisplayName(name)];
    if (byName.length === 0) return [];
    const matches = file ? byName.flatMap((match) => inFile(match, file)) : byName;
    const rank = matches.reduce((best, match) => Math.max(best, match.rank), 0);
    return [
      ...new Map(matches.filter((match) => match.rank === rank).map((match) => [match.testCase, match])).values(),
    ];
  }

  private byTitle(name: string, file: string | undefined): Match<Case>[] {
    const find = (index: TitleIndex<Case>, title: string, qualifier: string[]): Match<Case>[] =>
      index.find(title).flatMap(({ value: testCase, isRow, known }) => {
        // Without a file, a title that is all placeholders would fit every result.
        if (isRow && known < 4 && !file) return [];
        const fit = fitInPath(qualifier, testCase);
        if (index === this.titles && fit < qualifier.length) return [];
        const rank = (isRow ? 0 : RANK.exact) + known * RANK.name + fit;
        return [{ testCase, rank, isRow, isLoose: fit < qualifier.length, qualifier: qualifier.join() }];
      });
    // With several files, AVA puts parts of each one's path in front of its titles.
    const parts = name.split(" › ");
    const [, modules = "", spec, title] = name.match(SPEC_AND_TITLE) ?? [];
    return [
      ...find(this.titles, name, []),
      ...(parts.length > 1 ? find(this.titles, parts.at(-1) ?? "", parts.slice(0, -1)) : []),
      ...(spec ? find(this.specs, `${spec}.${title}`, modules.split(/[./]/).slice(0, -1)) : []),
    ];
  }

  /** Reads names such as `tests.test_cart.test_adds[1.5]`, `shop.CartTest$Empty.adds()` and `Shop/CartTests/adds(cents:)`. */
  private byFunction(reported: string): Match<Case>[] {
    if (this.functions.size === 0) return [];
    const [name = ""] = reported.split("[", 1);
    return [...new Set([name, name.replace(/\([^()]*\)$/, "")])].flatMap((bare) => {
      const outer = bare.replaceAll("`", "").split(/[./$]/);
      const cases = this.functions.get(outer.pop() ?? "") ?? [];
      return cases.flatMap((testCase) => inSuites(testCase, outer, name !== reported));
    });
  }

  /** Reads names such as `shop.CartTest$Empty.adds 1.5 kg`, where any dot before the first space may end the class. */
  private byDisplayName(reported: string): Match<Case>[] {
    if (this.displayNames.size === 0) return [];
    return [...(reported.split(" ", 1)[0] ?? "").matchAll(/\./g)].flatMap(({ index }) => {
      const cases = this.displayNames.get(reported.slice(index + 1)) ?? [];
      return cases.flatMap((testCase) => inSuites(testCase, reported.slice(0, index).split(/[.$]/), false));
    });
  }
}

/** `outer` is what the result names before the case itself: its package or module, and then its classes. */
function inSuites<Case extends CasePlace>(testCase: Case, outer: string[], isRow: boolean): Match<Case>[] {
  const suites = testCase.suites.flatMap((suite) => suite.split("."));
  const qualifier = outer.slice(0, Math.max(0, outer.length - suites.length));
  if (outer.slice(qualifier.length).join() !== suites.join()) return [];
  const fit = fitInPath(qualifier, testCase);
  // A Swift module or a Kotlin package need not be a folder, but then the suite has to speak for the case.
  const isKnownBySuite = suites.length > 0 && (qualifier.length === 1 || stemOf(testCase.path) === suites[0]);
  if (fit === 0 && qualifier.length > 0 && !isKnownBySuite) return [];
  const rank = RANK.exact + suites.length * RANK.name + fit;
  return [{ testCase, rank, isRow, isLoose: fit < qualifier.length, qualifier: qualifier.join() }];
}

function stemOf(file: string): string {
  const start = Math.max(file.lastIndexOf("/"), file.lastIndexOf("\\")) + 1;
  const dot = file.indexOf(".", start);
  return file.slice(start, dot < 0 ? undefined : dot);
}

/** How many of the qualifier's last parts stand in a row in the case's path. */
function fitInPath(qualifier: string[], testCase: CasePlace): number {
  const plain = (parts: string[]): string => `/${parts.join("/").replace(/[- ]/g, "_")}/`;
  const place = plain([path.posix.dirname(testCase.path), stemOf(testCase.path)]);
  const misfits = qualifier.findIndex((_, index) => place.includes(plain(qualifier.slice(index))));
  return misfits < 0 ? 0 : qualifier.length - misfits;
}

/** A runner names a file from its own folder, or from the root of CI's disk. It may also have run a compiled copy. */
function inFile<Case extends CasePlace>(match: Match<Case>, file: string): Match<Case>[] {
  const reported = file.split(/[\\/]/).filter((part) => !/^\.{0,2}$/.test(part));
  const tracked = match.testCase.path.split("/");
  const shared = Math.min(reported.length, tracked.length);
  if (reported.slice(-shared).join("/") === tracked.slice(-shared).join("/"))
    return [{ ...match, rank: match.rank + 2 * shared + Number(reported.length === tracked.length) }];
  const [ran, source] = [path.posix.parse(reported.at(-1) ?? ""), path.posix.parse(match.testCase.path)];
  return ran.name === source.name && ran.ext !== source.ext ? [{ ...match, isLoose: true }] : [];
}
