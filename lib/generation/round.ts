import { closingJson } from "@/lib/agents/closing-json";
import type { Round } from "@/lib/platform/database";
import { sideBySide } from "@/lib/platform/side-by-side";
import { findRound, saveRound } from "@/lib/records/runs/rounds";
import { findVerdict, type StoredVerdict, saveVerification } from "@/lib/records/runs/verifications";
import { BUG_NOT_SHOWN } from "@/lib/verification/show-failure";
import { describeFailures, emptyEvidence, type Failure } from "@/lib/verification/verdict";
import { applyPatch, binaryPatch, changedFiles, createCommit } from "@/lib/workspace/changes";
import { PatchDoesNotApply, requireRoom } from "@/lib/workspace/errors";
import { storeDraftedRound } from "./drafted-round";
import { promptFor, type Start } from "./prompt";
import { mayReport, Report, readReport } from "./reports";
import { agentOptions, BASE_REWRITTEN, type RunContext, type RunOutcome } from "./run-context";
import { FAILING_TEST_KEPT, takeBugReport } from "./suspected-bug";
import { takeChange } from "./take-change";
import { verify } from "./verify";

export interface Accepted {
  status: "accepted";
  commit: string;
  verdict: StoredVerdict;
  /** The agent's closing words. */
  summary: string;
}

export interface TurnedDown {
  status: "turned-down";
  commit: string;
  failures: Failure[];
}

type WrittenRound = Round & { status: "written"; tree: string };

export interface Work {
  /** The commit that every round's patch applies to. */
  start: string;
  message: string;
  /** The pull request's last pass. */
  previous?: StoredVerdict | null;
}

interface Turn extends Work, Start {
  number: number;
  /** The line of the run's log that announces it. */
  heading: string;
  /** No round is left in which to mend this one. */
  isLast: boolean;
  /** The best round so far, which this one has to beat. */
  best?: StoredVerdict;
}

/** One session of the agent, and the verdict on what it wrote. Either is reused if it is stored. */
export async function playRound(context: RunContext, turn: Turn): Promise<Accepted | TurnedDown | RunOutcome> {
  const { run, mirror } = context;
  const { number, start, from, message, previous, best } = turn;
  const round = (await storedRound(context, number, start)) ?? (await runRound(context, turn));
  if (round.status !== "written") return round;
  const commit = await createCommit(mirror.git, { tree: round.tree, parents: [start], message, date: round.createdAt });
  const refused = refusalOf(round);
  if (refused.length > 0) {
    await recordRefusal(context, number, commit, refused);
    return { status: "turned-down", commit, failures: refused };
  }

  const { blocker, suspectedBug, recordedBug } = mayReport(context) ? readReport(round.report) : {};
  if (blocker && !best) return { status: "blocked", reason: `Blocked by ${blocker.name}: ${blocker.reason}`, blocker };
  if (suspectedBug && context.campaign.showBug) {
    const failures = await takeBugReport(context, { round, start, commit, report: suspectedBug });
    // Once the bug is recorded, the stored round holds only the passing tests.
    if (failures.length === 0) return playRound(context, turn);
    if (!turn.isLast || failures[0]?.code !== BUG_NOT_SHOWN.code) return { status: "turned-down", commit, failures };
    context.log.step("No round is left to show the bug, so its report is dropped");
  }
  if (recordedBug && round.patch.length === 0)
    return { status: "blocked", reason: `Suspected bug: ${recordedBug}`, coolsDown: true };
  // Where nothing is run, only this keeps a failing test from being delivered.
  const keptFailingTest = turn.failures[0]?.code === FAILING_TEST_KEPT.code;
  const isUnchanged = async (since: string): Promise<boolean> =>
    (await changedFiles(mirror.git, since, commit)).length === 0;
  if (keptFailingTest && (await isUnchanged(from))) return { status: "turned-down", commit, failures: turn.failures };
  const stored = await findVerdict({ runId: run.id, round: number });
  // A round that has a verdict may be an earlier one again, which was verified against a smaller target.
  const repeatsBest = best && !stored && ((await isUnchanged(from)) || (await isUnchanged(best.head)));
  if ((previous && round.patch.length === 0) || repeatsBest)
    return { status: "rejected", reason: `The agent changed nothing. ${round.summary}`.trim() };

  const verdict = stored?.head === commit ? stored : await verify(context, { commit, round: number, previous, best });
  if (verdict.outcome === "passed") return { status: "accepted", commit, verdict, summary: round.summary };
  return { status: "turned-down", commit, failures: verdict.failures };
}

