// The history of verdicts, and who reviews, on every forge.
import { describe, expect, it } from "vitest";
import { localAdmin } from "@/lib/auth/local-admin";
import { readPullRequest } from "@/lib/insights/pulls/pull-request";
import { reconcile } from "@/lib/lifecycle/pulls/reconcile";
import { reassignPullRequest, reviewPullRequest } from "@/lib/lifecycle/pulls/submit-review";
import { db } from "@/lib/platform/database";
import { DAY_MS, fromNow } from "@/lib/platform/time";
import { recordHeartbeat } from "@/lib/records/operations/workers";
import { markAway } from "@/lib/reviewers/away";
import { eachForge, githubSite, localSite } from "../support/forges";
import { useGitHub } from "../support/github/loop";
import { deleteJobs, listJobs } from "../support/queue";

const github = useGitHub();

async function opened(start) {
  const site = await start();
  await site.open();
  const { number, head } = await site.record();
  const at = { repositoryId: site.repository.id, number };
  return Object.assign(site, {
    at,
    give: async (verdict, body = "", actor?) =>
      reviewPullRequest(actor ?? (await site.reviewer()), { ...at, head, verdict, body }),
    history: async () =>
      (await readPullRequest(at.repositoryId, number, "")).reviews.map(({ verdict, body }) =>
        `${verdict} ${body}`.trim(),
      ),
    /** Lets the lifecycle look once, and starts none of the work that it asks for. */
    look: async () => reconcile((await site.record()).id),
  });
}

describe.each(eachForge(github))("on %s", (_, start) => {
  it("cancels a revision whose request has been taken back", async () => {
    const site = await opened(start);
    await site.report("passed");
    await site.give("changes-requested", "More");
    await site.look();
    const where = { repositoryId: site.repository.id, task: "revise" };
    expect(await db().run.findMany({ where })).toMatchObject([{ status: "queued" }]);

    await site.give("approved");
    await site.look();

    expect(await db().run.findMany({ where })).toMatchObject([{ status: "cancelled" }]);
    await site.settle();
    expect((await site.record()).state).toBe("merged");
  });

  it("keeps every verdict on one commit, once and in order", async () => {
    const site = await opened(start);
    await site.give("changes-requested", "First");
    await site.give("changes-requested", "Second");
    await site.give("approved");
    await site.give("changes-requested", "Second");
    const given = ["changes-requested First", "changes-requested Second", "approved", "changes-requested Second"];
    expect(await site.history()).toEqual(given);

    await site.look();
    await site.give("rejected", "Enough");
    await site.look();

    expect(await site.history()).toEqual([...given, "rejected Enough"]);
  });

  it("tells the agent of every request since the person's last approval", async () => {
    const site = await opened(start);
    await site.report("passed");
    await site.give("changes-requested", "Withdrawn");
    await site.give("approved");
    await site.give("changes-requested", "First");
    await site.give("changes-requested", "Second");

    await site.look();

    const { brief } = await db().run.findFirstOrThrow({ where: { repositoryId: site.repository.id, task: "revise" } });
    expect(brief.match(/Withdrawn|First|Second/g)).toEqual(["First", "Second"]);
  });

  it("recognises a verdict that version 0.1 stored without its id", async () => {
    const site = await opened(start);
    await site.give("changes-requested", "Second");
    await db().seenReview.updateMany({ where: { pullRequestId: (await site.record()).id }, data: { key: null } });
    await site.give("approved");

    await site.look();

    expect(await site.history()).toEqual(["changes-requested Second", "approved"]);
  });
});

