import { LOCAL_ADMIN } from "@/lib/auth/local-admin";
import { campaignNamed } from "@/lib/campaigns";
import { pullRequestBody } from "@/lib/generation/pull-request-body";
import { explain } from "@/lib/lifecycle/decisions/causes";
import { decide } from "@/lib/lifecycle/decisions/decide";
import type { PullRequestFacts } from "@/lib/lifecycle/decisions/facts";
import type { Prisma, RunTask } from "@/lib/platform/database";
import { DAY_MS, HOUR_MS, MINUTE_MS } from "@/lib/platform/time";
import { provenFigures } from "@/lib/records/pulls/digests";
import { DEFAULT_SETTINGS } from "@/lib/settings/settings";
import { testPathOf } from "./app-files";
import { type Attempt, BASE_BRANCH } from "./attempt";
import { CHANGE_REQUESTS, CI_FAILURES, REJECTIONS, REVIEWERS } from "./setbacks";
import { sourceOf } from "./swift-text";

export const NOTICE = "Generated data: this app, its pull requests and its reviewers are made up.";

export type Ending = "merged" | "revised" | "rejected" | "stale" | "conflict" | "repairs-exhausted";
export type Standing = "in-ci" | "in-repair" | "with-admin" | "in-review" | "approved" | "needs-person";

const FRESH: Omit<PullRequestFacts, "head"> = {
  state: "open",
  ownership: "ours",
  closedBy: null,
  run: "none",
  onHold: false,
  inMergeQueue: false,
  mergeable: true,
  replayFailed: false,
  lastPullRequestConflicted: false,
  idleDays: 0,
  verification: "passed",
  ci: "running",
  minutesSincePush: 0,
  excuse: null,
  baseRecovered: false,
  rerunTried: false,
  onlyLintIsRed: false,
  fixAvailable: true,
  attempts: 0,
  blockingComments: 0,
  changeRequest: "none",
  approved: false,
  reviewersToAskAgain: [],
  personReviewing: false,
  assigneeSilentWorkingDays: null,
};

/** One pull request's life. The facts are made up; the decisions are the lifecycle's own. */
export class PullRequestStory {
  readonly row: Prisma.PullRequestCreateManyInput & { id: string; ourHeads: string[] };
  private facts = FRESH;
  private reviewer = "";
  private greenAtFirstTry: boolean | null = null;

  constructor(
    private readonly attempt: Attempt,
    number: number,
    brief: string,
  ) {
    const { file, evidence, head, time, ledger, scope, paths, target } = attempt;
    const campaign = campaignNamed(scope.campaign);
    this.row = {
      ...scope,
      id: ledger.chance.uuid(),
      number,
      title: campaign.title(paths, target),
      body: pullRequestBody({ campaign, notice: NOTICE, paths, brief, evidence }),
      paths,
      branch: `coverloop/${file.type}-${number}`,
      baseBranch: BASE_BRANCH,
      head,
      headSince: time,
      ourHeads: [head],
      diff: attempt.diff(),
      assigned: [],
      doneOnce: [],
      clockStartedAt: time,
      openedAt: time,
    };
  }

  /** `redChance` is that of CI failing at the first try. */
  tell(fate: Ending | Standing, redChance: number): void {
    this.see({});
    const closeComment = this.live(fate, redChance);
    if (closeComment) this.close(fate, closeComment);
    const { ledger } = this.attempt;
    const { repositoryId, number, branch, baseBranch, state, head, reviewers = [], closedBy } = this.row;
    ledger.pullRequests.push(this.row);
    this.digest();
    ledger.localPullRequests.push({
      ...{ repositoryId, number, branch, baseBranch, state, head, closedBy, closeComment },
      reviewers: reviewers as string[],
      labels: [DEFAULT_SETTINGS.labels.generated],
    });
  }

  private digest(): void {
    const { ledger, file, evidence, head, time } = this.attempt;
    const { id, repositoryId, diff, state, assignedAt } = this.row;
    const testLines = diff.split("\n+").length - 2;
    const deletions = diff.split("\n-").length - 2;
    const check = { green: "passed", red: "failed" }[this.facts.ci as string] ?? this.facts.ci;
    ledger.digests.push({
      ...provenFigures(evidence),
      pullRequestId: id,
      facts: { ...this.facts, head },
      checks: [{ name: "Unit tests", state: check }],
      seenAt: time,
      greenAtFirstTry: this.greenAtFirstTry,
      everGreen: Boolean(assignedAt),
      measuredFor: head,
      sources: [{ path: file.path, text: sourceOf(file) }],
      sourceId: file.path,
      ...{ additions: testLines, deletions, otherFiles: [], testFiles: 1, testLines },
    });
    if (state !== "merged") return;
    // People go on writing tests of their own.
    const commits = { [head]: testLines, [`after-${head}`]: (this.row.number * 7) % 50 };
    for (const [commit, lines] of Object.entries(commits))
      ledger.testGrowth.push({ repositoryId, commit, committedAt: time, testLines: lines });
  }

