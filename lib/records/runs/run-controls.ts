import { db, lock, type PullRequest, type Repository, type Run, type Transaction } from "@/lib/platform/database";
import { CoverloopError } from "@/lib/platform/errors";
import { enqueue } from "@/lib/queue/jobs";
import { FLAKE_CAMPAIGNS, UNBLOCK_CAMPAIGN } from "@/lib/settings/campaign-names";
import { loadSettings } from "@/lib/settings/settings-store";
import { liftCooldown } from "../files/cooldowns";
import { audit } from "../operations/audit";
import { refuseDryRun, refuseGenerated, whyRunsWait } from "../operations/obstacles";
import { type ActionOutcome, outcomeOf, queuedUnless } from "../operations/outcome";
import { endRun, LIVE, queueWriteRun, targetOf } from "./runs";

export interface RunKey {
  repositoryId: string;
  runId: string;
}

type FoundRun = Run & { repository: Repository };

async function findRun(tx: Transaction, { repositoryId, runId }: RunKey): Promise<FoundRun> {
  const run = await tx.run.findFirst({ where: { id: runId, repositoryId }, include: { repository: true } });
  if (!run) throw new CoverloopError("not-found", "There is no such run.");
  return run;
}

function auditRun(tx: Transaction, { repositoryId, paths, id }: Run, actor: string, action: string): Promise<void> {
  return audit(tx, { repositoryId, actor, action, subject: paths.join(", "), detail: `Run ${id}` });
}

/** Cancels the run without starting a cooldown. Its worker notices within seconds and stops the agent. */
export function cancelRun(key: RunKey, actor: string): Promise<ActionOutcome> {
  return db().$transaction(async (tx) => {
    const run = await findRun(tx, key);
    if (!(await endRun(tx, run.id, "cancelled", `Cancelled by ${actor}.`)))
      throw new CoverloopError("conflict", "This run has ended already.");
    await auditRun(tx, run, actor, "cancelled-run");
    return outcomeOf("done", "Cancelled the run.", whatFollowsCancelling(run));
  });
}

function whatFollowsCancelling({ pullRequestId, campaign }: Run): string {
  if (pullRequestId) return "If its pull request still needs the work, another run starts.";
  if (FLAKE_CAMPAIGNS.includes(campaign)) return "The flaky test stays as it is.";
  if (campaign === UNBLOCK_CAMPAIGN) return "The blocker stays.";
  return "Its file does not cool down, so the backfill may pick it again.";
}

/** Makes a postponed run due now, or queues a new run in place of one that ended without success. */
export async function retryRun(key: RunKey, actor: string): Promise<ActionOutcome & { runId: string }> {
  const settings = await loadSettings(key.repositoryId);
  const { repository, runId } = await db().$transaction(async (tx) => {
    const run = await findRun(tx, key);
    refuseGenerated(run.repository);
    refuseDryRun(run.repository, settings);
    await auditRun(tx, run, actor, "retried-run");
    return { repository: run.repository, runId: await queueAgain(tx, run) };
  });
  const clause = runId === key.runId ? "The run is queued again" : "A new run is queued";
  return { runId, ...queuedUnless(await whyRunsWait(repository, settings), clause) };
}

/** Says why the run can never be retried, if so. */
export function whyNotRetried(
  run: Run,
  pullRequest: Pick<PullRequest, "state" | "ownership" | "headSince"> | null,
): string | undefined {
  if (run.status === "waiting") return undefined;
  if (run.status === "succeeded" || LIVE.includes(run.status))
    return "Only a run that is held up, failed, rejected, blocked or cancelled can be retried.";
  if (pullRequest) {
    if (pullRequest.state !== "open") return `Its pull request is ${pullRequest.state}.`;
    if (pullRequest.ownership === "theirs") return "A person has taken its pull request over.";
    return pullRequest.headSince > run.createdAt ? "Its pull request has changed since." : undefined;
  }
  if (FLAKE_CAMPAIGNS.includes(run.campaign))
    return "A run on a flaky test is not retried here. Once Coverloop has stopped, an admin can ask for a fix under After the merge.";
  if (run.campaign === UNBLOCK_CAMPAIGN)
    return "A refactoring is not retried here. An admin can ask again under Blockers.";
  return undefined;
}

/** Returns the id of the run that will start. */
async function queueAgain(tx: Transaction, run: FoundRun): Promise<string> {
  const { id, status, repository, pullRequestId } = run;
  if (status === "waiting") {
    await enqueue(tx, repository, "perform-run", { runId: id });
    return id;
  }
  if (pullRequestId) await lock(tx, `pull-request:${pullRequestId}`);
  const pullRequest = pullRequestId ? await tx.pullRequest.findUniqueOrThrow({ where: { id: pullRequestId } }) : null;
  const refusal = whyNotRetried(run, pullRequest);
  if (refusal) throw new CoverloopError("conflict", refusal);
  return pullRequest ? followUpAgain(tx, run, pullRequest) : writeAgain(tx, run);
}

async function writeAgain(tx: Transaction, run: FoundRun): Promise<string> {
  const { repositoryId, campaign, paths, baseBranch, brief, parentNumber, parentChange, requester } = run;
  // An exclusion takes this lock too, so it either comes first or finds the new run.
  await lock(tx, `claims:${repositoryId}`);
  const excluded = await tx.exclusion.findFirst({ where: { repositoryId, campaign, path: { in: paths } } });
  if (excluded) throw new CoverloopError("conflict", `${excluded.path} is excluded.`, "Include it again under Files.");
  const queued = await queueWriteRun(tx, run.repository, { campaign, paths, target: targetOf(run), baseBranch, brief });
  if (!queued) throw new CoverloopError("conflict", "Another run or an open pull request has this file.");
  await tx.run.update({ where: { id: queued.id }, data: { retryOf: run.id, parentNumber, parentChange, requester } });
  await liftCooldown(tx, run);
  return queued.id;
}

async function followUpAgain(
  tx: Transaction,
  run: FoundRun,
  { id: pullRequestId, baseBranch }: PullRequest,
): Promise<string> {
  const { repositoryId, campaign, paths, task, answers, brief, parentNumber, parentChange, requester } = run;
  if (await tx.run.count({ where: { pullRequestId, status: { in: LIVE } } }))
    throw new CoverloopError("conflict", "Another run is working on its pull request.");
  const work = { task, target: targetOf(run), answers, brief, parentNumber, parentChange, requester };
  const { id } = await tx.run.create({
    data: { ...work, repositoryId, campaign, paths, baseBranch, pullRequestId, retryOf: run.id },
  });
  await enqueue(tx, run.repository, "perform-run", { runId: id }, { priority: -1 });
  return id;
}
