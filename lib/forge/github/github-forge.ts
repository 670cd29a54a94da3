import type { Actor } from "@/lib/auth/actor";
import type { Repository } from "@/lib/platform/database";
import { CoverloopError } from "@/lib/platform/errors";
import { MINUTE_MS } from "@/lib/platform/time";
import type { Settings } from "@/lib/settings/settings";
import type { Mirror } from "@/lib/workspace/mirror";
import type {
  Check,
  Forge,
  ForgePullRequest,
  MergeResult,
  MergeTarget,
  NewIssue,
  NewPullRequest,
  NewReview,
  Overview,
  Parent,
  People,
  VerificationReport,
} from "../forge";
import { FIX_WORKFLOW } from "../workflow-fix";
import { hasLostAccess, isRefusal, nullOn } from "./client";
import { ensureComment, resolveThread, truncateBody } from "./comments";
import { GitHubMirror } from "./github-mirror";
import { closeIssue, openIssue } from "./issues";
import { failureLog } from "./job-logs";
import { addLabel, removeLabel } from "./labels";
import { leaveMergeQueue, merge } from "./merge";
import { onceVisible } from "./once-visible";
import { readOverview } from "./overview";
import { isStillEligible, markIneligible, peopleOf } from "./people";
import { reassignOnGitHub, submitGitHubReview } from "./personal-reviews";
import { Reader } from "./reader";
import { type Repo, reach } from "./repo";
import { readParent } from "./triggers";
import { reportVerification } from "./verification-check";

/** A repository on github.com or Enterprise Server. */
export class GitHubForge implements Forge {
  readonly mirror: Mirror;
  readonly people: People;
  readonly minSweepGapMs = 5 * MINUTE_MS;
  readonly movesApprovals = true;
  readonly fixWorkflow = FIX_WORKFLOW;
  private reached?: Promise<Repo>;

  constructor(private readonly repository: Repository) {
    this.mirror = new GitHubMirror(repository.id, () => this.repo());
    this.people = peopleOf(() => this.repo());
  }

  get commitUrl(): string {
    return `${this.repository.location}/commit/`;
  }

  repo(): Promise<Repo> {
    this.reached ??= reach(this.repository);
    return this.reached;
  }

  isDryRun(settings: Settings): boolean {
    return settings.github.dryRun;
  }

