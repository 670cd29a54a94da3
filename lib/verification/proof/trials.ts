import { languageOf } from "@/lib/languages";
import { applyFault, type Fault } from "@/lib/languages/faults/fault";
import { harmlesslyEdited } from "@/lib/languages/faults/switched-source";
import { DECOY_SWITCH, switchingOn, switchOf } from "@/lib/languages/faults/switches";
import { MINUTE_MS, SECOND_MS } from "@/lib/platform/time";
import { type CaseName, caseKey, failedCases } from "@/lib/toolchains/results";
import type { RunResult } from "@/lib/toolchains/test-runner";
import { type CommandResult, describeFailure } from "@/lib/workspace/commands";
import type { FaultOutcome } from "../verdict";
import type { Proof } from "./proof";
import { outage } from "./request";
import { casesOf, didNotCompile, mayBeLoad, ranNothing, wasKilled } from "./run-result";
import type { TestRun } from "./suite";

const TIMEOUT_FACTOR = 3;
const TIMEOUT_MARGIN_MS = 5 * SECOND_MS;

/** Switches of so many faults are enough to fail any test that meets them. */
const SWITCHES_AT_ONCE = 200;

/** What one fault did to one set of tests. */
export interface Trial {
  outcome: FaultOutcome;
  /** The cases that failed. Undefined if the runner does not name them all. */
  caughtBy?: CaseName[];
  /** Set for a timeout that nobody waited for, because the code looked as if it would loop for ever. */
  isPresumed?: boolean;
}

/** After this long, tests that usually take `faultlessMs` count as hung. */
export function timeLimitFor({ settings }: Pick<Proof, "settings">, faultlessMs: number): number {
  return Math.min(
    settings.verification.commandTimeLimitMinutes * MINUTE_MS,
    TIMEOUT_FACTOR * faultlessMs + TIMEOUT_MARGIN_MS,
  );
}

/** The tests failed on a source that behaves as the real one does. */
export class FailedWithoutFault extends Error {
  constructor(
    result: CommandResult,
    readonly run: TestRun,
  ) {
    super(describeFailure(result));
  }
}

/** How a fault gets into the code that the tests run. */
export interface Planter {
  /** Whether it makes the code so much slower that a long loop could seem to be endless. */
  slowsTheCode: boolean;
  withFault(fault: Fault, run: TestRun): Promise<RunResult>;
  /** Takes the same steps as for a fault, but leaves the code's behaviour as it is. */
  withoutFault(run: TestRun): Promise<RunResult>;
  untouched(run: TestRun): Promise<RunResult>;
}

/**
 * Writes each fault into the source, at the cost of a build. A run without a fault adds a comment, so it builds too. It
 * also edits the sites of `faults` harmlessly, since a test that reads their text would seem to catch them all.
 */
export function rewriting({ suite, texts }: Proof, faults: Fault[]): Planter {
  const runWith = (changed: [string, string][], run: TestRun): Promise<RunResult> =>
    suite.withTexts(new Map(changed), () => suite.run(run));

  /** Types are not checked in a switched source, so they must not decide here either. */
  async function runWhateverTheTypes(changed: [string, string][], run: TestRun): Promise<RunResult> {
    const result = await runWith(changed, run);
    const unchecked = changed.map(([file, text]): [string, string] => [
      file,
      languageOf(file)?.faults.unchecked(text) ?? text,
    ]);
    const differs = unchecked.some(([, text], index) => text !== changed[index]?.[1]);
    return didNotCompile(result) && differs ? runWith(unchecked, run) : result;
  }

  const editedAt = (places: Fault[]): [string, string][] =>
    [...texts].flatMap(([file, text]): [string, string][] => {
      const rules = languageOf(file)?.faults;
      if (!rules) return [];
      const edited = harmlesslyEdited(
        text,
        places.filter(({ path }) => path === file),
        rules.switching,
      );
      return [[file, `${edited}${edited.endsWith("\n") ? "" : "\n"}${rules.lineComment} No fault.\n`]];
    });

  return {
    slowsTheCode: false,
    withFault: (fault, run) => runWhateverTheTypes([[fault.path, applyFault(texts.get(fault.path) ?? "", fault)]], run),
    async withoutFault(run) {
      const result = await runWhateverTheTypes(editedAt(faults), run);
      // A macro or a bundler may need an expression just as it is written. The source then does not even load.
      const didNotLoad =
        didNotCompile(result) || (!result.passed && result.tests && failedCases(result.tests).length === 0);
      const blocks = faults.filter(({ site }) => site?.kind === "block");
      return didNotLoad && blocks.length < faults.length ? runWhateverTheTypes(editedAt(blocks), run) : result;
    },
    untouched: (run) => runWith([...texts], run),
  };
}

