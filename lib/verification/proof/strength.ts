import { decodeSource } from "@/lib/languages/faults/encoding";
import type { Fault } from "@/lib/languages/faults/fault";
import { codeSpan, paragraphs, plural } from "@/lib/platform/text";
import { MINUTE_MS } from "@/lib/platform/time";
import { describeMissed, describeStrength, FAULTS_IN_A_FAILURE } from "../describe-evidence";
import { wholeFiles } from "../target";
import { type Failure, isCaught, type SourceCoverage } from "../verdict";
import { behavioursOf } from "./behaviours";
import { hasOldTests, measureSources } from "./coverage";
import { type FaultRun, FaultRunner } from "./fault-runner";
import { belowFaultFloor } from "./floor";
import { oldTestFiles, relatedTestFiles } from "./old-tests";
import { type Plan, planFaults } from "./plan";
import { leadsOnPresumption, restsOnPresumption } from "./presumption";
import type { Proof } from "./proof";
import { outage, refusal } from "./request";
import { isStrongEnough, joinPasses, needsAllowance, type Pass, type ScoredFault, strengthOf } from "./score";
import { FailedWithoutFault, type Trial } from "./trials";
import { discoverAndTryFaults, sharesOneBuild, tryFaults } from "./try-faults";
import { uncheckedResults } from "./unchecked-results";

/** A smaller sample says next to nothing, so the time limit waits for this many. */
const SMALLEST_SAMPLE = 10;

/** Would the tests notice if the target were wrong, and do the new ones notice anything that the old ones miss? */
export async function checkStrength(proof: Proof): Promise<Failure[]> {
  const { settings, evidence, texts, sources, target = wholeFiles(sources), onStep } = proof;
  onStep("Measuring coverage before and after");
  const { measured, failures } = await measureSources(proof);
  if (failures.length > 0) return failures;

  const whole = planFaults(target, measured, texts);
  const plan = { ...whole, faults: withinLimit(whole, settings.verification.mutants) };
  const runners = await runnersFor(proof, plan);
  const planted = runners[0].faults.length;
  if (planted > 0) onStep(`Planting ${plural(planted, "fault")} on the lines that the tests reach`);
  const refused = await runAll(proof, plan, runners);
  if (refused.length > 0) return refused;

  const scored = joinPasses(plan.faults, passesOf(runners));
  const tried = scored.filter(({ outcome }) => outcome !== "unreached" && outcome !== "did-not-build");
  if (tried.length > 1 && tried.every(({ outcome }) => outcome === "timeout"))
    throw outage(`All ${tried.length} faults ran out of time, so they say nothing about the tests.`);
  const catchesMore = await catchesNewFault(proof, plan, scored, runners);

  evidence.mutantsPlanned = settings.verification.mutants === 0 ? null : whole.faults.length;
  const inOrder = scored.toSorted((a, b) => whole.position(a.fault) - whole.position(b.fault));
  evidence.mutants = inOrder.map(({ fault: { path, line, operator, original, mutated, function: name }, outcome }) => ({
    ...{ path, line, operator, outcome, original, mutated },
    function: name,
  }));
  evidence.strength = strengthOf(scored, whole.faults.length, scored.length < plan.faults.length ? "time" : "limit");
  if (evidence.strength && !hasAskedOldTests(plan, runners)) evidence.strength.caughtBefore = null;
  if (evidence.strength && needsAllowance(evidence.strength, scored, settings.verification.minCaughtPercent))
    evidence.forgivesSurvivor = true;
  evidence.target = target;
  evidence.behaviours = behavioursOf(
    proof,
    inOrder.map(({ fault }) => runners[0].trials.get(fault)),
  );

  // Without every fault's outcome, a newly covered line has to stand for a newly caught fault.
  const isComplete = evidence.strength?.sample === null;
  const gains = catchesMore || (!isComplete && evidence.coverage.some(addsCoverage));
  const low = belowThreshold(proof);
  const weak = [...(low.length > 0 ? low : uncheckedResults(proof, scored)), ...belowFaultFloor(proof)];
  // Tests that reach new code and catch nothing in it are weak, and that one message says what to do.
  return gains || (weak.length > 0 && evidence.coverage.some(addsCoverage)) ? weak : [noGain(proof), ...weak];
}

