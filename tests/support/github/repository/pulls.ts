import { checkLength, refuse } from "../refusal";
import { nextId, now } from "../stamps";

/** Opening, closing and merging. */
export const PULL_REQUESTS = {
  open({ branch, base = this.defaultBranch, title = "A change", body = "", draft = false, by, isFork = false }) {
    checkLength(body);
    for (const [field, name] of Object.entries({ base, head: branch }))
      if (!this.branches.has(name))
        refuse(422, `Validation Failed: ${JSON.stringify({ resource: "PullRequest", field, code: "invalid" })}`);
    if (this.pulls.some((pull) => pull.branch === branch && pull.state === "OPEN"))
      refuse(422, `Validation Failed: A pull request already exists for ${branch}.`);
    // As reported in mislav/hub#2322.
    if (!this.bare.areRelated(this.branches.get(base), this.branches.get(branch)))
      refuse(422, `Validation Failed: The ${branch} branch has no history in common with ${base}`);
    if (draft && !this.supportsDrafts) refuse(422, "Draft pull requests are not supported in this repository.");
    const pull = {
      ...{
        id: nextId(),
        number: this.pulls.length + 1,
        state: "OPEN",
        author: by,
        branch,
        base,
        title,
        body,
        draft,
        isFork,
      },
      ...{ head: this.branches.get(branch), baseOid: this.branches.get(base), inMergeQueue: false, autoMerge: false },
      ...{ labels: [], requests: [], reviews: [], threads: [], timeline: [], mergeabilityUnknown: false },
    };
    this.pulls.push(pull);
    this.touch(pull, "pull_request", "opened");
    return pull;
  },

  close(pull, by) {
    if (pull.state !== "OPEN") return;
    Object.assign(pull, { state: "CLOSED", closedAt: now() });
    this.note(pull, "ClosedEvent", by);
    this.touch(pull, "pull_request", "closed");
  },

  reopen(pull, by) {
    if (pull.state !== "CLOSED" || !this.branches.has(pull.branch))
      refuse(422, "Validation Failed: state cannot be changed");
    Object.assign(pull, { state: "OPEN", closedAt: null, head: this.branches.get(pull.branch) });
    this.note(pull, "ReopenedEvent", by);
    this.touch(pull, "pull_request", "reopened");
  },

  /** With nobody named, GitHub does it after merging the old base. Reviews stand, as where no rule dismisses them. */
  retarget(pull, base, by) {
    Object.assign(pull, { base, baseOid: this.branches.get(base) });
    this.touch(pull, "pull_request", "edited");
    return this.note(pull, by ? "BaseRefChangedEvent" : "AutomaticBaseChangeSucceededEvent", by);
  },

  mergedTree(pull) {
    return this.branches.has(pull.base) ? this.bare.mergedTree(this.branches.get(pull.base), pull.head) : null;
  },

  /** Like GitHub, it asks for no approval and no check but those that the branch's rules require. */
  checkMergeable(pull, sha) {
    if (sha && sha !== pull.head) refuse(409, "Head branch was modified. Review and try the merge again.");
    if (pull.draft) refuse(405, "Pull Request is still a draft");
    if (pull.state !== "OPEN" || !this.mergedTree(pull)) refuse(405, "Pull Request is not mergeable");
    const { checks = [], approvals = 0 } = this.protectionOf(pull.base) ?? {};
    const missing = checks.find((name) => !this.hasPassed(pull.head, name));
    if (this.isBehind(pull)) refuse(405, `Required status check "${checks[0] ?? "test"}" is expected.`);
    if (missing) refuse(405, `Required status check "${missing}" is expected.`);
    if (
      this.opinions(pull).filter(({ state, author }) => state === "APPROVED" && this.canWrite(author)).length <
      approvals
    )
      refuse(405, `At least ${approvals} approving reviews are required by reviewers with write access.`);
  },

  merge(pull, { sha, method = "merge", by }) {
    this.checkMergeable(pull, sha);
    if (this.hasMergeQueue && !pull.inMergeQueue) refuse(405, "Changes must be made through the merge queue");
    if (!this.mergeMethods.includes(method)) refuse(405, `${method} merges are not allowed on this repository.`);
    if (method === "merge" && this.requiresLinearHistory(pull.base))
      refuse(405, "Merge commits are not allowed on this repository.");
    const parents = [this.branches.get(pull.base), ...(method === "merge" ? [pull.head] : [])];
    const commit = this.bare.commitTree(this.mergedTree(pull), parents, `${by}@example.com`, pull.title);
    Object.assign(pull, {
      state: "MERGED",
      closedAt: now(),
      mergedBy: by,
      mergeCommit: commit,
      method,
      inMergeQueue: false,
    });
    this.hub.onMerge?.(this, pull);
    this.touch(pull, "pull_request", "closed");
    return this.setBranch(pull.base, commit, by);
  },
};