/** For a build that holds all the faults. */
export function switching({ suite, sources }: Proof): Planter {
  return {
    // A compiled source has one switch at the start of a function. The others have one at each expression.
    slowsTheCode: !sources.some((source) => languageOf(source)?.faults.compiled),
    withFault: (fault, run) => suite.run({ ...run, env: switchingOn([switchOf(fault)]) }),
    withoutFault: (run) => suite.run({ ...run, env: switchingOn([DECOY_SWITCH]) }),
    untouched: (run) => suite.run(run),
  };
}

/** Whether the tests pass with no switch on and fail with many. If not, every fault might only seem to survive. */
export async function switchesReach(proof: Proof, run: TestRun, faults: Fault[]): Promise<boolean> {
  const faultless = await switching(proof).withoutFault(run);
  if (!faultless.passed) return false;
  const env = switchingOn(faults.slice(0, SWITCHES_AT_ONCE).map(switchOf));
  const switched = { ...run, env, timeoutMs: timeLimitFor(proof, faultless.durationMs) };
  const result = await proof.suite.run(switched);
  return !(mayBeLoad(result, proof.suite.code) ? await proof.suite.run(switched) : result).passed;
}

/** Runs one set of tests against one fault at a time, and checks that what it sees is the fault's doing. */
export class Trials {
  private timeoutMs?: number;
  /** Whether the tests have been seen passing since they last failed. */
  private isTrusted = true;
  /** The keys of old cases that fail on any edit of the source. They catch nothing, and are not the change's doing. */
  private textReaders = new Set<string>();

  constructor(
    private readonly proof: Proof,
    private readonly planter: Planter,
    private readonly run: TestRun,
    /** How long these tests take without a fault. Unless given, that is measured first. */
    faultlessMs?: number,
  ) {
    if (faultlessMs !== undefined) this.timeoutMs = timeLimitFor(proof, faultlessMs);
  }

  /** Undefined if the fault has to be planted in another way. */
  async of(fault: Fault): Promise<Trial | undefined> {
    this.timeoutMs ??= timeLimitFor(this.proof, (await this.control()).durationMs);
    let result = await this.planter.withFault(fault, this.limited());
    if (result.timedOut && this.planter.slowsTheCode) return undefined;
    if (result.timedOut || wasKilled(result)) {
      // The second run gets a limit for the machine as it is now.
      const { durationMs } = await this.control();
      this.timeoutMs = Math.max(this.timeoutMs, timeLimitFor(this.proof, durationMs));
    }
    if (mayBeLoad(result, this.proof.suite.code)) result = await this.planter.withFault(fault, this.limited());
    // Where a script declares the cases, a fault can itself skip them all. It has then survived.
    const declaresCasesStatically = languageOf(fault.path)?.faults.compiled;
    if (ranNothing(result) && declaresCasesStatically)
      throw outage(`No test was run against a fault.\n${describeFailure(result)}`);
    this.isTrusted = this.passes(result);
    if (this.isTrusted) return { outcome: "survived" };
    if (didNotCompile(result)) return { outcome: "did-not-build" };
    const caughtBy = this.failuresOf(result)?.filter((each) => !this.textReaders.has(caseKey(each)));
    return { outcome: result.timedOut ? "timeout" : "killed", caughtBy };
  }

  /** Checks that the tests still pass without a fault. A tool that broke halfway would seem to catch every later one. */
  async confirm(): Promise<void> {
    if (!this.isTrusted) await this.control();
  }

  private async control(): Promise<RunResult> {
    const result = await this.planter.withoutFault(this.limited());
    this.isTrusted = this.passes(result);
    if (this.isTrusted) return result;

    const mayBeTheTests = !result.timedOut && !wasKilled(result) && !didNotCompile(result);
    if (mayBeTheTests && (await this.planter.untouched(this.limited())).passed) {
      const isFirstRun = this.timeoutMs === undefined;
      const old = this.failuresOf(result)?.filter((each) => !this.proof.caseNames.idsOf(each)?.size);
      if (isFirstRun) this.textReaders = new Set(old?.map(caseKey));
      if (this.passes(result)) return result;
      throw new FailedWithoutFault(result, this.run);
    }
    throw outage(
      `The tests no longer pass without a fault, so the faults cannot be scored. ${describeFailure(result)}`,
    );
  }

  private failuresOf(result: RunResult): CaseName[] | undefined {
    return this.proof.caseNames.stopsAtFirstFailure
      ? undefined
      : casesOf(result)?.filter(({ status }) => status === "failed");
  }

  private passes(result: RunResult): boolean {
    if (result.passed) return true;
    const failed = result.timedOut || result.tests?.errors.length ? [] : (this.failuresOf(result) ?? []);
    return failed.length > 0 && failed.every((each) => this.textReaders.has(caseKey(each)));
  }

  private limited(): TestRun {
    return { ...this.run, timeoutMs: this.timeoutMs };
  }
}
