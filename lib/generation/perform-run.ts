import { createAgent } from "@/lib/agents";
import { campaignNamed, configFor } from "@/lib/campaigns";
import { screened } from "@/lib/campaigns/screened";
import { commandsIn, openRepository } from "@/lib/forge/open-repository";
import { db, type Run, type RunTask } from "@/lib/platform/database";
import { plural } from "@/lib/platform/text";
import { DAY_MS, fromNow, MINUTE_MS, SECOND_MS } from "@/lib/platform/time";
import { Wait } from "@/lib/platform/wait";
import { recordBlocker } from "@/lib/records/blockers/blockers";
import { startCooldown } from "@/lib/records/files/cooldowns";
import { currentLessons } from "@/lib/records/lessons/lessons";
import { countOutcome } from "@/lib/records/operations/halts";
import { handBack, startRun, stillHolds } from "@/lib/records/runs/attempts";
import { budgetedAgent, OverBudget } from "@/lib/records/runs/budgeted-agent";
import { RunLog } from "@/lib/records/runs/run-log";
import { endRun } from "@/lib/records/runs/runs";
import type { Settings } from "@/lib/settings/settings";
import { loadSettings } from "@/lib/settings/settings-store";
import { asFailure, tooLargeFinding } from "@/lib/verification/guard/screen";
import { describeFailures } from "@/lib/verification/verdict";
import { ChangeTooLarge } from "@/lib/workspace/change-size";
import { type CommandResult, describeEnd } from "@/lib/workspace/commands";
import { UnrelatedHistories } from "@/lib/workspace/errors";
import { withWorkspace } from "@/lib/workspace/workspace";
import { byAgent, fix, onPullRequest, replay, reverify, updateDraft } from "./follow-ups";
import { holdUp } from "./hold-up";
import { BASE_REWRITTEN, type RunContext, type RunOutcome } from "./run-context";
import { maskedAgent, RunSecrets } from "./run-secrets";
import { settlePublishing } from "./settle-publishing";
import { write } from "./write";

const TASKS: Record<RunTask, (context: RunContext) => Promise<RunOutcome>> = {
  write: (context) => (context.run.pullRequestId ? updateDraft(context) : write(context)),
  repair: onPullRequest(byAgent("Repair the failing checks")),
  resolve_comments: onPullRequest(byAgent("Resolve the review bot's comments")),
  revise: onPullRequest(byAgent("Make the requested changes")),
  fix: onPullRequest(fix),
  replay: onPullRequest(replay),
  verify: onPullRequest(reverify),
};

/** From this many deaths in a row, the run waits for a random time. That parts it from the runs that died beside it. */
const DEATHS_BEFORE_DELAY = 3;
const MAX_DEATHS = 5;

/**
 * Performs the run, or continues it from its last stored round. A failure that the change did not cause postpones the
 * run.
 */
export async function performRun(runId: string, shutdown: AbortSignal): Promise<void> {
  const run = await startRun(runId);
  if (!run) return settlePublishing(runId);
  const secrets = new RunSecrets();
  const log = new RunLog(runId, (text) => secrets.mask(text));
  const cancellation = new AbortController();
  const watch = setInterval(
    async () => (await stillHolds(run).catch(() => true)) || cancellation.abort(),
    2 * SECOND_MS,
  );
  try {
    const signal = AbortSignal.any([shutdown, cancellation.signal]);
    const outcome =
      (run.followsDeath && afterDeath(run, log)) ||
      (await perform(run, { log, secrets, signal }).catch((error) => outcomeOf(error, secrets)));
    await log.flush();
    await finish(run, outcome);
  } catch (error) {
    if (shutdown.aborted) {
      await handBack(run).catch(() => {});
      throw error;
    }
    if (cancellation.signal.aborted) return;
    await holdUp(run, error, { log, secrets });
  } finally {
    clearInterval(watch);
    await log.flush();
  }
}

