import { db, type PullRequest } from "@/lib/platform/database";
import { abridge, codeBlock } from "@/lib/platform/text";
import { updatePullRequest } from "@/lib/records/pulls/pull-requests";
import { targetOf } from "@/lib/records/runs/runs";
import { findVerdict, lastPass, verdictOf } from "@/lib/records/runs/verifications";
import { isProjectFile } from "@/lib/toolchains/project-files";
import { describeFailures } from "@/lib/verification/verdict";
import { applyPatch, binaryPatch, changedFiles, createCommit, mergedCommit } from "@/lib/workspace/changes";
import { PatchDoesNotApply } from "@/lib/workspace/errors";
import { hasForeignCommits, startOfChange } from "@/lib/workspace/own-commits";
import { applyFix } from "./apply-fix";
import { publish, redescribe } from "./publish";
import { workInRounds } from "./rounds";
import { type RunContext, type RunOutcome, SUCCEEDED } from "./run-context";
import { verify } from "./verify";
import { discardWorkflowFix, takeWorkflowFix } from "./workflow-fix";

type FollowUp = (context: RunContext, pullRequest: PullRequest) => Promise<RunOutcome>;

/**
 * Wraps work on an open pull request. The work goes ahead only if no person has taken the pull request over and its
 * branch has not moved.
 */
export function onPullRequest(followUp: FollowUp): (context: RunContext) => Promise<RunOutcome> {
  return async (context) => {
    const pullRequest = await db().pullRequest.findUniqueOrThrow({ where: { id: context.run.pullRequestId ?? "" } });
    const tip = await context.mirror.tipOf(pullRequest.branch);
    const pushedByThisRun =
      tip &&
      (await db().verification.findFirst({
        where: { runId: context.run.id, head: tip, outcome: "passed" },
        orderBy: { id: "desc" },
      }));
    if (pushedByThisRun) {
      await redescribe(context, { ...pullRequest, paths: context.run.paths }, verdictOf(pushedByThisRun).evidence);
      await resolveAnswered(context, pullRequest, `An agent addressed this in ${tip}.`);
      return SUCCEEDED;
    }
    if (pullRequest.ownership !== "theirs" && tip === pullRequest.head) return followUp(context, pullRequest);
    return { status: "cancelled", reason: "Someone else changed the branch first." };
  };
}

/**
 * Resolves the review threads that the run answered. Nothing else resolves them, so a thread that a person reopens
 * stays open.
 */
async function resolveAnswered({ run, forge }: RunContext, { number }: PullRequest, reply: string): Promise<void> {
  if (run.task === "resolve_comments") await forge.resolveComments(number, run.answers, reply);
}

/** Returns the head combined with its current base. CI tests that combination, so a failure may show only there. */
async function headOnBase(context: RunContext, pullRequest: PullRequest): Promise<string> {
  return (await carriedOntoBase(context, pullRequest)) ?? pullRequest.head;
}

export function byAgent(message: string): FollowUp {
  return async (context, pullRequest) => {
    const { run, mirror } = context;
    const start =
      (run.startCommit && (await mirror.git.commitOf(run.startCommit))) || (await headOnBase(context, pullRequest));
    const result = await workInRounds(context, { start, message, previous: await lastPass(pullRequest) });
    if (result.status !== "accepted") return result;

    const outcome = await publish(context, pullRequest, result.commit, result.verdict.evidence);
    if (outcome.status === "succeeded") {
      const reply = `An agent addressed this in ${result.commit}.\n\n${codeBlock(abridge(result.summary, 2000))}`;
      await resolveAnswered(context, pullRequest, reply);
    }
    return outcome;
  };
}

/**
 * Updates the draft when the trigger label is added again. The engineer's pull request may change other files by now.
 */
export async function updateDraft(context: RunContext): Promise<RunOutcome> {
  const { paths, pullRequestId } = context.run;
  const update = byAgent("Update the tests");
  const outcome = await onPullRequest((_, draft) => update(context, { ...draft, paths }))(context);
  if (outcome.status === "succeeded")
    await updatePullRequest(pullRequestId ?? "", { paths, target: targetOf(context.run) });
  return outcome;
}