/** The verdict on a round that is stored. `best` is set if an earlier round had passed when it was written. */
export function replayRound(
  context: RunContext,
  work: Work,
  number: number,
  best?: StoredVerdict,
): Promise<Accepted | TurnedDown | RunOutcome> {
  return playRound(context, {
    ...work,
    number,
    heading: `Round ${number}`,
    from: work.start,
    failures: [],
    isLast: true,
    best,
  });
}

/**
 * Returns the failures that were stored with the round. Refused files are left out of its patch, so verification could
 * not find them again.
 */
function refusalOf({ report }: Round): Failure[] {
  return (report as { refused?: Failure[] } | null)?.refused ?? [];
}

async function recordRefusal(
  { run, settings, log }: RunContext,
  round: number,
  head: string,
  failures: Failure[],
): Promise<void> {
  if (await findVerdict({ runId: run.id, round })) return;
  const evidence = emptyEvidence(settings.verification.level);
  // The ids can be empty, because only a passing verdict is ever looked up by them.
  await saveVerification(run, { outcome: "failed", failures, evidence, round, head, changeId: "", sourceId: "" });
  log.add({ kind: "problem", text: `Verification failed: ${failures[0]?.code}`, detail: describeFailures(failures) });
}

/** The round, if it is stored or can be made without an agent. */
async function storedRound(
  context: RunContext,
  number: number,
  start: string,
): Promise<WrittenRound | RunOutcome | null> {
  const { run, mirror } = context;
  const round = (await findRound(run.id, number)) ?? (number === 1 && (await storeDraftedRound(context, start)));
  if (!round) return null;
  try {
    return { ...round, status: "written", tree: await applyPatch(mirror.git, start, round.patch) };
  } catch (error) {
    // The commit that the patch was written for is gone, as after a force-push.
    if (start !== run.startCommit && error instanceof PatchDoesNotApply) return BASE_REWRITTEN;
    throw error;
  }
}

async function runRound(context: RunContext, turn: Turn): Promise<WrittenRound | RunOutcome> {
  const { number, heading, start, from } = turn;
  const { run, agent, commands, settings, mirror, log } = context;
  const { workspace } = commands;
  // Check this first, so that no money is spent on work that cannot be verified.
  context.campaign.requireVerifiable(settings, commands);
  log.step(heading);
  const checkOut = async (): Promise<void> => {
    await commands.prepare(start);
    if (from !== start) await workspace.layOver(from);
  };
  // The prompt is made from the mirror, so it need not wait for the checkout.
  const [, prompt] = await sideBySide(checkOut(), promptFor(context, turn));
  log.step("Prompt sent", prompt);
  const task = run.task === "write" ? "write" : "repair";
  const { ending, text } = await agent.run({
    task,
    prompt,
    sandbox: commands.sandbox,
    sourceFiles: run.paths,
    ...agentOptions(context),
  });
  // On a full disk, an agent fails or leaves half a file. Neither says anything about its work.
  await requireRoom(workspace.root);
  if (ending === "crashed") return { status: "failed", reason: text };
  if (ending === "timed-out") {
    return {
      status: "failed",
      reason: `The agent ran past its limit of ${settings.agent.timeLimitMinutes} minutes.`,
      coolsDown: true,
    };
  }

  const { tree, refused } = await takeChange(context, await mirror.git.mergeBase(context.base, start), from);
  const patch = await binaryPatch(mirror.git, start, tree);
  const report = refused.length > 0 ? { refused } : closingJson(text, Report);
  const round = await saveRound(run.id, number, patch, text, report);
  // A worker that seemed dead may have stored this round first.
  return {
    ...round,
    status: "written",
    tree: patch.equals(round.patch) ? tree : await applyPatch(mirror.git, start, round.patch),
  };
}