  /** Returns why it is closed, if it is. */
  private live(fate: Ending | Standing, redChance: number): string | undefined {
    const { attempt } = this;
    const { chance } = attempt.ledger;
    if (fate === "in-ci") return;
    if (fate === "needs-person") return void this.see({ ci: "needs-approval" });
    if (fate === "in-repair") return void this.startFollowUp("repair", this.failCi("Unit tests"));
    if (fate === "repairs-exhausted") {
      while (this.facts.attempts < DEFAULT_SETTINGS.lifecycle.repairAttempts) this.mend(this.failCi("Unit tests"));
      return this.failCi("Unit tests");
    }
    for (let red = chance.happens(redChance); red; red = chance.happens(0.15) && this.facts.attempts < 3)
      this.mend(this.failCi());

    this.reviewer = fate === "with-admin" ? LOCAL_ADMIN : chance.pick(REVIEWERS);
    const reviewers = [this.reviewer];
    Object.assign(this.row, { assigned: reviewers, reviewers, assignedAt: this.waitForCi() });
    this.see({ ci: "green" }, ` Asked ${this.reviewer}.`);
    this.see({ personReviewing: true });
    if (fate === "in-review" || fate === "with-admin") return;
    if (fate === "stale") {
      attempt.pass(14 * DAY_MS);
      return this.see({ idleDays: 14 });
    }
    attempt.pass(chance.around(5 * HOUR_MS, 1.1));
    if (fate === "conflict") return this.see({ mergeable: false, replayFailed: true });
    if (fate === "rejected") {
      this.row.closedBy = this.reviewer;
      this.see({ state: "closed", closedBy: this.reviewer });
      return chance.pick(REJECTIONS);
    }
    if (fate === "revised") this.revise();
    this.review("approved", "");
    this.see({ approved: true, changeRequest: "none" });
    if (fate === "approved") return void this.see({ inMergeQueue: true });
    Object.assign(this.row, { state: "merged", endedAt: attempt.pass(MINUTE_MS) });
    this.see({ state: "merged" });
  }

  /** Records what the lifecycle decides once these facts have changed, and returns its reason. */
  private see(changes: Partial<PullRequestFacts>, outcome = ""): string {
    const { ledger, head, time } = this.attempt;
    this.facts = { ...this.facts, ...changes };
    const facts = { ...this.facts, head };
    if (facts.ci === "green" || facts.ci === "red") this.greenAtFirstTry ??= facts.ci === "green";
    const decision = decide(facts, DEFAULT_SETTINGS);
    const decided = { action: decision.action, reason: explain(decision.cause) + outcome };
    ledger.decisions.push({ ...decided, pullRequestId: this.row.id, facts, createdAt: time });
    Object.assign(this.row, decided);
    return decided.reason;
  }

  private waitForCi(): Date {
    return this.attempt.pass(this.attempt.ledger.chance.around(18 * MINUTE_MS, 0.3));
  }

  private failCi(onlyJob?: string): string {
    const { ledger, file, head } = this.attempt;
    const { job, rule, says } = ledger.chance.weighted(CI_FAILURES.filter(({ job }) => !onlyJob || job === onlyJob));
    ledger.ciFailures.push({
      repositoryId: ledger.repositoryId,
      pullRequestId: this.row.id,
      head,
      job,
      rules: rule ? [rule] : [],
      excerpt: `${testPathOf(file)}:${ledger.chance.int(6, 25)}:9: error: ${says}${rule ? ` (${rule})` : ""}`,
      createdAt: this.waitForCi(),
    });
    return this.see({ ci: "red", onlyLintIsRed: rule !== null, fixAvailable: job === "pre-commit" });
  }

  private startFollowUp(task: RunTask, brief: string): ReturnType<Attempt["startRun"]> {
    const run = this.attempt.startRun(task, brief, this.row.id);
    this.see({ run: "working" });
    return run;
  }

  private push(task: RunTask, brief: string, changes: Partial<PullRequestFacts>): void {
    const { attempt, row } = this;
    attempt.finishRun(this.startFollowUp(task, brief), task !== "fix" && attempt.ledger.chance.happens(0.1) ? 1 : 0);
    Object.assign(row, { head: attempt.head, headSince: attempt.time, ourHeads: [...row.ourHeads, attempt.head] });
    this.see({ run: "none", ci: "running", onlyLintIsRed: false, ...changes });
  }

  private mend(brief: string): void {
    if (this.row.action === "fix") this.push("fix", brief, {});
    else this.push("repair", brief, { attempts: this.facts.attempts + 1 });
  }

  private revise(): void {
    const { chance } = this.attempt.ledger;
    const request = chance.pick(CHANGE_REQUESTS);
    this.review("changes-requested", request);
    this.see({ changeRequest: "unanswered" });
    this.push("revise", `${this.reviewer} wrote: ${request}`, { changeRequest: "answered" });
    this.waitForCi();
    this.see({ ci: "green", reviewersToAskAgain: [this.reviewer] });
    this.see({ reviewersToAskAgain: [] });
    this.attempt.pass(chance.around(3 * HOUR_MS));
  }

  private review(verdict: string, body: string): void {
    const { ledger, head, time: createdAt } = this.attempt;
    const { repositoryId, number } = this.row;
    ledger.reviews.push({ repositoryId, number, author: this.reviewer, verdict, head, body, createdAt });
    ledger.seenReviews.push({
      pullRequestId: this.row.id,
      author: this.reviewer,
      verdict,
      head,
      body,
      givenAt: createdAt,
      seenAt: createdAt,
    });
  }

  private close(closeReason: string, closeComment: string): void {
    Object.assign(this.row, { state: "closed", closeReason, closeComment, endedAt: this.attempt.time });
    const { ledger, head, time: seenAt } = this.attempt;
    const review = {
      pullRequestId: this.row.id,
      author: this.reviewer,
      head,
      body: closeComment,
      givenAt: seenAt,
      seenAt,
    };
    if (closeReason === "rejected") ledger.seenReviews.push({ ...review, verdict: "rejected" });
    if (closeReason === "rejected") this.attempt.coolDown(`Rejected by ${this.reviewer}. ${closeComment}`);
    else if (closeReason !== "conflict") this.attempt.coolDown(closeComment);
  }
}