function passesOf(runners: FaultRunner[]): Pass[] {
  return runners
    .filter(({ isUsable }) => isUsable !== false)
    .map(({ trials, options: { faults, old } }) => ({ faults, trials, isInHead: !old?.texts.size, isInBase: !!old }));
}

/** False if they fail without a fault, or if some reach into the target's functions and none of them was found. */
function hasAskedOldTests({ reachedBefore }: Plan, runners: FaultRunner[]): boolean {
  if (runners.some(({ isUsable }) => isUsable === false)) return false;
  return runners.length > 1 || [...reachedBefore].every((fault) => fault.function === "");
}

function addsCoverage({ newlyCovered, coveredBefore, coveredAfter }: SourceCoverage): boolean {
  return newlyCovered ? newlyCovered.length > 0 : coveredAfter > coveredBefore;
}

/** A team's limit is on the faults that are planted, so the unreached ones among them come free. */
function withinLimit({ faults, reached, reachedBefore }: Plan, limit: number | null): Fault[] {
  if (limit === 0) return [];
  const firstTooMany = faults.filter((fault) => reached.has(fault) || reachedBefore.has(fault))[limit ?? faults.length];
  return firstTooMany ? faults.slice(0, faults.indexOf(firstTooMany)) : faults;
}

/** First the change's test files, then the old ones that it leaves alone, and then those that it edits as they were. */
async function runnersFor(proof: Proof, plan: Plan): Promise<[FaultRunner, ...FaultRunner[]]> {
  const { commands, base, head, tests, settings } = proof;
  const { git } = commands.workspace;
  const reachedBefore = plan.faults.filter((fault) => plan.reachedBefore.has(fault));
  const atHead = new Set(await git.trackedFiles(head));
  const related = reachedBefore.length > 0 ? (await relatedTestFiles(proof)).filter((file) => atHead.has(file)) : [];
  const edited = new Map<string, string>();
  for (const file of related.filter((each) => tests.files.includes(each)))
    edited.set(file, decodeSource(await git.bytes(["cat-file", "blob", `${base}:${file}`])).text);

  const olds = [
    { files: related.filter((file) => !edited.has(file)), old: { texts: new Map<string, string>() } },
    { files: [...edited.keys()], old: { texts: edited } },
  ].filter(({ files }) => files.length > 0);
  const reached = plan.faults.filter((fault) => plan.reached.has(fault));
  const msEach =
    (settings.verification.mutantMinutes * MINUTE_MS) / (reached.length + olds.length * reachedBefore.length || 1);
  const peers: FaultRunner[] = [];
  const runner = (files: string[], faults: Fault[], old?: FaultRun["old"]): FaultRunner =>
    new FaultRunner(proof, {
      run: { command: "test", files },
      faults,
      budgetMs: msEach * faults.length,
      fewest: SMALLEST_SAMPLE,
      peers,
      old,
    });
  const first = runner(tests.files, reached);
  peers.push(first, ...olds.map(({ files, old }) => runner(files, reachedBefore, old)));
  return [first, ...peers.slice(1)];
}

async function runAll(proof: Proof, plan: Plan, runners: [FaultRunner, ...FaultRunner[]]): Promise<Failure[]> {
  try {
    if (sharesOneBuild(proof)) return await discoverAndTryFaults(proof, runners);
    await tryFaults(proof, runners);
    if (await needsConfirming(proof, plan, runners)) for (const runner of runners) await runner.confirmTimeouts();
    return [];
  } catch (error) {
    if (!(error instanceof FailedWithoutFault)) throw error;
    if (!proof.tests.files.some((file) => error.run.files.includes(file))) throw unreliableOldTests(error);
    const cause = "The tests failed once after an edit of the code under test that leaves its behaviour as it is.";
    return [
      refusal(
        "flaky",
        `${cause}\nThey are flaky, or they read its text instead of running it, or the test command runs a linter. ${error.message}`,
      ),
    ];
  }
}

