import type { LanguageId } from "@/lib/settings/language-ids";
import type { Code, Grammar } from "./code/code";
import type { Node, Span } from "./code/tree";
import type { FileConventions, LayerConventions } from "./conventions";
import type { FaultRules } from "./faults/rules";

/**
 * All that Coverloop knows about one programming language. No part is optional, so that none can be forgotten:
 * a language to which a part does not apply says so with an empty list or `null`.
 */
export interface Language<Id extends LanguageId = LanguageId> {
  /** Its name in settings, and the name of its folder. */
  id: Id;
  /** Its name in messages. */
  name: string;
  /** The names of close relatives that it also covers, as TypeScript covers JavaScript. */
  relatives: string[];
  extensions: string[];
  /** The Markdown file that tells an agent how to write tests in it, from the root of the package. */
  skill: `lib/languages/${Id}/skill.md`;

  files: FileConventions;
  layers: LayerConventions;
  parser: Parser;
  grammar: Grammar;
  logic: LogicKinds;
  faults: FaultRules;

  /** The test cases in a file, including those that a runner would not find. */
  cases(code: Code): TestCase[];
  /** The tests that lie inside a file of the app, each as a text that a formatter does not change. */
  inlineTests(code: Code): string[];
  /** The assertion that this node makes, if it makes one. */
  assertionAt(node: Node, code: Code): Assertion | undefined;
  /** Whether `outer`, which contains the assertion, keeps a failure of it from failing the test. */
  swallows(outer: Node, assertion: Assertion, context: SwallowContext): boolean;
  /** The code that switches tests off, or expects them to fail. */
  skips(code: Code, cases: TestCase[]): Mark[];
  /** The code that has a failed test run again. */
  retries(code: Code, cases: TestCase[]): Mark[];
  sharedSuites(code: Code, cases: TestCase[]): SharedSuites;
  /** The `return` statements that would end the test with this body. */
  returnsOf(body: Node): Node[];
  /** The sleeps and timeouts in a file. */
  waits(code: Code, cases: TestCase[]): Wait[];
  /** Whether the test has faked the clock at this node. Null where only each `Wait` itself can say so. */
  isVirtualAt: ((node: Node, code: Code, cases: TestCase[]) => boolean) | null;
  /** The places that show which test framework a file uses. */
  frameworks(code: Code, cases: TestCase[]): FrameworkUse[];
  /** Comments and annotations that silence a linter, a formatter, a type checker or coverage. */
  suppressions(code: Code): Node[];
  /** Whether the file uses something that only a test double would, such as a mocking function. */
  looksLikeDouble(code: Code): boolean;
  /** The guard looks for these in the text of lines that the grammar cannot parse. */
  words: Record<"testCase" | "assertion" | "skip" | "sleep", RegExp>;
  /** Each matches the start of the name of a test library, as it is imported. */
  testLibraries: RegExp[];
  /** Each matches code that reads the current time. */
  clockReads: RegExp[];
  /** Each matches code that reads an environment variable. */
  environmentReads: RegExp[];
  /** Each matches, with the flag `g`, the comments that change how all the tests of a file are run. */
  fileDirectives: RegExp[];

  /** A pattern for `git grep -E` that finds the definition of a function. `names` are joined with `|`. */
  definitionOf(names: string): string;
  /** A pattern for `git grep -E` that finds a class which extends this one. Null if no case has an `abstractSuite`. */
  heirOf: ((name: string) => string) | null;
  /** A pattern for `git grep -E` that finds code which uses the file of this name, given without its extension. */
  useOf(name: string): string;
  /**
   * Finds the functions and types that no other file can name. The first group that matches is the name.
   * Leave stored properties out, because one may be there only to keep an object alive.
   */
  privateDeclarations(text: string): RegExpExecArray[];
  /** Each finds a rule's name, as its first group, in one line of a linter's default output. The first match counts. */
  lintFindings: RegExp[];
  /** Whether a case has a title, which another may share. If not, a case is a function. */
  casesHaveTitles: boolean;
  /** Null unless two test files that declare a type of the same name break the build. */
  sharedTypes: SharedTypes | null;
  /** How to move the clock for any test command, whichever runner it calls. Null where only a toolchain can. */
  movedClock: ((command: string) => MovedClock | null) | null;
  /** The environment variable that decides the order of a set. Null where no variable can choose among orders. */
  hashSeedVariable: string | null;
  /** Whether a file can use what another declares without importing that file. */
  sharesNames: boolean;
}

