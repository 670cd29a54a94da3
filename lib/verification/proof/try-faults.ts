import { languageOf } from "@/lib/languages";
import { switchingOn } from "@/lib/languages/faults/switches";
import { tripwireSwitch, withSwitchedTripwires } from "@/lib/languages/faults/tripwires";
import type { Failure } from "../verdict";
import { areRunsMissing, checkDiscovery, findUnrun, noteCaseNames, refuseUnrun, trippedTexts } from "./discovery";
import type { FaultRunner } from "./fault-runner";
import type { NewCase } from "./new-tests";
import type { Proof } from "./proof";
import { trippedCases } from "./run-result";
import type { TestRun } from "./suite";
import { type SwitchedBuild, withSwitchedBuild } from "./switched-build";

/** Whether builds are so slow that tripwires and faults should share one. */
export function sharesOneBuild({ sources, tests }: Pick<Proof, "sources" | "tests">): boolean {
  return tests.cases.length > 0 && [...sources, ...tests.files].every((file) => languageOf(file)?.faults.compiled);
}

/** Builds all the faults in at once and switches between them. Those that this leaves are written in one by one. */
export async function tryFaults(proof: Proof, runners: [FaultRunner, ...FaultRunner[]]): Promise<void> {
  if (runners.some((runner) => runner.pending().length > 0))
    await withSwitchedBuild(proof, runners, new Map(), (build) => switchEach(runners, build));
  await inTurns(runners, (runner) => runner.rewriteEach());
}

/**
 * Like `tryFaults`, but first checks in the same build that the new cases are run. That also shows whether switches
 * reach the tests. If they do not, every fault would seem to survive, so tripwires and faults are built one by one.
 */
export async function discoverAndTryFaults(proof: Proof, runners: [FaultRunner, ...FaultRunner[]]): Promise<Failure[]> {
  const { suite, tests } = proof;
  const tripwires = trippedTexts(tests.cases, withSwitchedTripwires);
  const discovered = await withSwitchedBuild(proof, runners, tripwires, async (build) => {
    const unrun = await findUnrun(tests.cases, async (cases) => {
      const result = await suite.run({ command: "test", files: tests.files, env: tripping(cases) });
      proof.switchesWork ||= trippedCases(result).size > 0;
      return noteCaseNames(proof, cases, result);
    });
    if (!proof.switchesWork) return undefined;
    if (!areRunsMissing(proof, unrun)) await switchEach(runners, build, await quickest(proof));
    return refuseUnrun(proof, unrun);
  });
  const failures = discovered ?? (await checkDiscovery(proof));
  if (failures.length === 0) await inTurns(runners, (runner) => runner.rewriteEach());
  return failures;
}

async function switchEach(runners: FaultRunner[], build: SwitchedBuild, quick?: TestRun): Promise<void> {
  await inTurns(runners, (runner) => {
    for (const fault of build.broken) runner.record(fault, { outcome: "did-not-build" });
    return runner === runners[0]
      ? runner.switchEach(build.faults, quick, build.faultlessMs)
      : runner.switchEach(build.faults);
  });
}

/** A runner that ran out of time gets a second turn, with what the later ones have left. */
async function inTurns(runners: FaultRunner[], takeTurn: (runner: FaultRunner) => Promise<void>): Promise<void> {
  const outOfTime: FaultRunner[] = [];
  for (const runner of runners) {
    await takeTurn(runner);
    if (runner.isOver()) outOfTime.push(runner);
  }
  for (const runner of outOfTime) if (!runner.isOver()) await takeTurn(runner);
}

function tripping(cases: NewCase[]): Record<string, string> {
  return switchingOn(cases.map(({ id }) => tripwireSwitch(id)));
}

/** The retest command, if it passes without a fault and runs every new case. */
async function quickest(proof: Proof): Promise<TestRun | undefined> {
  const { commands, suite, tests } = proof;
  const quick = { command: "retest", files: tests.files } as const;
  if (!(await commands.run("retest", quick.files))?.passed) return undefined;
  const unrun = await findUnrun(tests.cases, async (cases) =>
    noteCaseNames(proof, cases, await suite.run({ ...quick, env: tripping(cases) })),
  );
  return unrun.length === 0 ? quick : undefined;
}
