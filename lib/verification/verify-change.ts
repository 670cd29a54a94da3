import { findCopies } from "./copies";
import { guardChange } from "./guard";
import { asFailure } from "./guard/screen";
import { improvesOn } from "./improvement";
import { type Judge, judgeChange } from "./judge";
import type { JudgeInput } from "./judge/prompt";
import { readNewTests } from "./proof/new-tests";
import { prove } from "./proof/prove";
import type { ProofRequest } from "./proof/request";
import { emptyEvidence, type Failure, type Verdict } from "./verdict";

export interface VerificationRequest extends ProofRequest, Pick<JudgeInput, "suspectedBugs"> {
  /** The agent that judges, and how to run it. */
  judge: Judge;
}

export const NO_BETTER: Failure = {
  stage: "proof",
  code: "no-better",
  message: "These tests catch no more faults than those of an earlier round.",
};

/** The guard's findings as failures, and the places that it could not parse. */
export async function guardFirst(
  request: ProofRequest,
): Promise<Pick<JudgeInput, "unchecked"> & { failures: Failure[] }> {
  const { commands, settings, base, head, sources, onStep } = request;
  onStep("Checking the guard's rules");
  const change = { git: commands.workspace.git, base, head, sources, testPaths: commands.config.testPaths };
  const { findings, unchecked } = await guardChange(change, settings.guard);
  for (const { path, line } of unchecked) onStep(`The guard cannot parse ${path}:${line}, and checked only its words`);
  return { unchecked, failures: findings.map(asFailure) };
}

/** Guard, proof and judge: the cheapest first, and each only after the one before it has passed. */
export async function verifyChange(request: VerificationRequest): Promise<Verdict> {
  const { commands, settings, base, head, sources, renews, best, judge, suspectedBugs, onStep } = request;
  const { failures, unchecked } = await guardFirst(request);
  if (failures.length > 0) return { outcome: "failed", failures, evidence: emptyEvidence(settings.verification.level) };

  const proof = await prove(request);
  if (proof.outcome !== "passed" || renews) return proof;
  const { cases, areOld } = await readNewTests(request);
  const copies = areOld ? [] : findCopies(cases, proof.evidence.behaviours);
  const evidence = { ...proof.evidence, copies, unchecked };
  // Tests that are no better fail before the judge is paid for them.
  if (best && !improvesOn(evidence, best)) return { outcome: "failed", failures: [NO_BETTER], evidence };

  onStep("Asking the judge");
  const teamChecks = settings.judge.checks;
  const { reason, ...judgeVerdict } = await judgeChange({
    commands,
    base,
    head,
    sources,
    teamChecks,
    unchecked,
    suspectedBugs,
    judge,
  });
  return { ...judgeVerdict, evidence: { ...evidence, judgeReason: reason } };
}
