import { fingerprint } from "@/lib/languages/code/fingerprint";
import type { Round } from "@/lib/platform/database";
import { plural } from "@/lib/platform/text";
import { hasReportedBugAfter } from "@/lib/records/blockers/suspected-bugs";
import { roundsOf, saveRound } from "@/lib/records/runs/rounds";
import { type NewCase, readNewTests } from "@/lib/verification/proof/new-tests";
import { isDoubted } from "@/lib/verification/target";
import { describeFailures } from "@/lib/verification/verdict";
import type { VerificationRequest } from "@/lib/verification/verify-change";
import { applyPatch, binaryPatch } from "@/lib/workspace/changes";
import { readReport } from "./reports";
import { type Accepted, replayRound, type Work } from "./round";
import type { RunContext, RunOutcome } from "./run-context";
import { without } from "./suspected-bug";
import { requestFor } from "./verify";

/**
 * A round that was proven before a bug was shown may assert the wrong behaviour. The cases that surely do are cut
 * out, and the rest is verified as a round of its own, for which no agent is paid. That holds even if none is cut,
 * because the judge has not seen the bug yet.
 */
export async function withoutPinnedBug(
  context: RunContext,
  work: Work,
  proven: Accepted,
): Promise<Accepted | RunOutcome> {
  const { run, mirror } = context;
  const { commit, verdict } = proven;
  if (!(await hasReportedBugAfter(run.id, verdict.round))) return proven;
  const base = await mirror.git.mergeBase(context.base, commit);
  const request = await requestFor(context, base, commit);
  const bugOf = ({ report }: Round): string | undefined => readReport(report).recordedBug;
  const reporting = (await roundsOf(run.id)).filter((round) => round.number > verdict.round && bugOf(round));

  const { cases } = await readNewTests(request);
  const withdrawn = new Set<NewCase>();
  for (const { patch } of reporting) {
    const later = await readNewTests({ ...request, head: await applyPatch(mirror.git, work.start, patch) });
    const kept = new Set(later.cases.map(codeOf));
    for (const each of cases) if (!kept.has(codeOf(each))) withdrawn.add(each);
  }
  const doubtsOf = (each: NewCase): boolean[] => doubtsAboutCatches(each, proven, request);
  const mayPin = cases.filter((each) => withdrawn.has(each) || doubtsOf(each).includes(true));
  // Nearly every case may run through the doubted lines on its way to what it tests. Those stay, unless the judge objects.
  const surelyPin = mayPin.filter((each) => withdrawn.has(each) || !doubtsOf(each).includes(false));

  const reason = `Suspected bug: ${reporting.map(bugOf).at(-1)}`;
  let outcome: RunOutcome = { status: "blocked", reason, coolsDown: true };
  for (const cut of surelyPin.length < mayPin.length ? [surelyPin, mayPin] : [mayPin]) {
    if (cut.length > 0 && cut.length === cases.length) continue;
    const result = await replayRound(context, work, await storeWithout(context, work, proven, base, cut));
    if (result.status !== "turned-down") return result;
    outcome = { status: "rejected", reason: `${reason}\n\n${describeFailures(result.failures)}`, coolsDown: true };
  }
  return outcome;
}

/** Stores the proven round without these cases as a further round, and returns its number. */
async function storeWithout(
  context: RunContext,
  { start }: Work,
  { commit, verdict }: Accepted,
  base: string,
  cut: NewCase[],
): Promise<number> {
  const { run, mirror, log } = context;
  const summary =
    cut.length > 0
      ? `Round ${verdict.round} without ${plural(cut.length, "case")} that may pin the suspected bug`
      : `Round ${verdict.round} again, now that a bug is suspected`;
  log.step(summary);
  const { tree, refused } = await without(context, cut, base, commit);
  const patch = await binaryPatch(mirror.git, start, tree);
  const rounds = await roundsOf(run.id);
  // A resumed run has stored it already.
  const stored = rounds.find((round) => round.summary === summary && patch.equals(round.patch));
  return (stored ?? (await saveRound(run.id, rounds.length + 1, patch, summary, { refused }))).number;
}

function codeOf({ source, testCase }: NewCase): string {
  return source.path + fingerprint(testCase.node);
}

/** For each fault that the case catches, whether it is in code that has been put in doubt. */
function doubtsAboutCatches(
  { id }: NewCase,
  { verdict: { evidence } }: Accepted,
  { target = [] }: VerificationRequest,
): boolean[] {
  const caught = evidence.behaviours?.[id]?.faults.flatMap((index) => evidence.mutants[index] ?? []) ?? [];
  return caught.map((fault) => target.some((file) => file.path === fault.path && isDoubted(file, fault)));
}
