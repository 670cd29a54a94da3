import { languageOf } from "@/lib/languages";
import type { Fault } from "@/lib/languages/faults/fault";
import { type Region, switchedSource } from "@/lib/languages/faults/switched-source";
import { blameErrors } from "./compile-errors";
import type { FaultRunner } from "./fault-runner";
import type { Proof } from "./proof";
import { didNotCompile } from "./run-result";
import { switching } from "./trials";

export interface SwitchedBuild {
  /** In the build, each behind its switch. */
  faults: Fault[];
  /** Left out, since they do not compile. */
  broken: Fault[];
  /** How long the first runner's tests take in it without a fault, if they have been run. */
  faultlessMs?: number;
}

/**
 * Compiles the runners' faults in together, with `more` texts, and does the work while that build stands. A fault that
 * the compiler refuses is dropped and the rest are built again. Undefined if there is no such build.
 */
export async function withSwitchedBuild<Result>(
  proof: Proof,
  runners: [FaultRunner, ...FaultRunner[]],
  more: Map<string, string>,
  work: (build: SwitchedBuild) => Promise<Result>,
): Promise<Result | undefined> {
  const { suite, sources } = proof;
  const { run } = runners[0].options;
  // Many test commands compile first, so only a run shows a compiler's errors.
  const isCompiled = sources.some((source) => languageOf(source)?.faults.compiled);
  let faults = [...new Set(runners.flatMap((runner) => runner.switchable()))];
  const broken: Fault[] = [];
  for (;;) {
    const { texts, regions } = switchedTexts(proof, faults);
    const { built, result } = await suite.withTexts(new Map([...more, ...texts]), async () => {
      const built = await (isCompiled ? switching(proof).withoutFault(run) : suite.command("build", run.files));
      const faultlessMs = isCompiled ? built?.durationMs : undefined;
      return { built, result: built?.passed === false ? undefined : await work({ faults, broken, faultlessMs }) };
    });
    if (!built || built.passed) return result;

    const { refused, unswitchable } = blameErrors(didNotCompile(built) ? built.output : "", regions);
    if (refused.length + unswitchable.length === 0) return undefined;
    broken.push(...refused);
    faults = faults.filter((fault) => !refused.includes(fault) && !unswitchable.includes(fault));
  }
}

function switchedTexts(proof: Proof, faults: Fault[]): { texts: Map<string, string>; regions: Region[] } {
  const texts = new Map<string, string>();
  const regions: Region[] = [];
  for (const [file, text] of proof.texts) {
    const rules = languageOf(file)?.faults;
    const ofFile = faults.filter((fault) => fault.path === file);
    if (!rules || ofFile.length === 0) continue;
    const switched = switchedSource(text, ofFile, rules.switching);
    texts.set(file, rules.unchecked(switched.text));
    regions.push(...switched.regions);
  }
  return { texts, regions };
}