async function verifyAndPublish(context: RunContext, pullRequest: PullRequest, commit: string): Promise<RunOutcome> {
  // A run that was held up at its push does not pay for the same verdict again.
  const stored = await findVerdict({ runId: context.run.id, round: 0 });
  const { outcome, failures, evidence } =
    stored?.head === commit ? stored : await verify(context, { commit, previous: await lastPass(pullRequest) });
  return outcome === "passed"
    ? publish(context, pullRequest, commit, evidence)
    : { status: "rejected", reason: describeFailures(failures) };
}

export const fix: FollowUp = async (context, pullRequest) => {
  const { commands, mirror, base } = context;
  const { head } = pullRequest;
  const fork = await mirror.git.mergeBase(base, head);
  const byCommand = commands.line("fix") !== undefined;
  if (byCommand) await commands.prepare(head);
  const tree = byCommand ? await applyFix(commands, fork, head) : await takeWorkflowFix(context, fork, head);
  const outcome = await commitFix(context, pullRequest, tree);
  await discardWorkflowFix(context, head);
  return outcome;
};

async function commitFix(context: RunContext, pullRequest: PullRequest, tree: string): Promise<RunOutcome> {
  const { mirror, run } = context;
  const { head } = pullRequest;
  if ((await changedFiles(mirror.git, head, tree)).length === 0)
    return { status: "rejected", reason: "The fix changed nothing." };
  const commit = await createCommit(mirror.git, {
    tree,
    parents: [head],
    message: "Apply the fix command",
    date: run.createdAt,
  });
  return verifyAndPublish(context, pullRequest, commit);
}

export const replay: FollowUp = async (context, pullRequest) => {
  const commit = await carriedOntoBase(context, pullRequest);
  if (!commit) return { status: "rejected", reason: `The change no longer applies to ${context.run.baseBranch}.` };
  return verifyAndPublish(context, pullRequest, commit);
};

/**
 * Merges the base into the head if that is clean and brings in no foreign commits. Otherwise it applies the change to
 * the base as a new commit. Returns null if the change no longer applies.
 */
async function carriedOntoBase(context: RunContext, pullRequest: PullRequest): Promise<string | null> {
  const { mirror, base, run } = context;
  if (await hasForeignCommits(mirror.git, base, pullRequest)) return reapply(context, pullRequest);
  return (await mergedCommit(mirror.git, base, pullRequest.head, run.createdAt)) ?? reapply(context, pullRequest);
}

/**
 * Applies the change to the new base without its edits to the Xcode project, where pull requests often conflict. The
 * new files are then registered again.
 */
async function reapply(
  { mirror: { git }, commands, base, run }: RunContext,
  pullRequest: PullRequest,
): Promise<string | null> {
  const { head, title } = pullRequest;
  const start = await startOfChange(git, base, pullRequest);
  if (!start) return null;
  const files = (await changedFiles(git, start, head)).map(({ path }) => path).filter((path) => !isProjectFile(path));
  const applied = await applyPatch(git, base, await binaryPatch(git, start, head, files)).catch((error) => {
    if (!(error instanceof PatchDoesNotApply)) throw error;
  });
  if (!applied) return null;
  await commands.prepare(base);
  await commands.workspace.layOver(applied);
  return createCommit(git, {
    tree: await applyFix(commands, base, applied),
    parents: [base],
    message: title,
    date: run.createdAt,
  });
}

export const reverify: FollowUp = async (context, pullRequest) => {
  const commit = await headOnBase(context, pullRequest);
  const { outcome, failures, evidence } = await verify(context, {
    commit,
    head: pullRequest.head,
    previous: await lastPass(pullRequest),
  });
  if (outcome !== "passed") return { status: "rejected", reason: describeFailures(failures) };
  await redescribe(context, pullRequest, evidence);
  return SUCCEEDED;
};
