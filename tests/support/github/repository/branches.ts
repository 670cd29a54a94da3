/** Pushes, and what they do to pull requests. */
export const BRANCHES = {
  push(branch, files, { by = "alice", email = `${by}@example.com`, from = branch } = {}) {
    const parent = this.branches.get(from) ?? this.branches.get(this.defaultBranch);
    return this.setBranch(branch, this.bare.commitFiles(parent, files, email), by);
  },

  setBranch(branch, commit, by) {
    this.bare.setBranch(branch, commit);
    this.noticePush(branch, by);
    return commit;
  },

  /**
   * Pull requests into the branch are retargeted, and one from it is closed. The default branch keeps its role and its
   * rules. git is not redirected from the old name.
   */
  renameBranch(from, to, by = "dana") {
    this.setBranch(to, this.branches.get(from), by);
    if (from === this.defaultBranch) {
      this.defaultBranch = to;
      this.emit("repository", { action: "edited", changes: { default_branch: { from } } });
    }
    for (const pull of this.pulls) if (pull.state === "OPEN" && pull.base === from) this.retarget(pull, to);
    this.setBranch(from, null, by);
  },

  renameDefaultBranch(to) {
    this.renameBranch(this.defaultBranch, to);
  },

  /** The "Update branch" button. */
  updateBranch(pull, by) {
    const base = this.branches.get(pull.base);
    const merge = this.bare.commitTree(this.bare.mergedTree(base, pull.head), [pull.head, base], `${by}@example.com`);
    return this.setBranch(pull.branch, merge, by);
  },

  noticePush(branch, by) {
    const after = new Map(this.branches).set(branch, this.bare.tipOf(branch));
    this.noticePushes(by, new Map([...after].filter(([, tip]) => tip).sort(([a], [b]) => (a < b ? -1 : 1))));
  },

  noticePushes(by, after = this.bare.branches()) {
    const before = this.branches;
    this.branches = after;
    const forced = new Set();
    for (const branch of new Set([...before.keys(), ...this.branches.keys()])) {
      const [from, to] = [before.get(branch), this.branches.get(branch)];
      if (from === to) continue;
      if (from && to && !this.bare.isAncestor(from, to)) forced.add(branch);
      this.emit("push", { ref: `refs/heads/${branch}`, forced: forced.has(branch) });
    }
    for (const pull of this.pulls.filter(({ state, isFork }) => state === "OPEN" && !isFork)) {
      const head = this.branches.get(pull.branch);
      if (forced.has(pull.base)) this.note(pull, "BaseRefForcePushedEvent", by);
      if (forced.has(pull.branch)) this.note(pull, "HeadRefForcePushedEvent", by);
      if (!this.branches.has(pull.base)) this.note(pull, "BaseRefDeletedEvent", by);
      if (!head || !this.branches.has(pull.base)) this.close(pull, by);
      else if (head !== pull.head) this.synchronize(pull, head, forced.has(pull.branch));
    }
  },

  /**
   * GitHub moves an approval to the new head, keeping its id and its time, after a force-push (max-sixty/tend#884,
   * apache/maka#5068), even one that changes the diff (kamp-us/phoenix#3769). It also carries approvals over a push
   * that leaves the diff as it was, such as "Update branch" (strands-labs/robots#2796, sonichi/sutando#3066).
   */
  synchronize(pull, head, isForced) {
    const baseOid = this.branches.get(pull.base);
    const merged = (commit) => this.bare.mergedTree(baseOid, commit);
    for (const review of pull.reviews.filter(({ state }) => state === "APPROVED")) {
      if (this.dismissesStaleApprovals) review.state = "DISMISSED";
      else if (isForced || (review.commit === pull.head && merged(head) === merged(pull.head))) review.commit = head;
    }
    Object.assign(pull, { head, baseOid, inMergeQueue: false });
    this.touch(pull, "pull_request", "synchronize");
  },
};
