import { reportedBaseline } from "@/lib/coverage/history/baseline";
import { languageOf } from "@/lib/languages";
import { CoverloopError } from "@/lib/platform/errors";
import { bugsAround, hasReportedBugAfter } from "@/lib/records/blockers/suspected-bugs";
import { type StoredVerdict, saveVerification } from "@/lib/records/runs/verifications";
import { describeStrength } from "@/lib/verification/describe-evidence";
import { equivalentsIn, withEquivalents } from "@/lib/verification/improvement";
import { describeFailures, type Failure } from "@/lib/verification/verdict";
import { NO_BETTER, type VerificationRequest } from "@/lib/verification/verify-change";
import { contentId } from "@/lib/workspace/changes";
import { changeId } from "./change-id";
import { agentOptions, type RunContext } from "./run-context";
import { duplicateTypes } from "./shared-types";
import { currentTarget } from "./target";

export interface Candidate {
  /** The commit whose files are checked. */
  commit: string;
  /** The head that the verdict is about, where that is not `commit` itself. */
  head?: string;
  round?: number;
  /** The pull request's last pass. */
  previous?: StoredVerdict | null;
  /** The run's best round so far, which this one has to beat. */
  best?: StoredVerdict;
}

export async function requestFor(context: RunContext, base: string, head: string): Promise<VerificationRequest> {
  const { run, commands, settings, lessons, agent, log } = context;
  return {
    commands,
    settings: { ...settings, judge: { checks: [...settings.judge.checks, ...lessons.judge] } },
    base,
    head,
    sources: run.paths,
    target: await currentTarget(run),
    suspectedBugs: (await bugsAround(run)).filter(({ status }) => status === "open"),
    judge: { agent, ...agentOptions(context) },
    onStep: (text) => log.step(text),
    onFaults: (progress) => log.countFaults(progress),
  };
}

export function inconclusive(failures: Failure[], message: string): CoverloopError {
  return new CoverloopError(failures.some(({ lasting }) => lasting) ? "setup" : "outage", message);
}

/** A round need not be beaten if its types now clash, or if it may pin the behaviour of a bug that was shown since. */
async function stillStands(context: RunContext, { round, head }: StoredVerdict): Promise<boolean> {
  return !(await hasReportedBugAfter(context.run.id, round)) && (await duplicateTypes(context, head)).length === 0;
}

/** Verifies and stores the verdict. An inconclusive one is thrown, so that the run waits and tries again. */
export async function verify(
  context: RunContext,
  { commit, head = commit, round = 0, previous, best }: Candidate,
): Promise<StoredVerdict> {
  const { run, mirror, campaign, log } = context;
  const base = await mirror.git.mergeBase(context.base, commit);
  const [change, source] = await Promise.all([
    changeId(mirror.git, base, commit),
    contentId(mirror.git, base, run.paths),
  ]);
  const identity = { changeId: change, sourceId: source };
  const sameSource = previous?.sourceId === identity.sourceId;
  // Where nothing is compiled, a fresh measurement of the base costs little.
  const isCompiled = run.paths.every((path) => languageOf(path)?.faults.compiled);

  log.step("Verifying");
  const verdict = await campaign.verify({
    ...(await requestFor(context, base, commit)),
    best: best && (await stillStands(context, best)) ? best.evidence : undefined,
    renews: sameSource && previous.changeId === identity.changeId ? previous.evidence : undefined,
    // A revision may fall below the earlier evidence, because a reviewer can ask for tests to be removed.
    floor: sameSource && run.task !== "revise" ? previous.evidence : undefined,
    baseline: isCompiled ? await reportedBaseline(run.repositoryId, mirror.git, base, run.paths) : undefined,
  });
  // This check comes last and fetches first, because another pull request may have opened while the proof ran.
  const duplicates =
    verdict.outcome === "inconclusive" || run.task === "verify" ? [] : await duplicateTypes(context, commit);
  if (duplicates.length > 0)
    Object.assign(verdict, { outcome: "failed", failures: [...duplicates, ...verdict.failures] });
  const evidence = withEquivalents(verdict.evidence, equivalentsIn(previous?.evidence));
  const stored = { ...verdict, evidence, ...identity, round, head };
  await saveVerification(run, stored);

  const detail = describeFailures(verdict.failures);
  if (verdict.outcome === "inconclusive")
    throw inconclusive(verdict.failures, `Verification was inconclusive. ${detail}`);
  if (evidence.strength) log.step(`Faults caught: ${describeStrength(evidence.strength)}`);
  if (verdict.outcome === "passed") log.step("Verification passed");
  else if (verdict.failures[0]?.code === NO_BETTER.code) log.step(NO_BETTER.message);
  else
    log.add({
      kind: "problem",
      text: `Verification failed: ${[...new Set(verdict.failures.map(({ code }) => code))].join(", ")}`,
      detail,
    });
  return stored;
}
