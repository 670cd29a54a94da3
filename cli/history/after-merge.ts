// What people's later commits do to the merged tests. Each pull request has at most one such story.
import type { CaseChangeKind, FailureOutcome } from "@/lib/platform/database";
import { DAY_MS, HOUR_MS } from "@/lib/platform/time";
import { BASE_BRANCH } from "./attempt";
import type { Ledger } from "./ledger";
import { hasEvent, type MergedCase, type MergedPullRequest } from "./merged-cases";
import { REVIEWERS } from "./setbacks";
import { caseOf, withLine } from "./swift-text";

interface Breakage {
  subject: string;
  fixSubject: string;
  /** Why each case fails, by its index. */
  messages: Record<number, string>;
}

const unequal = (got: string, wanted: string): string =>
  `XCTAssertEqual failed: ("${got}") is not equal to ("${wanted}")`;

const REGRESSIONS: Breakage[] = [
  {
    subject: "Tidy the limit check",
    fixSubject: "Allow a total of exactly 500 again",
    messages: { 5: "XCTAssertTrue failed" },
  },
  {
    subject: "Simplify loading",
    fixSubject: "Drop empty entries again",
    messages: { 0: unequal("[12, 0, 30]", "[12, 30]") },
  },
  {
    subject: "Cache the total",
    fixSubject: "Refresh the cached total when the entries change",
    messages: { 1: unequal("0", "42"), 2: "XCTAssertFalse failed", 4: unequal("0", "4") },
  },
  {
    subject: "Return early from a finished load",
    fixSubject: "Stop the spinner on every path",
    messages: { 3: "XCTAssertFalse failed" },
  },
];

const UPKEEP: Breakage = {
  subject: "Make the limit depend on the plan",
  fixSubject: "Choose the basic plan in the test of the limit",
  messages: { 2: "XCTAssertFalse failed" },
};

interface Commit {
  commit: string;
  author: string;
  at: number;
}

class Story {
  private readonly author: string;
  private clock: number;

  constructor(
    private readonly ledger: Ledger,
    readonly pull: MergedPullRequest,
    startsAt = ledger.chance.between(pull.mergedAt, ledger.now),
  ) {
    this.author = ledger.chance.pick(REVIEWERS);
    this.clock = startsAt;
  }

  /** Waits shrink near the present, so that nothing happens in the future. */
  commit(): Commit {
    const { chance, now } = this.ledger;
    this.clock += Math.min(chance.around(2 * HOUR_MS), (now - this.clock) / 3);
    return { commit: chance.hex(40), author: this.author, at: this.clock };
  }

  /** Returns the commit that ends the failure, which is unused while it still fails. */
  fail(outcome: FailureOutcome, { subject, fixSubject, messages }: Breakage): Commit {
    const { file, cases } = this.pull;
    const [failed, passed] = [this.commit(), this.commit()];
    const [failedAt, passedAt] = [new Date(failed.at), new Date(passed.at)];
    const end = {
      passedOn: passed.commit,
      passedAt,
      passedBy: passed.author,
      passedSubject: `${file.module}: ${fixSubject}`,
    };
    for (const [index, message] of Object.entries(messages))
      (cases[Number(index)] as MergedCase).failure = {
        ...{ outcome, message, failedOn: failed.commit, failedAt, seenAt: failedAt, failedBy: failed.author },
        ...{ failedSubject: `${file.module}: ${subject}`, branch: `${this.author}/${file.module.toLowerCase()}` },
        ...(outcome !== "failing" && end),
        changedFiles: outcome === "regression" ? [file.path] : [],
      };
    return passed;
  }

  edit(index: number, line: string, message: string, commit = this.commit()): void {
    this.change(index, "edited", message, commit, withLine(caseOf(this.pull.file, index).lines, line));
  }

  /** Removes the cases from this index on. */
  remove(first: number, kind: "removed" | "reverted", message: string): Commit {
    const commit = this.commit();
    const { file, cases } = this.pull;
    for (let index = first; index < cases.length; index++)
      this.change(
        index,
        kind,
        message,
        commit,
        caseOf(file, index).lines.map((line) => `-${line}`),
      );
    if (kind === "reverted") this.pull.revertedIn = commit.commit;
    return commit;
  }

  private change(
    index: number,
    kind: CaseChangeKind,
    message: string,
    { commit, author, at }: Commit,
    diff: string[],
  ): void {
    const changed = this.pull.cases[index] as MergedCase;
    changed.state = kind === "edited" ? "edited" : "removed";
    changed.change = {
      kind,
      commit,
      author,
      message,
      diff: diff.join("\n"),
      changedAt: new Date(at),
      seenAt: new Date(at),
    };
  }
}

/** Tells the stories, and returns the pull requests that lose all their tests, with when they do. */
export function tellAfterMerge(ledger: Ledger): { pull: MergedPullRequest; at: number }[] {
  const { chance, now, merged } = ledger;
  const quiet = merged.pullRequests.filter(({ cases, mergedAt }) => !cases.some(hasEvent) && mergedAt < now - DAY_MS);
  const failing = quiet.pop();
  if (failing) new Story(ledger, failing, now - 5 * HOUR_MS).fail("failing", chance.pick(REGRESSIONS));

  /** Counts from the newest, so that even a short history has each story in its last weeks. */
  const every = (count: number): Story[] => {
    const taken = quiet.filter((_, index) => (quiet.length - 1 - index) % count === 0);
    for (const pull of taken) quiet.splice(quiet.lastIndexOf(pull), 1);
    return taken.map((pull) => new Story(ledger, pull));
  };
  for (const story of every(25)) story.fail("regression", chance.pick(REGRESSIONS));
  for (const story of every(60))
    story.edit(2, "subject.plan = .basic", UPKEEP.fixSubject, story.fail("upkeep", UPKEEP));
  for (const story of every(40))
    story.edit(0, "continueAfterFailure = false", "Stop these tests at their first failure");
  for (const story of every(70))
    story.remove(story.pull.cases.length - 1, "removed", "Drop a case that another test covers");
  return [
    ...every(80).map(
      (story) => [story, story.remove(0, "removed", "Delete the tests of a screen that is being retired")] as const,
    ),
    ...every(150).map((story) => [story, story.remove(0, "reverted", `Revert #${story.pull.number}`)] as const),
  ].map(([{ pull }, { at }]) => ({ pull, at }));
}

/** CI has sent its results for the default branch once a day, since the first merge. */
export function tellReceipts({ chance, now, merged, repositoryId, receipts }: Ledger): void {
  for (let at = now - HOUR_MS; ; at -= DAY_MS) {
    const cases = merged.pullRequests.reduce((sum, pull) => sum + (pull.mergedAt < at ? pull.cases.length : 0), 0);
    if (cases === 0) return;
    const commit = chance.hex(40);
    receipts.unshift({
      ...{ repositoryId, source: "upload", state: "recorded", digest: commit, commit, branch: BASE_BRANCH },
      ...{ cases, results: cases + 30_000, receivedAt: new Date(at) },
    });
  }
}
