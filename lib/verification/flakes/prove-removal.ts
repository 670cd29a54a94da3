import { CoverloopError } from "@/lib/platform/errors";
import { MINUTE_MS } from "@/lib/platform/time";
import { beginProof } from "../proof/prove";
import { lintAndBuild } from "../proof/runs";
import { FailedWithoutFault } from "../proof/trials";
import { emptyEvidence, type Failure } from "../verdict";
import { asMissed, faultsOf, tryOnCase } from "./case-faults";
import { CaseRuns, neighboursOf } from "./case-runs";
import type { FlakeProof } from "./flake-proof";
import { readTests } from "./flaky-case";
import { checkOtherCases } from "./other-cases";
import { FAILURES_IN_A_ROW } from "./reproduce";

/** For a case that has never failed here under the plain test command. */
const PATIENCE_IF_STEADY = 2;

/** Shows that the tests still build and pass without the case, and measures what is lost with it. */
export async function proveRemoval(flake: FlakeProof): Promise<Failure[]> {
  const { request, before, evidence, changesHelpers } = flake;
  const files = [before.source.path];
  const rest = await readTests(request.commands.workspace.git, request.head, before.source.path);
  const proof = await beginProof(request, { files, cases: [], testsAdded: 0, assertionsAdded: 0 }, evidence);
  request.onStep("Running the other tests without the case");
  // Most runners fail on a file without cases. Other files then show that the tests still build.
  const own = rest?.cases.length ? files : [];
  const others = [...own, ...(own.length === 0 || changesHelpers ? await neighboursOf(proof) : [])];
  const unbuilt = rest && !request.renews ? await lintAndBuild(proof) : [];
  const failures = unbuilt.length > 0 ? unbuilt : await checkOtherCases(proof, others);

  const plantsFaults = evidence.level === "full" && request.settings.verification.mutants !== 0;
  if (failures.length === 0 && plantsFaults && !request.renews) await measureLoss(flake);
  return failures;
}

/** A case that is too unsteady to be measured can be removed all the same. The evidence then says so. */
async function measureLoss({ request, before, flaky, evidence }: FlakeProof): Promise<void> {
  const { settings, base, onStep } = request;
  onStep("Planting faults, to see what is lost with the case");
  try {
    const runs = await CaseRuns.open({ ...request, head: base }, before, emptyEvidence(evidence.level));
    if ((await runs.discover()).length > 0) return;
    await runs.run({});
    const { caught, caughtAlone, tried, possible } = await tryOnCase(runs, faultsOf(runs), {
      patience: flaky.reproduction?.chance ? FAILURES_IN_A_ROW : PATIENCE_IF_STEADY,
      budgetMs: settings.verification.mutantMinutes * MINUTE_MS,
    });
    if (tried.length > 0)
      evidence.flake.faults = { caught: caught.length, tried: tried.length, possible, lost: asMissed(caughtAlone) };
  } catch (error) {
    if (!(error instanceof CoverloopError || error instanceof FailedWithoutFault)) throw error;
    onStep("The loss could not be measured, because the case does not pass reliably");
  }
}