/** Where ast-grep gets the language's grammar: from an npm package, or from those that are built into it. */
export type Parser = { kind: "package"; name: string } | { kind: "built-in"; grammarFor(file: string): string };

export interface SharedTypes {
  /** The folder of the test target that holds the file. A type's name may be used once in it. */
  targetFolderOf(file: string): string | undefined;
  declaredIn(text: string): TypeDeclaration[];
}

export interface TypeDeclaration {
  name: string;
  line: number;
  /** Two private types may share a name. A private and a shared one may not. */
  isPrivate: boolean;
}

/** What makes a test command run at the date in COVERLOOP_CLOCK. */
export interface MovedClock {
  env: Record<string, string>;
  change?(command: string): string;
}

/** The kinds of nodes that make a file worth testing. */
export interface LogicKinds {
  /** Each runs code only under a condition. */
  branches: string[];
  /** Each counts if its operator compares, combines conditions or calculates. */
  operations: string[];
}

export interface TestCase {
  name: string;
  /** The classes or groups around it, outermost first. */
  suites: string[];
  /** What reports call it, if an annotation says so. */
  displayName?: string;
  /** The whole case, including its annotations. */
  node: Node;
  /** The function that runs. */
  body: Node;
  framework?: string;
  /** The rows of a parameterised test, if they are written inside the case. */
  rows: Node[];
  /** Why the runner would not find this case. Undefined if it would. */
  whyNotRun?: string;
  /** Its class, if the runner passes that over. The case then runs exactly if a class in some file extends that one. */
  abstractSuite?: string;
}

/** Cases that are written once, and that run wherever other code calls their function or extends their class. */
export interface SharedSuites {
  /** The names by which other code could run this file's cases. */
  declared: string[];
  /** The places that run a shared suite, if some file declares one of that name. */
  uses: { node: Node; name: string }[];
}

export interface Assertion {
  node: Node;
  name: string;
  /** The values that it checks. Empty if it watches for an event, such as a thrown error. */
  operands: Node[];
  /** It fails whenever it is reached, like `XCTFail`. */
  alwaysFails?: boolean;
  /** It passes whenever it is reached. */
  alwaysHolds?: boolean;
  /** Why it checks nothing although it looks as if it did, as the rest of a sentence that begins with its code. */
  mistake?: string;
  /** The test fails unless this assertion is reached, so it proves something even if it only checks constants. */
  mustBeReached?: boolean;
  /** The only framework that notices when it fails. Undefined if any framework would. */
  framework?: string;
}

export interface SwallowContext {
  code: Code;
  /** The test or helper that is being read. */
  body: Node;
  /** Whether an error handler neither fails the test nor keeps the error. */
  isSilent(handler: Node): boolean;
}

/** Code that changes how tests are run, such as a skip. */
export interface Mark {
  node: Node;
  /** The rest of a sentence that begins with the node's code, such as "skips the test". */
  effect: string;
  /** The cases in here are affected too. This catches a new case that is added to a skipped suite. */
  scope?: Span;
  /** True if it is the cases outside `scope` that are affected, as with `it.only`. */
  isFocus?: boolean;
}

export interface Wait {
  node: Node;
  /** A sleep always takes its full time. A timeout does so only when the test fails. */
  kind: "sleep" | "timeout";
  /** Undefined if the file does not say how long it is. */
  seconds?: number;
  /** `virtual` if a fake clock is in use here. `callers` if that depends on the test that calls this helper. */
  clock?: "virtual" | "callers";
}

export interface FrameworkUse {
  node: Node;
  framework: string;
}
