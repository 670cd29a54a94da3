import type { Actor } from "@/lib/auth/actor";
import { CoverloopError } from "@/lib/platform/errors";
import type { Settings } from "@/lib/settings/settings";
import type { CommandOptions, Commands } from "@/lib/workspace/commands";
import type { Mirror } from "@/lib/workspace/mirror";
import type { Workspace } from "@/lib/workspace/workspace";

export interface Check {
  /** Lets the forge find the check's log. A re-run has a different id. */
  id: string;
  name: string;
  /** `expected` is a required check that has not reported. */
  state: "expected" | "running" | "passed" | "failed" | "cancelled" | "needs-approval";
  since?: string;
  /** The check counts as passed, but did not run. */
  skipped?: boolean;
  /** Why the pull request is not to blame for this failure, if it is not. */
  excuse?: "red-on-base" | "unrelated-tests";
  /**
   * Whether every case that failed was there before the change. It is known only where Coverloop ran the tests itself
   * and the runner wrote a report.
   */
  onlyOldCasesFailed?: boolean;
  workflowRunId?: number;
  /** Set if the check belongs to another CI system, so that the forge cannot re-run it. */
  external?: { url: string };
}

/** A person's current review. Reviews by bots and by people without write access are left out. */
export interface Review {
  id: string;
  author: string;
  verdict: "approved" | "changes-requested" | "commented" | "dismissed";
  /** The head that the person saw; null if that is not known. */
  head: string | null;
  body: string;
}

/** An approval or a request for changes, whether or not it still stands. */
export interface GivenVerdict extends Review {
  verdict: "approved" | "changes-requested";
  givenAt: Date;
}

/** A review bot's open P0 comment. */
export interface BlockingComment {
  id: string;
  author: string;
  path: string | null;
  body: string;
}

export interface RepairLabel {
  kind: "fix" | "repair";
  /** The id of the event that added the label, if a person with write access added it. */
  requestId: string | null;
}

export interface ForgePullRequest {
  state: "open" | "merged" | "closed";
  head: string;
  baseBranch: string;
  /** The commit of its base branch; null if that is gone. */
  base: string | null;
  /** The latest pull requests from its base branch, newest first. */
  fromBase?: { number: number; state: ForgePullRequest["state"]; endedAt: Date | null }[];
  /** Null while the forge is still working it out. */
  mergeable: boolean | null;
  /** A rule of the base branch lets it merge only while its head holds the base's newest commit. */
  mustBeUpToDate?: boolean;
  inMergeQueue: boolean;
  isDraft?: boolean;
  /** The newest run of each check on the head. */
  checks: Check[];
  /** The lasting error that keeps CI from running, where the forge knows it. */
  ciProblem?: string;
  /** The base has moved on and is no longer known to be red. */
  baseRecovered: boolean;
  reviews: Review[];
  /** Oldest first. A forge may leave out the oldest of a long conversation. */
  verdicts: GivenVerdict[];
  /** The people who are asked to review or have begun to. */
  reviewers: string[];
  /** Those of the reviewers who are there only because they have reviewed, and are not asked now. */
  unaskedReviewers?: string[];
  /** The code owners whom the forge asked for a review by itself. */
  codeOwners?: string[];
  blockingComments: BlockingComment[];
  repairLabels?: RepairLabel[];
  /** It has the label that asks Coverloop to leave it alone. */
  onHold?: boolean;
  /** When a person last did something on the pull request, including reopening it. */
  lastActivityAt: Date | null;
  reopened?: boolean;
  /** The person in whose name it was closed, if any. */
  closedBy: string | null;
  /** What happened to its base at the moment when it was closed. The forge may have closed it for that reason. */
  closedAsBaseWas?: "deleted" | "force-pushed";
  closeComment: string | null;
}

export interface NewPullRequest {
  branch: string;
  baseBranch: string;
  head: string;
  title: string;
  body: string;
  labels: string[];
  draft?: boolean;
}

/** What a person decided in the dashboard. A rejection closes the pull request. */
export interface NewReview {
  number: number;
  verdict: "approved" | "changes-requested" | "rejected";
  /** The head that the reviewer saw. */
  head: string;
  body: string;
}

/** What a lost webhook could have hidden, besides the state of Coverloop's open pull requests. */
export interface Overview {
  name: string;
  location: string;
  /** Undefined if the forge knows no other name than the recorded one. */
  defaultBranch: string | undefined;
  /** Pull requests that carry the trigger label. Each loses it once it is answered. */
  triggered: number[];
  /** The most recently updated of Coverloop's open pull requests. Any that was reopened is among them. */
  recentlyOpen: number[];
}

/** What a webhook is about. The facts are always read afresh. */
export interface ForgeEvent {
  number?: number;
  /** A label that was added. */
  label?: string;
  /** A commit whose checks changed. */
  commit?: string;
  /** A branch that was pushed to, or whose checks finished. */
  branch?: string;
  /** The push rewrote that branch. */
  forced?: boolean;
}

/** An engineer's pull request, on which they can ask for tests with the trigger label. */
export interface Parent {
  number: number;
  isOpen: boolean;
  isFork: boolean;
  branch: string;
  baseBranch: string;
  /** Empty unless its author has write access, so that nobody else can instruct an agent. */
  description: string;
  /** The event that added the trigger label. Null if the label is not on the pull request. */
  trigger: { id: string; by: string; canWrite: boolean } | null;
}

