import { CoverloopError } from "@/lib/platform/errors";
import { codeSpan, paragraphs, plural } from "@/lib/platform/text";
import type { GuardRuleName } from "@/lib/settings/guard-rules";
import type { Settings } from "@/lib/settings/settings";
import { findCopies } from "@/lib/verification/copies";
import { describeMissed, describeStrength } from "@/lib/verification/describe-evidence";
import { improvesOn } from "@/lib/verification/improvement";
import { judgeChange } from "@/lib/verification/judge";
import { readNewTests } from "@/lib/verification/proof/new-tests";
import { prove } from "@/lib/verification/proof/prove";
import { refusal } from "@/lib/verification/proof/request";
import { didNotCompile } from "@/lib/verification/proof/run-result";
import { isStrongEnough } from "@/lib/verification/proof/score";
import { type Evidence, emptyEvidence, type Failure, type Verdict } from "@/lib/verification/verdict";
import { guardFirst, NO_BETTER, type VerificationRequest } from "@/lib/verification/verify-change";
import { describeFailure } from "@/lib/workspace/commands";
import { onCurrentLines, weakerThan } from "./earlier-faults";
import { countLostFaults, withLostFaults } from "./lost-faults";
import { CHECKS, GOAL } from "./prompt-text";
import { type Refactoring, splitChange } from "./split-change";
import { requireGreenSuite, runWholeSuite } from "./whole-suite";

/** No setting turns these off, since they keep the change within the named files and new tests. */
const ALWAYS_ON: GuardRuleName[] = ["production-edit", "existing-test-changed", "no-new-tests"];
const LISTED_FAULTS = 40;

export function requireFullProof({ verification: { level, mutants } }: Settings): void {
  if (level === "full" && mutants !== 0) return;
  throw new CoverloopError(
    "setup",
    `A refactoring needs the full proof, but ${level === "full" ? "`verification.mutants` is 0" : `the proof level is ${level}`}.`,
    "Change that in the settings, or refactor by hand and clear the blocker.",
  );
}

/**
 * Verifies the change as two. The refactoring alone must pass the whole suite. The new tests are then guarded and proven
 * like any others, with the refactored app as their base. An earlier proof is never renewed, because a newer base may
 * have new callers of the code.
 */
export async function verifyRefactoring(request: VerificationRequest): Promise<Verdict> {
  const { commands, settings, base, head, sources, best, floor, judge, onStep } = request;
  requireFullProof(settings);
  const failed = (failures: Failure[], evidence = emptyEvidence("full")): Verdict => ({
    outcome: "failed",
    failures,
    evidence,
  });

  const refactoring = await splitChange(request);
  if (Array.isArray(refactoring)) return failed(refactoring);
  const off = settings.guard.off.filter((rule) => !ALWAYS_ON.includes(rule));
  const ofTests: VerificationRequest = {
    ...request,
    settings: { ...settings, guard: { ...settings.guard, off } },
    base: refactoring.commit,
    sources: sources.slice(0, 1),
    baseline: undefined,
    renews: undefined,
    // The proof would compare the faults by their lines, which may have moved. They are compared after it instead.
    floor: floor && { ...floor, mutants: [] },
  };
  const { failures, unchecked } = await guardFirst(ofTests);
  if (failures.length > 0) return failed(failures);

  onStep("Running the whole suite on the refactored app, without the new tests");
  const suites = await runWholeSuite(commands, refactoring.commit);
  if (suites.failed) {
    await requireGreenSuite(
      commands,
      base,
      "Mend the branch, then cancel this run so that a new one can start from it.",
    );
    const cause = "The whole suite passes without the refactoring, but not with it. Your new test files were left out.";
    const code = didNotCompile(suites.failed) ? "build" : "tests-fail";
    return failed([refusal(code, `${cause}\n${describeFailure(suites.failed)}`)]);
  }
  const findings = await lint(request, refactoring);
  if (findings.length > 0) return failed(findings);

  const proof = await prove(ofTests);
  if (proof.outcome !== "passed") return proof;
  const lostFaults = await lostFaultsOf(request);
  const evidence: Evidence = {
    ...proof.evidence,
    commands: [...suites.passed.map((command) => ({ name: "whole suite", command })), ...proof.evidence.commands],
    strength: withLostFaults(proof.evidence.strength, lostFaults),
    refactoring: { files: refactoring.files, ranOldTests: suites.passed.length > 0, lostFaults },
    copies: findCopies((await readNewTests(ofTests)).cases, proof.evidence.behaviours),
    unchecked,
  };
  const weak = [...belowThreshold(request, evidence, lostFaults), ...(floor ? weakerThan(floor, evidence) : [])];
  if (weak.length > 0) return failed(weak, evidence);
  if (best && !improvesOn(evidence, onCurrentLines(best, evidence))) return failed([NO_BETTER], evidence);

  onStep("Asking the judge");
  const { reason, ...judgeVerdict } = await judgeChange({
    ...{ commands, base, head, sources, judge, unchecked },
    teamChecks: settings.judge.checks,
    campaign: { goal: `${GOAL} That file is ${codeSpan(sources[0] ?? "")}.`, checks: CHECKS },
  });
  return { ...judgeVerdict, evidence: { ...evidence, judgeReason: reason } };
}

/** Lints the refactored files. If they had findings before, it is left to CI whether there are new ones. */
async function lint({ commands, base }: VerificationRequest, { files, commit }: Refactoring): Promise<Failure[]> {
  const own = files.filter((file) => commands.reaches(file));
  if (own.length === 0 || commands.line("lint", own) === undefined) return [];
  await commands.prepare(commit);
  const result = await commands.run("lint", own);
  if (!result || result.passed) return [];

  const tracked = await commands.workspace.git.trackedFiles(base);
  const old = own.filter((file) => tracked.includes(file));
  await commands.prepare(base);
  const wasClean = old.length === 0 || (await commands.run("lint", old))?.passed;
  return wasClean ? [refusal("lint", describeFailure(result))] : [];
}

async function lostFaultsOf({
  commands,
  base,
  head,
  sources: [path = ""],
  target,
}: VerificationRequest): Promise<number> {
  const read = async (commit: string): Promise<string> => (await commands.workspace.git.readFile(commit, path)) ?? "";
  return countLostFaults(target?.[0] ?? { path }, await read(base), await read(head));
}

function belowThreshold(
  { settings, sources: [path] }: VerificationRequest,
  { strength, mutants }: Evidence,
  lostFaults: number,
): Failure[] {
  const { minCaughtPercent } = settings.verification;
  if (!strength || isStrongEnough(strength, mutants, minCaughtPercent)) return [];
  const message = paragraphs(
    `The refactoring takes ${plural(lostFaults, "possible fault")} out of the code under test, and those count as missed.`,
    `So the tests catch ${describeStrength(strength)}, and must catch ${minCaughtPercent}%. Leave that logic where it was, and test it.`,
    describeMissed(mutants, LISTED_FAULTS),
  );
  return [refusal("weak-tests", message, { path })];
}
