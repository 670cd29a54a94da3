import path from "node:path";
import type { Run } from "@/lib/platform/database";
import { CoverloopError } from "@/lib/platform/errors";
import { bugsAround } from "@/lib/records/blockers/suspected-bugs";
import { recordOpened } from "@/lib/records/pulls/pull-requests";
import { beginPublishing, stillHolds } from "@/lib/records/runs/attempts";
import { targetOf } from "@/lib/records/runs/runs";
import { findVerdict } from "@/lib/records/runs/verifications";
import type { Evidence } from "@/lib/verification/verdict";
import { readableDiff } from "@/lib/workspace/changes";
import { carryOntoNewerBase, type Verified } from "./newer-base";
import { pullRequestBody } from "./pull-request-body";
import { workInRounds } from "./rounds";
import { type PublishContext, type RunContext, type RunOutcome, SUCCEEDED } from "./run-context";
import { fixTarget } from "./target";

export function branchOf(run: Run): string {
  const slug = path.posix
    .parse(run.paths[0] ?? "")
    .name.replace(/[^a-zA-Z\d]+/g, "-")
    .replace(/^-|-$/g, "")
    .slice(0, 60);
  return `coverloop/${slug || "change"}-${run.id.slice(0, 8)}`;
}

function titleOf({ run, campaign }: PublishContext): string {
  const instalment = targetOf(run)?.[0]?.instalment;
  const isOneOfSeveral = instalment && (instalment.number > 1 || instalment.later.length > 0);
  return campaign.title(run.paths, targetOf(run)) + (isOneOfSeveral ? `, part ${instalment.number}` : "");
}

/** Has the agent write a change for the run's files, pushes it once it is verified, and opens the pull request. */
export async function write(context: RunContext): Promise<RunOutcome> {
  const { run, mirror, campaign, commands, settings, log } = context;
  const start = (run.startCommit && (await mirror.git.commitOf(run.startCommit))) || context.base;
  // A refactoring may create its other files.
  for (const source of campaign.changesApp ? run.paths.slice(0, 1) : run.paths) {
    if ((await mirror.git.readFile(start, source)) === null)
      return { status: "cancelled", reason: `${source} is no longer on ${run.baseBranch}.` };
  }
  if (!run.startCommit) {
    const onStep = (text: string): void => log.step(text);
    const reason = await campaign.checkStart?.({ commands, settings, commit: start, paths: run.paths, onStep });
    if (reason) return { status: "cancelled", reason };
  }
  return writeFrom({ ...context, run: await fixTarget(context, start) }, start);
}

async function writeFrom(context: RunContext, start: string): Promise<RunOutcome> {
  const { run, campaign, log } = context;
  const message = `${titleOf(context)}\n\n${campaign.disclosure}`;
  const result = await workInRounds(context, { start, message });
  if (result.status !== "accepted") return result;
  const pushed = await pushBranch(context, result, message);
  if (pushed.status !== "accepted") return pushed;

  if (!(await stillHolds(run))) return { status: "cancelled", reason: null };
  await openPullRequest(context, pushed.commit, pushed.verdict.evidence, async (number) => {
    log.step(`Opened pull request #${number} from ${branchOf(run)}`);
    await log.flush();
  });
  return SUCCEEDED;
}

/** Returns the commit that the run's branch then holds. */
async function pushBranch(context: RunContext, accepted: Verified, message: string): Promise<Verified | RunOutcome> {
  const { run, mirror } = context;
  const branch = branchOf(run);
  // The branch is there already if this run died after pushing it, perhaps on a newer base.
  const tip = await mirror.tipOf(branch);
  const verdict = tip ? await findVerdict({ repositoryId: run.repositoryId, head: tip }) : null;
  const verified = tip && verdict?.outcome === "passed" ? { ...accepted, commit: tip, verdict } : accepted;
  const { commit } = verified;
  // This throws if the base's history has been replaced since the verdict. No forge would open such a pull request.
  await mirror.git.mergeBase(context.base, commit);
  if (!(await beginPublishing(run, commit))) return { status: "cancelled", reason: null };
  try {
    if (tip || (await mirror.push(branch, commit, null))) return verified;
  } catch (error) {
    const carried = await carryOntoNewerBase(context, error, { commit, message, merges: false });
    return carried.status === "accepted" ? pushBranch(context, carried, message) : carried;
  }
  throw new CoverloopError("outage", `Branch ${branch} appeared while it was being pushed.`);
}

/** Opens the pull request from the run's branch, or finds the one that is open, and records it. */
export async function openPullRequest(
  context: PublishContext,
  head: string,
  evidence: Evidence,
  onOpened?: (number: number) => Promise<void>,
): Promise<void> {
  const { run, repository, campaign, forge, mirror, settings } = context;
  const [branch, title] = [branchOf(run), titleOf(context)];
  const body = pullRequestBody({
    campaign,
    notice: repository.notice,
    paths: run.paths,
    brief: run.brief,
    evidence,
    target: targetOf(run),
    bugs: await bugsAround(run),
    parentNumber: run.parentNumber,
    requester: run.requester,
  });
  const opened = await forge.open({
    branch,
    baseBranch: run.baseBranch,
    head,
    title,
    body,
    // A team's own automation may trust a pull request with the label of generated tests.
    labels: campaign.changesApp ? campaign.labels : [settings.labels.generated, ...campaign.labels],
    draft: run.parentNumber !== null,
  });
  await onOpened?.(opened.number);
  await recordOpened(run, {
    ...opened,
    title,
    body,
    branch,
    head,
    diff: await readableDiff(mirror.git, `${head}^`, head),
  });
}
