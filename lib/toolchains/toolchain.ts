import type { Git } from "@/lib/workspace/git";
import type { Findings } from "./findings";
import type { Project } from "./project";
import type { CaseResult, Report, ReportingCommand, TestResults } from "./results";

/**
 * All that Coverloop knows about one test runner and its build tools. No part is optional, so that none can be
 * forgotten: a toolchain to which a part does not apply says so with an empty list or `null`.
 */
export interface Toolchain {
  /** Its name in messages. */
  name: string;
  detection: Detection;
  /** Whether this test command, with its placeholders filled, calls this runner. */
  isCalledBy(command: string): boolean;
  /** A command that runs tests, with its options spelled so that the runner heeds them. */
  respelled: ((command: string) => string) | null;
  /** The test command, narrowed to the cases of this name. It comes back unchanged if it cannot be narrowed. */
  commandForCase: ((command: string, name: string) => string) | null;
  /** The test command, with its cases in the order that the seed gives. */
  shuffled: ((command: string, seed: number) => string) | null;
  /** The test command, made to run each case exactly once: with no retry, and no result from a cache. */
  withoutRetries: ((command: string) => string) | null;
  /** The test command, with its clock at the date in COVERLOOP_CLOCK. Runners on Node need none: Node's own is moved. */
  withMovedClock: ((command: string) => string) | null;
  /** Set if the runner passes on to the tests only the variables that start with this, which it removes. */
  variablePrefix: string | null;
  /** What an agent has to know about this test command, beyond the command itself. */
  promptAdvice: ((command: string) => string | undefined) | null;
  /**
   * The test command with the options that make the runner write a structured report, and that report. `file` is a free
   * absolute path for it. Undefined if the options would clash with the command's own.
   */
  withReport: ((command: string, file: string) => ReportingCommand | undefined) | null;
  /**
   * The test or coverage command, made to write a report that can be uploaded, on a machine without Coverloop. `file` is
   * a word for the shell. Undefined if this command cannot be made to. Null where `withReport` already does that.
   */
  withCiReport: ((command: string, file: string) => string | undefined) | null;
  /** The report that `testResults` in .coverloop.yml names. Undefined if it is not of this toolchain's kind. */
  declaredReport: ((file: string, testFiles: string[]) => Report | undefined) | null;
  /** This runner's own format of test results, which CI may send. */
  ownFormat: OwnFormat | null;
  session: SessionSupport | null;
  projectFiles: ProjectFiles | null;
  log: LogPatterns;
  /** The cases that a log names. Only for a runner whose reports leave out what the proof needs. */
  loggedCases: ((log: string) => CaseResult[]) | null;
}

/** How `coverloop init` finds the toolchain. It reads files, and runs nothing. */
export interface Detection {
  /** The kind of project, as `init` prints it. Several runners may share one, as those for npm do. */
  kind: string;
  /** The name of the language that such a project is written in. */
  language: string;
  /** The names of the files that mark such a project in a folder below the repository's root. */
  manifests: string[];
  /** Undefined if the project does not use this toolchain. */
  detect(project: Project): Detected | undefined;
}

export interface Detected extends Findings {
  /** What shows that the project uses this runner. It decides between the runners of one kind of project. */
  clue?: Clue;
  /** The folder in which `setup` runs, from the repository's root. The members of a workspace share it. */
  workspace?: string;
}

/** The strongest comes first. */
export const CLUES = ["test-script", "other-script", "dependency", "import", "none"] as const;
export type Clue = (typeof CLUES)[number];

export interface OwnFormat {
  name: string;
  /** Matches the start of such a report. */
  start: RegExp;
  parse(text: string): TestResults;
}

/** How to keep the runner open between faults. See `Session`. */
export interface SessionSupport {
  /** The command that starts a session. `commandFor` fills the repository's test command with files. */
  command(commandFor: (files: string[]) => string, files: string[]): string;
  /** Whether each run starts from fresh globals. If not, one run can leave something behind that fails the next. */
  isolatesRuns: boolean;
}

/** For a build tool that compiles only the files which a project file lists. */
export interface ProjectFiles {
  isProjectFile(file: string): boolean;
  /** The git tree, with the tests that it adds to the base listed in its project files. */
  registerNewTests(git: Git, base: string, tree: string, testPaths: string[]): Promise<string>;
  /** Why an edit of a project file does more than list these new files, if it does. */
  whyNotOnlyRegistered(oldText: string, newText: string, newFiles: string[]): Promise<string | undefined>;
  /** The project file that would have to list this new file of the app, if there is one. */
  projectThatOmits(git: Git, commit: string, file: string): Promise<string | undefined>;
}

/** How the toolchain's output looks, for places where there is only a log, such as GitHub's CI. */
export interface LogPatterns {
  /** Each finds a compiler's error in a whole log. Many test commands compile first, and fail alike either way. */
  compileErrors: RegExp[];
  /** Each finds, in any letter case, a sign that the machine failed and not the code. */
  outages: RegExp[];
  /** Each finds, in any letter case, a sign that a case or one of the runner's processes ran out of time or memory. */
  limits: RegExp[];
  /** Each finds a failed test in a whole log. */
  testFailures: RegExp[];
  /** Each matches a line that may name a file without blaming it, such as that of a passed test. */
  progressLines: RegExp[];
  /** Each matches a line that is worth quoting from a failed log. */
  errorLines: RegExp[];
}