/** Returns the run's outcome if it has killed its worker too often. */
function afterDeath({ workerDeaths }: Run, log: RunLog): RunOutcome | null {
  const reason = `Its worker died ${plural(workerDeaths, "time")} in a row while working on it.`;
  if (workerDeaths >= MAX_DEATHS)
    return {
      status: "failed",
      reason: `${reason} Check the worker's log and memory, then retry the run.`,
      coolsDown: true,
    };
  if (workerDeaths >= DEATHS_BEFORE_DELAY)
    throw new Wait("restart", reason, fromNow((1 + 9 * Math.random()) * MINUTE_MS));
  log.step("Taken over from a worker that died");
  return null;
}

/** Turns the errors that end a run into its outcome, and throws any other again. */
function outcomeOf(error: unknown, secrets: RunSecrets): RunOutcome {
  // This comes from the fix command on an open pull request. In an agent's round, the refusal is stored with the round
  // instead.
  if (error instanceof ChangeTooLarge)
    return { status: "rejected", reason: describeFailures([asFailure(tooLargeFinding(error, secrets.read()))]) };
  if (error instanceof OverBudget) return { status: "failed", reason: error.message, coolsDown: true };
  if (error instanceof UnrelatedHistories) return BASE_REWRITTEN;
  throw error;
}

async function perform(
  run: Run,
  { log, secrets, signal }: Pick<RunContext, "log" | "secrets" | "signal">,
): Promise<RunOutcome> {
  const opened = await openRepository(run.repositoryId);
  const { settings, repository } = opened;
  const agent = budgetedAgent(
    maskedAgent(createAgent(settings.agent, repository.agentCommand), secrets),
    repository.id,
    settings.budget,
    run,
  );
  await agent.check();
  // Read the secrets before any command runs, so that the log can mask them.
  secrets.read();
  const campaign = screened(campaignNamed(run.campaign, opened.config), () => secrets.read());
  const config = configFor(campaign, opened.config);
  const lessons = await currentLessons(run);
  const base =
    run.baseBranch === repository.defaultBranch ? opened.tip : await opened.mirror.requireTip(run.baseBranch);
  const onResult = (result: CommandResult): void => {
    log.add({
      kind: "command",
      text: `${result.name} ${result.passed ? "passed" : describeEnd(result)}`,
      detail: `$ ${result.command}\n${result.output}`,
    });
    for (const text of result.refusals) log.add({ kind: "problem", text });
  };

  return withWorkspace(opened.mirror, (workspace) => {
    const commands = commandsIn(workspace, { ...opened, config }, { signal, source: run.paths[0], onResult });
    return TASKS[run.task]({
      ...opened,
      run,
      campaign,
      lessons,
      agent,
      commands,
      base,
      log,
      secrets,
      signal,
    });
  });
}

async function finish(run: Run, outcome: RunOutcome): Promise<void> {
  const { status, reason } = outcome;
  const settings = await loadSettings(run.repositoryId);
  if (await stillHolds(run)) await recordOutcome(run, outcome, settings);
  if (run.task !== "write" || status === "cancelled") return;
  await countOutcome(
    run.repositoryId,
    status === "succeeded" ? null : (reason ?? status),
    settings.budget.failuresInARow,
  );
}

async function recordOutcome(
  run: Run,
  { status, reason, coolsDown, blocker }: RunOutcome,
  settings: Settings,
): Promise<void> {
  await db().$transaction(async (tx) => {
    const ended = await endRun(tx, run.id, status, reason);
    if (ended && blocker) await recordBlocker(tx, run, blocker);
    // Once there is a pull request, its lifecycle decides about cooldowns. A run that an engineer asked for never
    // starts one.
    if (!ended || !coolsDown || run.task !== "write" || run.parentNumber || run.parentChange) return;
    await startCooldown(tx, run, {
      until: fromNow(settings.lifecycle.cooldownDays * DAY_MS),
      reason: reason?.split("\n")[0] ?? status,
    });
  });
}