async function needsConfirming(proof: Proof, plan: Plan, runners: FaultRunner[]): Promise<boolean> {
  const { settings, floor, best } = proof;
  const [passes, inDoubt] = [passesOf(runners), await reachedByUnaskedTests(proof, plan, runners)];
  return (
    restsOnPresumption(plan.faults, inDoubt, passes, settings.verification.minCaughtPercent) ||
    [floor, best].some((earlier) => earlier && leadsOnPresumption(plan.faults, passes, earlier))
  );
}

function unreliableOldTests(error: FailedWithoutFault): Error {
  return outage(`The old tests do not pass reliably. ${error.message}`);
}

/** The faults that old tests may catch, though no runner has seen that. */
async function reachedByUnaskedTests(proof: Proof, plan: Plan, runners: FaultRunner[]): Promise<Set<Fault>> {
  if (plan.reachedBefore.size === 0 || !(await hasOldTests(proof))) return new Set();
  const asked = runners.flatMap(({ options, isUsable, files }) => (options.old && isUsable ? files : []));
  return asked.length > 0 && asked.length === (await oldTestFiles(proof)).length ? new Set() : plan.reachedBefore;
}

/**
 * Whether the base's whole suite misses a fault that is caught now. One is enough. Each that it turns out to catch is
 * marked as caught before.
 */
async function catchesNewFault(
  proof: Proof,
  plan: Plan,
  scored: ScoredFault[],
  runners: FaultRunner[],
): Promise<boolean> {
  const { suite, base, settings, onStep } = proof;
  const gained = scored.filter((each) => isCaught(each) && !each.wasCaughtBefore);
  if (gained.length === 0) return false;
  const inDoubt = await reachedByUnaskedTests(proof, plan, runners);
  if (gained.some(({ fault }) => !inDoubt.has(fault))) return true;

  onStep("Trying the newly caught faults on all the old tests");
  await suite.checkout(base);
  const isMissed = ({ outcome }: Trial): boolean => outcome === "survived";
  const runner = new FaultRunner(proof, {
    run: { command: "coverage", files: [] },
    faults: gained.map(({ fault }) => fault),
    budgetMs: settings.verification.mutantMinutes * MINUTE_MS,
    isEnough: isMissed,
  });
  await (proof.switchesWork ? tryFaults(proof, [runner]) : runner.rewriteEach()).catch((error) => {
    throw error instanceof FailedWithoutFault ? unreliableOldTests(error) : error;
  });
  for (const each of gained) each.wasCaughtBefore = isCaught(runner.trials.get(each.fault) ?? { outcome: "survived" });
  return [...runner.trials.values()].some(isMissed);
}

function noGain({ evidence: { coverage, strength } }: Proof): Failure {
  const unreported = coverage.filter(({ executableLines }) => executableLines === 0).map(({ path }) => codeSpan(path));
  const message = paragraphs(
    strength ? "The new tests catch no fault that the old tests miss." : "The new tests cover no new line.",
    unreported.length > 0
      ? `The coverage report does not name ${unreported.join(", ")}. Test the real code, not a copy or a double of it.`
      : "Test the branches that are not covered yet, or assert on behaviour that no test pins down.",
  );
  return refusal("no-gain", message, { path: coverage[0]?.path });
}

function belowThreshold({ evidence: { strength, mutants }, settings }: Proof): Failure[] {
  const { minCaughtPercent } = settings.verification;
  if (!strength || isStrongEnough(strength, mutants, minCaughtPercent)) return [];
  const message = paragraphs(
    `The tests must catch ${minCaughtPercent}% of the faults that are possible, and caught ${describeStrength(strength)}.`,
    "For each fault below, add a case or an assertion that passes on the `-` line and fails on the `+` line. Do not change the code itself.",
    describeMissed(mutants, FAULTS_IN_A_FAILURE),
  );
  return [refusal("weak-tests", message, { path: mutants.find((fault) => !isCaught(fault))?.path })];
}
