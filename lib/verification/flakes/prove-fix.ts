import { codeBlock, paragraphs, plural } from "@/lib/platform/text";
import { MINUTE_MS } from "@/lib/platform/time";
import { describeFailure } from "@/lib/workspace/commands";
import { describeFaults } from "../describe-evidence";
import { RUNS } from "../proof/repeats";
import { outage, refusal } from "../proof/request";
import { didNotCompile } from "../proof/run-result";
import { lintAndBuild, notePassed } from "../proof/runs";
import { checkLeftovers } from "../proof/side-effects";
import { FailedWithoutFault } from "../proof/trials";
import { emptyEvidence, type Failure } from "../verdict";
import { asMissed, faultsOf, tryOnCase } from "./case-faults";
import { type CaseRun, CaseRuns, neighboursOf } from "./case-runs";
import type { FlakeProof } from "./flake-proof";
import type { FoundCase, Reproduction } from "./flaky-case";
import { checkOtherCases } from "./other-cases";
import { FAILURES_IN_A_ROW } from "./reproduce";

const LISTED_FAULTS = 20;
/** A case that fails as often as before passes all these runs less than once in a hundred times. */
const RERUNS = { expectedFailures: 5, least: 10, most: 300, ifCertain: 3 };

/** Shows that the case no longer fails, that it breaks no other, and that it is as strong as before. */
export async function proveFix(flake: FlakeProof, after: FoundCase): Promise<Failure[]> {
  const { request, flaky, evidence, changesHelpers } = flake;
  const runs = await CaseRuns.open(request, after, evidence);
  const { proof } = runs;
  const others = [...proof.tests.files, ...(changesHelpers ? await neighboursOf(proof) : [])];
  if (request.renews) return checkOtherCases(proof, others);

  const steps = [
    () => lintAndBuild(proof),
    () => checkOtherCases(proof, others),
    () => runs.discover(),
    () => runs.isolated(() => checkSteady(runs, flaky.reproduction)),
    () => checkLeftovers(proof),
    () => checkAsStrong(flake, runs),
  ];
  request.onStep("Running the fixed case");
  for (const step of steps) {
    const failures = await step();
    if (failures.length > 0) return failures;
  }
  return [];
}

async function checkSteady(runs: CaseRuns, reproduction: Reproduction | undefined): Promise<Failure[]> {
  const { proof } = runs;
  const { evidence } = proof;
  proof.onStep("Running the case as it failed before, and then in other surroundings");
  const varied = reproduction?.surroundings.varied;
  if (varied && runs.variationsOf({ varied }).length < varied.kinds.length)
    return [refusal("flaky", `The case failed ${reproduction.description}, and can no longer be run that way.`)];

  for await (const run of steadyRuns(runs, reproduction)) {
    evidence.runs.total++;
    if (run.outcome !== "passed") return [stillFlaky(runs, run)];
    if (evidence.runs.passed++ === 0) notePassed(proof, run.result);
    const kinds = runs.variationsOf(run.surroundings).map(({ kind }) => kind);
    evidence.variations = [...new Set([...(evidence.variations ?? []), ...kinds])];
  }
  return [];
}

async function* steadyRuns(runs: CaseRuns, reproduction: Reproduction | undefined): AsyncGenerator<CaseRun> {
  yield runs.run({});
  if (reproduction)
    for (let turn = 0; turn < rerunsFor(reproduction); turn++) yield runs.run(reproduction.surroundings);

  const { repeats } = runs.proof.settings.verification;
  const deadline = performance.now() + RUNS.budgetMs;
  for (let done = 1; done < (repeats ?? RUNS.most); done++) {
    if (!repeats && done >= RUNS.least && performance.now() > deadline) break;
    yield runs.repeat(done - 1);
  }
  for (const company of runs.companies()) {
    const run = await runs.run(company);
    // A name that is made at run time matches no filter, and another file may not load.
    if (run.outcome !== "unknown") yield run;
  }
}

function rerunsFor({ chance }: Reproduction): number {
  if (chance === undefined) return RERUNS.ifCertain;
  return Math.min(RERUNS.most, Math.max(RERUNS.least, Math.ceil(RERUNS.expectedFailures / chance)));
}

function stillFlaky(runs: CaseRuns, { surroundings, outcome, result }: CaseRun): Failure {
  const message = [
    `The case ${outcome === "failed" ? "still fails" : "does not run"} ${runs.describe(surroundings)}.`,
    "To see it again:",
    codeBlock(runs.commandFor(surroundings)),
    describeFailure(result),
  ];
  return refusal(didNotCompile(result) ? "build" : "flaky", message.join("\n"), { path: runs.proof.tests.files[0] });
}

/**
 * The fixed case is steady, so it meets all the faults first. The old one then meets only those that were missed, and
 * has caught one only if it fails on it again and again.
 */
async function checkAsStrong({ request, before, evidence }: FlakeProof, runs: CaseRuns): Promise<Failure[]> {
  const { settings, base, onStep } = request;
  const faults = evidence.level === "full" && settings.verification.mutants !== 0 ? faultsOf(runs) : [];
  if (faults.length === 0) return [];
  const budgetMs = (settings.verification.mutantMinutes * MINUTE_MS) / 2;
  onStep(`Planting ${plural(faults.length, "fault")}, to see that the case catches all that it did`);
  const now = await tryOnCase(runs, faults, { patience: 1, budgetMs }).catch(unlessFailedWithoutFault);
  if (now instanceof FailedWithoutFault)
    return [refusal("flaky", `The case failed once on code that behaves as the real one does. ${now.message}`)];

  const missed = now.tried.filter((fault) => !now.caught.includes(fault));
  const old = await CaseRuns.open({ ...request, head: base }, before, emptyEvidence(evidence.level));
  old.proof.faultlessMs = runs.proof.faultlessMs;
  await old.discover();
  const then = await tryOnCase(old, missed, { patience: FAILURES_IN_A_ROW, budgetMs }).catch(unlessFailedWithoutFault);
  if (then instanceof FailedWithoutFault) throw outage(`The case does not pass on the base. ${then.message}`);

  const caught = now.caught.length;
  const tried = caught + then.tried.length;
  if (tried > 0) evidence.flake.faults = { caught, tried, possible: now.possible, lost: [] };
  if (then.caught.length === 0) return [];
  const message = paragraphs(
    `The case no longer catches ${plural(then.caught.length, "fault")} that it caught before.`,
    "Make it pass on each `-` line and fail on its `+` line again. Do not change the code itself.",
    describeFaults(asMissed(then.caught).slice(0, LISTED_FAULTS)),
  );
  return [refusal("weak-tests", message, { path: before.source.path })];
}

function unlessFailedWithoutFault(error: unknown): FailedWithoutFault {
  if (error instanceof FailedWithoutFault) return error;
  throw error;
}