/** Gives the repository's commands, as its default branch declares them, in a workspace. */
export type CommandsIn = (workspace: Workspace, options: Pick<CommandOptions, "source" | "runsNothing">) => Commands;

export interface VerificationReport {
  head: string;
  state: "pending" | "passed" | "failed" | "skipped";
  title: string;
  summary: string;
}

export interface NewIssue {
  /** Lets a second attempt find the same issue, if it was opened after `since`. */
  key: string;
  since: Date;
  title: string;
  body: string;
  assignee: string | null;
}

/** The base against which a merge was decided. */
export interface MergeTarget {
  branch: string;
  commit: string;
}

export type MergeResult = { outcome: "merged" | "queued" } | { outcome: "postponed" | "refused"; reason: string };

/** Looks up people's accounts. Answers may be up to a day old. */
export interface People {
  /** The account with this address. Most addresses can be looked up only through a commit that was made under them. */
  loginOf(email: string, commit: string | null): Promise<string | null>;
  /** Returns the login as the forge spells it, if it belongs to a person who is still a member and can review. */
  eligible(login: string): Promise<string | null>;
  membersOf(team: string): Promise<string[]>;
}

/**
 * Where a repository's pull requests, checks and reviews live. Every write can be repeated without harm. An error that
 * only a person can mend has a code that `isLasting` accepts.
 */
export interface Forge {
  readonly mirror: Mirror;
  /** Absent on a forge where the admin reviews everything. */
  readonly people?: People;
  /** A commit's page is at this address, followed by its id. Absent where commits have no pages. */
  readonly commitUrl?: string;
  /** The least time between two sweeps that events start, which spares the forge's rate limit. */
  readonly minSweepGapMs: number;
  /** Whether it may report an approval for a later head than the one that the person saw. */
  readonly movesApprovals: boolean;
  /** The file of the CI workflow that can apply the `fix` command. Absent where no such workflow runs. */
  readonly fixWorkflow?: string;
  /** Whether these settings forbid every write to the forge. */
  isDryRun(settings: Settings): boolean;
  readOverview(): Promise<Overview>;
  /** Absent where tests cannot be requested with a label. */
  readParent?(number: number): Promise<Parent>;
  /** Whether a pull request was ever opened from the branch. */
  hasPullRequest(branch: string): Promise<boolean>;
  /** Returns the branch's pull request if it has one already. */
  open(pullRequest: NewPullRequest): Promise<{ number: number; url: string | null }>;
  read(number: number): Promise<ForgePullRequest>;
  /** Reads several pull requests at once. Absent on a forge where that saves nothing. */
  readMany?(numbers: number[]): Promise<Map<number, ForgePullRequest>>;
  describe(number: number, body: string): Promise<void>;
  /** Writes the one comment that has this key, or brings it up to date. */
  ensureComment(number: number, key: string, body: string): Promise<void>;
  /** Absent where the dashboard is the only place in which a pull request is shown. */
  reportVerification?(report: VerificationReport): Promise<void>;
  addLabel(number: number, label: string): Promise<void>;
  removeLabel(number: number, label: string): Promise<void>;
  /** False if that person turns out not to be eligible. */
  requestReview(number: number, reviewer: string, replacing?: string): Promise<boolean>;
  /**
   * Submits the review as that person, and returns its id, or null for a rejection. It refuses if the pull request has
   * ended or has another head by now.
   */
  submitReview(actor: Actor, review: NewReview): Promise<string | null>;
  /** Asks the reviewer in that person's name, in place of `others`. It refuses a name that cannot review. */
  reassign(actor: Actor, number: number, reviewer: string, others: string[]): Promise<void>;
  resolveComments(number: number, ids: string[], reply: string): Promise<void>;
  /** Runs CI on the head. Absent where the forge has CI of its own. */
  runChecks?(number: number, commandsIn: CommandsIn): Promise<void>;
  rerunChecks(number: number, checks: Check[]): Promise<void>;
  /** The part of a check's log that says why it failed. */
  failureLog(check: Check): Promise<string>;
  /**
   * Merges exactly that head. It does not merge if the base is now another branch, or no longer holds the target's
   * commit.
   */
  merge(number: number, head: string, title: string, target: MergeTarget): Promise<MergeResult>;
  /** Absent where there is no merge queue. */
  leaveMergeQueue?(number: number): Promise<void>;
  /** False if it stays open because its head has moved. */
  close(number: number, head: string): Promise<boolean>;
  /** The pull requests that a commit message reverts by number. Absent on a forge that writes no such message. */
  revertedBy?(message: string): number[];
  /** Absent on a forge that has no issues. */
  openIssue?(issue: NewIssue): Promise<{ number: number; url: string }>;
  closeIssue?(number: number): Promise<void>;
}

export class RateLimited extends CoverloopError {
  constructor(readonly until: Date) {
    super("outage", `GitHub's rate limit is reached until ${until.toISOString()}.`);
  }
}

/** The forge refuses a push because the commit is built on an old base. It would take the same change on the newest. */
export class BehindBase extends CoverloopError {
  constructor(branch: string) {
    super("outage", `Cannot push ${branch} until it has the newest workflow files of its base.`);
  }
}
