import { PERSONS_CASE } from "@/lib/after-merge/fix-flakes";
import { codeSpan, paragraphs } from "@/lib/platform/text";
import { DAY_MS, MINUTE_MS } from "@/lib/platform/time";
import { FIX_FLAKE_CAMPAIGN, REMOVE_FLAKE_CAMPAIGN } from "@/lib/settings/campaign-names";
import type { Target } from "@/lib/verification/target";
import { type Evidence, emptyEvidence, type FlakeEvidence } from "@/lib/verification/verdict";
import { testPathOf } from "./app-files";
import { Attempt } from "./attempt";
import type { Ledger } from "./ledger";
import { hasEvent, type MergedCase, type MergedPullRequest } from "./merged-cases";
import { PullRequestStory } from "./pull-request-story";
import { REVIEWERS } from "./setbacks";
import { caseDiff, caseOf, FAULTS, withLine } from "./swift-text";

export type Remedy = FlakeEvidence["remedy"];

/** This case reads a list that the fake service shares between cases. */
const FLAKY_CASE = 7;
const MESSAGE = 'XCTAssertEqual failed: ("[0, 0]") is not equal to ("[0]")';

const REMEDIES = {
  fix: { campaign: FIX_FLAKE_CAMPAIGN, verb: "Fix", finding: "It fails every time in a shuffled order." },
  remove: {
    campaign: REMOVE_FLAKE_CAMPAIGN,
    verb: "Remove",
    finding:
      "It passed 50 runs in varied surroundings. Since it could not be made to fail, no fix could be shown to work.",
  },
};

/** The work on one flaky case. */
class FlakeAttempt extends Attempt {
  override readonly evidence: Evidence & { flake: FlakeEvidence };
  readonly changedLines: string[];

  constructor(ledger: Ledger, { file }: MergedPullRequest, at: number, remedy: Remedy, commit: string) {
    super(ledger, file, at);
    const path = testPathOf(file);
    const { name, lines, faults } = caseOf(file, FLAKY_CASE);
    const isFix = remedy === "fix";
    const caught = FAULTS.filter((_, index) => faults.includes(index));
    const lost = isFix ? [] : caught.map((fault) => ({ ...fault, path: file.path, outcome: "survived" as const }));
    this.changedLines = isFix ? withLine(lines, "FakeEntryService.forgotten = []") : lines.map((line) => `-${line}`);
    this.evidence = {
      ...emptyEvidence("full", [path]),
      runs: isFix ? { passed: 10, total: 10 } : { passed: 1, total: 1 },
      flake: {
        ...{ remedy, path, name: `${file.type}Tests › ${name}` },
        history: paragraphs(
          `The case both passed and failed on ${codeSpan(commit.slice(0, 7))}.`,
          REMEDIES[remedy].finding,
        ),
        faults: { caught: caught.length, tried: FAULTS.length, possible: FAULTS.length, lost },
      },
      judgeReason: isFix
        ? "It empties the shared list first, and checks as much as before."
        : "It removes that case alone.",
    };
  }

  override get scope(): Attempt["scope"] {
    return { ...super.scope, campaign: REMEDIES[this.evidence.flake.remedy].campaign };
  }

  override get target(): Target {
    const { path, name, history } = this.evidence.flake;
    return [...super.target, { path, flaky: { name, history, print: "", ours: [] } }];
  }

  override get summary(): string {
    return this.evidence.flake.remedy === "fix"
      ? "I emptied the fake's shared list before the case."
      : "The case is removed.";
  }

  override diff(): string {
    return caseDiff(this.file, FLAKY_CASE, this.changedLines);
  }
}

/** The newest case that can flake, has been there for a while and has had no other event. */
function flakyCaseBy({ merged }: Ledger, at: number): [MergedPullRequest, MergedCase] | [] {
  const pull = merged.pullRequests.findLast(
    ({ mergedAt, cases }) => mergedAt < at - 10 * DAY_MS && cases.length > FLAKY_CASE && !cases.some(hasEvent),
  );
  return pull ? [pull, pull.cases[FLAKY_CASE] as MergedCase] : [];
}

/** Has a case flake, and the pull request of this number fix or remove it. False if no case can flake yet. */
export function tellFlake(ledger: Ledger, number: number, at: number, remedy: Remedy): boolean {
  const [pull, flaky] = flakyCaseBy(ledger, at);
  if (!pull || !flaky) return false;
  const commit = ledger.chance.hex(40);
  const { verb, finding } = REMEDIES[remedy];
  const attempt = new FlakeAttempt(ledger, pull, at, remedy, commit);
  const { name, history } = attempt.evidence.flake;
  const run = attempt.startRun("write", paragraphs(`${verb} the flaky test ${codeSpan(name)}.`, history));
  attempt.finishRun(run);
  const story = new PullRequestStory(attempt, number, run.brief);
  run.pullRequestId = story.row.id;
  story.tell("merged", 0);

  const endedAt = attempt.time;
  const isFix = remedy === "fix";
  flaky.state = isFix ? "kept" : "removed";
  flaky.flake = {
    ...{ commit, message: MESSAGE, seenAt: new Date(at - 20 * MINUTE_MS), endedAt, stageSince: endedAt },
    ...{ stage: isFix ? "fixed" : "removed", reason: finding, runId: run.id },
  };
  flaky.change = {
    ...{ kind: isFix ? "edited" : "removed", commit: attempt.head, author: "Coverloop", byCoverloop: true },
    ...{ message: story.row.title, diff: attempt.changedLines.join("\n"), changedAt: endedAt, seenAt: endedAt },
  };
  return true;
}

/** A case that a person has edited flakes, so Coverloop waits to be asked. */
export function tellOpenFlake(ledger: Ledger): void {
  const { chance, now } = ledger;
  const [pull, flaky] = flakyCaseBy(ledger, now);
  if (!pull || !flaky) return;
  const [changedAt, seenAt] = [new Date(now - 6 * DAY_MS), new Date(now - 2 * DAY_MS)];
  const diff = withLine(caseOf(pull.file, FLAKY_CASE).lines, "FakeEntryService.delay = .random(in: 0...5)").join("\n");
  flaky.state = "edited";
  flaky.change = {
    ...{ kind: "edited", commit: chance.hex(40), author: chance.pick(REVIEWERS), changedAt, seenAt: changedAt },
    ...{ message: "Make the fake service more lifelike", diff },
  };
  flaky.flake = {
    ...{ commit: chance.hex(40), message: MESSAGE, seenAt, stageSince: seenAt },
    ...{ stage: "stopped", reason: PERSONS_CASE, needsPerson: true },
  };
}
