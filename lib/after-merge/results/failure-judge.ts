import { findCases, printFilesAt } from "@/lib/languages/find-cases";
import { mayHide, type PrintedCase } from "@/lib/languages/printed-cases";
import { testCodeMatcher } from "@/lib/languages/test-files";
import type { FailureOutcome, MergedCase } from "@/lib/platform/database";
import type { FlakeWithCase } from "@/lib/records/after-merge/flake-work";
import type { Git } from "@/lib/workspace/git";
import type { Span } from "./failure-spans";
import { Change } from "./what-changed";

export interface Verdict {
  outcome: FailureOutcome;
  changedFiles: string[];
}

const LISTED_FILES = 20;

/** Reads from git why failures ended. Cases often fail together, so it reads each commit once for all of them. */
export class FailureJudge {
  private readonly found = new Map<string, Promise<Map<MergedCase, PrintedCase>>>();
  private readonly changes = new Map<string, Promise<Change>>();
  private readonly isTestCode: (file: string) => boolean;

  constructor(
    private readonly git: Git,
    private readonly cases: MergedCase[],
    testPaths: string[],
  ) {
    this.isTestCode = testCodeMatcher(testPaths);
  }

  /** Whether the commit has deleted or skipped the case. A file that cannot be parsed may still hold it. */
  async isGone(testCase: MergedCase, commit: string): Promise<boolean> {
    const there = await this.caseAt(testCase, commit);
    if (there) return !there.runs && !there.isGarbled;
    return !mayHide((await printFilesAt(this.git, commit, [testCase.path])).get(testCase.path), testCase);
  }

  /**
   * The test must be the same from the first failure on, and the source must differ from that of the last. `sound` is a
   * commit from before the failure.
   */
  async judge(testCase: FlakeWithCase["case"], { start, last, end }: Required<Span>, sound?: string): Promise<Verdict> {
    const upkeep: Verdict = { outcome: "upkeep", changedFiles: [] };
    const unexplained: Verdict = { outcome: "unexplained", changedFiles: [] };
    if (await this.isGone(testCase, end)) return upkeep;
    const after = await this.caseAt(testCase, end);
    for (const failing of new Set([start, last])) {
      const before = await this.caseAt(testCase, failing);
      if (!before || !after) return unexplained;
      if (await (await this.changeBetween(failing, end)).touches(before, after)) return upkeep;
    }
    // A person who first changes what the test expects, and then the source, has broken nothing.
    const original = sound && (await this.caseAt(testCase, sound));
    if (original && original.fingerprint !== after?.fingerprint) return upkeep;
    const fix = await this.changeBetween(last, end);
    const sources = await fix.sourcesFor(testCase.path);
    if (sources.length === 0) return unexplained;
    const onset = sound ? await this.changeBetween(sound, start) : undefined;
    const mended = sources.filter((file) => onset?.hasAny([file]));
    // Neither has one who first changes its set-up or its doubles.
    const failing = await this.caseAt(testCase, start);
    if (mended.length === 0 && original && failing && (await onset?.touches(original, failing))) return upkeep;
    // A test that fails by chance passes on the next commit too, and that often changes the same files again.
    const testFile = after?.path ?? testCase.path;
    const writtenFor = testCase.afterMerge.pullRequest.paths;
    const isRelated = (await fix.namesAny(testFile, sources)) || (await fix.reachesAny(testFile, writtenFor, mended));
    return isRelated ? { outcome: "regression", changedFiles: sources.slice(0, LISTED_FILES) } : unexplained;
  }

  private async caseAt(testCase: MergedCase, commit: string): Promise<PrintedCase | undefined> {
    const found = this.found.get(commit) ?? findCases(this.git, commit, this.cases);
    this.found.set(commit, found);
    return (await found).get(testCase);
  }

  private changeBetween(from: string, to: string): Promise<Change> {
    const change = this.changes.get(from + to) ?? Change.between(this.git, from, to, this.isTestCode);
    this.changes.set(from + to, change);
    return change;
  }
}
