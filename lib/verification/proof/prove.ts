import { CoverloopError, isLasting } from "@/lib/platform/errors";
import { type Evidence, emptyEvidence, type Failure, type Verdict } from "../verdict";
import { CaseNames } from "./case-names";
import { checkDiscovery } from "./discovery";
import { checkEditedTarget } from "./edited-target";
import { belowTestFloor } from "./floor";
import { reaches, requireLevel } from "./level";
import { type NewTests, readNewTests } from "./new-tests";
import type { Proof } from "./proof";
import { repeatRuns } from "./repeats";
import { type ProofRequest, refusal } from "./request";
import { firstRun, lintAndBuild } from "./runs";
import { checkLeftovers, checkOldTests } from "./side-effects";
import { checkStrength } from "./strength";
import { Suite } from "./suite";
import { sharesOneBuild } from "./try-faults";

type Step = (proof: Proof) => Promise<Failure[]>;

/** Proves the change's tests with the repository's own commands. The cheapest step runs first, and a failure ends it. */
export async function prove(request: ProofRequest): Promise<Verdict> {
  const { level } = request.settings.verification;
  const tests = await readNewTests(request);
  const { files, testsAdded, assertionsAdded } = tests;
  const evidence = { ...emptyEvidence(level, files), testsAdded, assertionsAdded };
  const renewed = request.renews && reaches(request.renews.level, level) ? request.renews : undefined;

  try {
    const failures = renewed
      ? await perform(request, tests, evidence, [firstRun])
      : await proveAfresh(request, tests, evidence);
    if (failures.length > 0) return { outcome: "failed", failures, evidence };
    return { outcome: "passed", failures, evidence: renewed ?? evidence };
  } catch (error) {
    return inconclusive(error, evidence);
  }
}

/** The verdict after a fault of the machine or the set-up. Any other error is thrown again. */
export function inconclusive(error: unknown, evidence: Evidence): Verdict {
  if (!(error instanceof CoverloopError)) throw error;
  const failure: Failure = { stage: "proof", code: "outage", message: error.message };
  if (isLasting(error)) failure.lasting = true;
  // Outcomes seen with a broken tool must not be shown as a score.
  return {
    outcome: "inconclusive",
    failures: [failure],
    evidence: { ...evidence, mutants: [], mutantsPlanned: null, strength: null },
  };
}

async function proveAfresh(request: ProofRequest, tests: NewTests, evidence: Evidence): Promise<Failure[]> {
  const { level } = request.settings.verification;
  requireLevel(level, request.commands);
  if (tests.cases.length === 0 && request.editsTarget && level === "full")
    return perform(request, tests, evidence, [checkEditedTarget]);
  if (tests.cases.length === 0) return [refusal("no-tests-ran", "The change adds no test case, so none can run.")];
  const lowered = belowTestFloor(evidence, request.floor);
  if (lowered.length > 0) return lowered;

  if (level !== "ci-only") request.onStep("Running the new tests");
  return perform(request, tests, evidence, [lintAndBuild, firstRun, ...laterSteps(request, tests)]);
}

/** Where builds are slow, the steps that can reuse the first build run before the tripwires, which need a second. */
function laterSteps({ sources, settings, editsTarget }: ProofRequest, tests: NewTests): Step[] {
  const staysGreen = [repeatRuns, checkLeftovers];
  const strength = editsTarget ? checkEditedTarget : checkStrength;
  const full = settings.verification.level === "full" ? [checkOldTests, strength] : undefined;
  if (sharesOneBuild({ sources, tests })) return [...staysGreen, ...(full ?? [checkDiscovery])];
  return [checkDiscovery, ...staysGreen, ...(full ?? [])];
}

async function perform(request: ProofRequest, tests: NewTests, evidence: Evidence, steps: Step[]): Promise<Failure[]> {
  if (evidence.level === "ci-only") return [];
  const proof = await beginProof(request, tests, evidence);
  for (const step of steps) {
    const failures = await step(proof);
    if (failures.length > 0) return failures;
  }
  return [];
}

/** Checks out the head, and reads the files under test. */
export async function beginProof(request: ProofRequest, tests: NewTests, evidence: Evidence): Promise<Proof> {
  const { commands, head, sources } = request;
  const suite = new Suite(commands);
  await suite.checkout(head);
  const tracked = await commands.workspace.git.trackedFiles(head);
  const texts = new Map<string, string>();
  for (const source of sources) if (tracked.includes(source)) texts.set(source, await suite.read(source));
  suite.code.push(...texts.values(), ...new Set(tests.cases.map(({ source }) => source.text)));
  const seen = { caseNames: new CaseNames(), faultlessMs: 0, switchesWork: false };
  return { ...request, ...seen, suite, tests, texts, tracked, evidence };
}