  /** The Revert button writes this into its pull request's description, which a squash may take as its message. */
  revertedBy(message: string): number[] {
    return Array.from(message.matchAll(/^Reverts [\w./-]*#(\d{1,9})\b/gm), ([, number]) => Number(number));
  }

  async readOverview(): Promise<Overview> {
    return readOverview(await this.repo());
  }

  async readParent(number: number): Promise<Parent> {
    return readParent(await this.repo(), number);
  }

  async hasPullRequest(branch: string): Promise<boolean> {
    const { api, at } = await this.repo();
    return (await api.rest.pulls.list({ ...at, head: `${at.owner}:${branch}`, state: "all" })).data.length > 0;
  }

  async open({
    branch,
    baseBranch,
    title,
    body,
    labels,
    draft,
  }: NewPullRequest): Promise<{ number: number; url: string }> {
    const repo = await this.repo();
    const { api, at } = repo;
    const create = async (asDraft = false): Promise<{ number: number; html_url: string }> =>
      (
        await api.rest.pulls.create({
          ...at,
          head: branch,
          base: baseBranch,
          title,
          body: truncateBody(body),
          draft: asDraft,
        })
      ).data;

    // An earlier try may have opened it, and a person may have closed it since.
    const [existing] = (await api.rest.pulls.list({ ...at, head: `${at.owner}:${branch}`, state: "all" })).data;
    const { number, html_url: url } =
      existing ??
      (await create(draft).catch((error) => {
        if (isRefusal(error, 422, /Draft pull requests are not supported/)) return create();
        throw error;
      }));
    for (const label of labels) await addLabel(repo, number, label);
    return { number, url };
  }

  async read(number: number): Promise<ForgePullRequest> {
    const seen = (await this.readMany([number])).get(number);
    if (seen) return seen;
    throw new CoverloopError("not-found", `GitHub has no pull request #${number} in ${this.repository.name}.`);
  }

  async readMany(numbers: number[]): Promise<Map<number, ForgePullRequest>> {
    return new Reader(await this.repo()).read(numbers);
  }

  async describe(number: number, body: string): Promise<void> {
    const { api, at } = await this.repo();
    await api.rest.pulls.update({ ...at, pull_number: number, body: truncateBody(body) });
  }

  async ensureComment(number: number, key: string, body: string): Promise<void> {
    await ensureComment(await this.repo(), number, key, body);
  }

  async reportVerification(report: VerificationReport): Promise<void> {
    await reportVerification(await this.repo(), report);
  }

  async addLabel(number: number, label: string): Promise<void> {
    await addLabel(await this.repo(), number, label);
  }

  async removeLabel(number: number, label: string): Promise<void> {
    await removeLabel(await this.repo(), number, label);
  }

  async requestReview(number: number, reviewer: string, replacing?: string): Promise<boolean> {
    const repo = await this.repo();
    const target = { ...repo.at, pull_number: number };
    if (!(await isStillEligible(repo, reviewer))) return false;
    try {
      await onceVisible(() => repo.api.rest.pulls.requestReviewers({ ...target, reviewers: [reviewer] }));
    } catch (error) {
      if (!isRefusal(error, 422, /collaborators|pull request author/)) throw error;
      await markIneligible(repo, reviewer);
      return false;
    }
    if (replacing)
      await repo.api.rest.pulls.removeRequestedReviewers({ ...target, reviewers: [replacing] }).catch(nullOn(422));
    return true;
  }

  submitReview(actor: Actor, review: NewReview): Promise<string | null> {
    return submitGitHubReview(actor, this.repository, review);
  }

  reassign(actor: Actor, number: number, reviewer: string, others: string[]): Promise<void> {
    return reassignOnGitHub(actor, this.repository, number, reviewer, others);
  }

  async resolveComments(_number: number, ids: string[], reply: string): Promise<void> {
    for (const id of ids) await resolveThread(await this.repo(), id, reply);
  }

  async rerunChecks(_number: number, checks: Check[]): Promise<void> {
    const { api, at } = await this.repo();
    for (const run_id of new Set(checks.flatMap(({ workflowRunId }) => workflowRunId ?? []))) {
      // GitHub refuses to re-run a workflow that is too old or never started. The check then stays red, and a person is
      // told.
      await api.rest.actions.reRunWorkflowFailedJobs({ ...at, run_id }).catch((error) => {
        if (!isRefusal(error, 403) || hasLostAccess(error)) throw error;
      });
    }
  }

  async failureLog(check: Check): Promise<string> {
    return failureLog(await this.repo(), check);
  }

  async merge(number: number, head: string, title: string, target: MergeTarget): Promise<MergeResult> {
    return merge(await this.repo(), this.mirror, { number, head, title, target });
  }

  async leaveMergeQueue(number: number): Promise<void> {
    await leaveMergeQueue(await this.repo(), number);
  }

  async openIssue(issue: NewIssue): Promise<{ number: number; url: string }> {
    return openIssue(await this.repo(), issue);
  }

  async closeIssue(number: number): Promise<void> {
    await closeIssue(await this.repo(), number);
  }

  /** GitHub cannot make a close depend on the head, so the pull request is reopened if someone pushed meanwhile. */
  async close(number: number, head: string): Promise<boolean> {
    const { api, at } = await this.repo();
    const { data } = await api.rest.pulls.update({ ...at, pull_number: number, state: "closed" });
    if (data.head.sha === head) return true;
    // GitHub refuses to reopen a pull request whose branch was deleted or rewritten.
    return !(await api.rest.pulls.update({ ...at, pull_number: number, state: "open" }).catch(nullOn(422)));
  }
}