describe("on GitHub", () => {
  it("says what will come of each verdict", async () => {
    const site = await opened((options) => githubSite(github, options));
    const { id, repositoryId } = await site.record();
    await recordHeartbeat({ id: "worker", labels: [], slots: 1, poolIds: [] });
    await db().worker.updateMany({ data: { seenAt: fromNow(DAY_MS) } });
    const answers = async (data) => {
      await db().pullRequest.update({ where: { id }, data });
      const given = [await site.give("approved"), await site.give("changes-requested", "More")];
      return given.map(({ outcome, message }) => `${outcome}: ${message}`);
    };
    const matching = (...patterns) => patterns.map((pattern) => expect.stringMatching(pattern));

    expect(await answers({})).toEqual(matching(/^done.*It merges once/, /^done.*An agent will revise/));
    const repair = {
      repositoryId,
      pullRequestId: id,
      task: "repair",
      campaign: "unit-tests",
      baseBranch: "main",
      brief: "",
    };
    const { id: runId } = await db().run.create({ data: repair });
    expect(await answers({})).toEqual(matching(/^held-up.*will need a new approval/, /^done/));
    await db().run.delete({ where: { id: runId } });
    expect(await answers({ ownership: "draft" })).toEqual(
      matching(/^done.*does not merge by itself/, /^done.*An agent will revise/),
    );
    await db().pullRequestDigest.update({ where: { pullRequestId: id }, data: { facts: { onHold: true } } });
    expect(await answers({ ownership: "ours" })).toEqual(matching(/^held-up.*on hold/, /^held-up.*on hold/));
    await db().repository.update({ where: { id: repositoryId }, data: { pausedAt: new Date() } });
    expect(await answers({})).toEqual(matching(/^held-up.*paused/, /^held-up.*paused/));
    expect(await answers({ ownership: "theirs" })).toEqual(matching(/^held-up.*paused/, /^done.*no agent revises/));
    expect(await site.give("rejected", "No")).toEqual({ outcome: "done", message: "Rejected and closed #1." });
    await db().worker.deleteMany();
  });

  it.each([
    ["COMMENTED", ["bob"], /#1\.$/],
    ["CHANGES_REQUESTED", ["bob", "alice"], /stays a reviewer until they approve/],
  ])("keeps a replaced person whose review was %s only if it blocks the merge", async (state, reviewers, message) => {
    const site = await opened((options) => githubSite(github, options));
    site.remote.review(site.remote.pulls.at(-1), "alice", state, { body: "Not my code." });
    await site.look();

    const outcome = await reassignPullRequest(await site.reviewer(), { ...site.at, reviewer: "bob" });
    await site.look();

    expect(outcome.message).toMatch(message);
    expect((await site.record()).reviewers).toEqual(reviewers);
  });

  it("puts verdicts that were given there in their place, though it learns of them later", async () => {
    const site = await opened((options) => githubSite(github, options));
    const pull = site.remote.pulls.at(-1);
    site.remote.review(pull, "bob", "CHANGES_REQUESTED", { body: "First" });
    site.remote.review(pull, "bob", "COMMENTED", { body: "No verdict" });
    site.remote.review(pull, "stranger", "APPROVED");
    site.remote.review(pull, "bob", "CHANGES_REQUESTED", { body: "Second" });
    await site.give("approved");

    await site.look();

    expect(await site.history()).toEqual(["changes-requested First", "changes-requested Second", "approved"]);
  });

  it("keeps both rejections of a pull request that was reopened", async () => {
    const site = await opened((options) => githubSite(github, options));
    await site.give("rejected", "First");
    await site.look();
    const pull = site.remote.pulls.at(-1);
    site.remote.setBranch(pull.branch, pull.head, "alice");
    site.remote.reopen(pull, "alice");
    await site.look();
    await site.give("rejected", "Second");
    await site.look();

    expect(await site.history()).toEqual(["rejected First", "rejected Second"]);
  });
});

describe("on a local repository", () => {
  const otter = { ...localAdmin, name: "example-otter" };
  const away = (site, login, until) => markAway(localAdmin, { repositoryId: site.repository.id, login, until });

  it("keeps a reassignment through sweeps and a new head, though the replaced person had reviewed", async () => {
    const site = await opened(() => localSite({ ci: "green" }));
    await site.give("changes-requested", "Too thin");
    expect(await reassignPullRequest(otter, { ...site.at, reviewer: "Example-Otter" })).toEqual({
      outcome: "done",
      message: `Asked \`Example-Otter\` to review #${site.at.number}.`,
    });
    await site.look();
    expect((await site.record()).reviewers).toEqual(["example-otter"]);

    await db().run.deleteMany({ where: { repositoryId: site.repository.id, task: "revise" } });
    await deleteJobs(await listJobs({ repositoryId: site.repository.id }));
    site.push((await site.record()).branch, { "notes.txt": "" });
    await site.sweep();
    await site.sweep();
    const { number, head, reviewers } = await site.record();
    expect(reviewers).toEqual(["example-otter"]);

    await reviewPullRequest(otter, { ...site.at, number, head, verdict: "approved", body: "" });
    await site.settle();
    expect((await site.record()).state).toBe("merged");
  });

  it("asks nobody who is unknown or away, and waits until the admin is back", async () => {
    const site = await opened(localSite);
    const reassign = (reviewer) => reassignPullRequest(localAdmin, { ...site.at, reviewer });
    await away(site, "admin", fromNow(DAY_MS));
    await expect(reassign("stranger")).rejects.toThrow("cannot review");
    await expect(reassign("Admin")).rejects.toThrow("is away");
    await site.report("passed");
    await site.sweep();
    expect(await site.record()).toMatchObject({ reviewers: [], action: "wait" });

    await away(site, "admin", null);
    await site.sweep();

    expect((await site.record()).reviewers).toEqual(["admin"]);
  });
});
