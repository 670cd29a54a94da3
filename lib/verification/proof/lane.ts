import path from "node:path";
import type { Fault } from "@/lib/languages/faults/fault";
import { DECOY_SWITCH, switchingOn, switchOf } from "@/lib/languages/faults/switches";
import { MINUTE_MS, SECOND_MS } from "@/lib/platform/time";
import { caseKey } from "@/lib/toolchains/results";
import { Session, type SessionRequest, type SessionRun } from "@/lib/toolchains/session";
import type { Overruns } from "./overruns";
import type { Proof } from "./proof";
import { type Trial, timeLimitFor } from "./trials";

/** A fault may take this many times the steps of a run without one, and the margin on top, before it counts as endless. */
const STEP_FACTOR = 100;
const STEP_MARGIN = 500_000;
/** Sessions side by side can also collide in a database that only a helper names, which would seem to catch faults. */
const FAULTS_BETWEEN_CONTROLS = 8;
/** The cases that reach a fault stop running first once that has wasted the time of this many whole runs. */
const MOST_WASTED_RUNS = 5;

/** The faults that a set of tests still has to meet. */
export interface FaultQueue {
  files: string[];
  /** Whether every case that catches a fault is wanted, and not just the first. */
  needsAllCatches: boolean;
  faults: Fault[];
  /** Those that have yet to be tried, and can be switched on. */
  switchable(): Fault[];
  /** For a fault that takes long. It takes many times as long among switches, and could then seem to hang. */
  leaveToPlainWay(fault: Fault): void;
  isOver(): boolean;
  record(fault: Fault, trial: Trial): void;
  forget(faults: Fault[]): void;
}

/** What the tests do without a fault. */
interface Survey {
  /** For each switch, the cases that reach it. Undefined where all the cases have to run. */
  reach: Map<number, string[] | undefined>;
  /** The switches that are reached outside any case. A runner may have to load everything again for these. */
  atLoad: Set<number>;
  stepLimit: number;
  startMs: number;
  runMs: number;
  usesMachine: boolean;
}

/** What the lanes learn from the faults. */
export interface Experience {
  /** The cases that have passed on their own without a fault. */
  independent: Set<string>;
  /** What it has saved to run the cases that reach a fault first. That costs a run for each fault which they miss. */
  savedMs: number;
}

/** The session gave a result that is not a fault's doing. */
export class Unreliable extends Error {}

type Request = Omit<SessionRequest, "env">;
type SessionResult = Awaited<ReturnType<Session["run"]>>;

function failuresOf(run: SessionRun): SessionRun["cases"] {
  return run.cases.filter(({ status }) => status === "failed");
}

function hasPassed(answer: SessionResult): answer is SessionRun {
  return typeof answer === "object" && !answer.isBroken && failuresOf(answer).length === 0;
}

/** One session at a time, which is replaced when a fault has hung or spoilt it. */
export class Lane {
  private session?: Session;
  /** The faults tried since all the cases last passed in this session. Undefined until they have. */
  private faultsSincePass?: number;

  constructor(
    private readonly proof: Proof,
    private readonly queue: FaultQueue,
    private readonly line: string,
    private readonly isolatesRuns: boolean,
    private readonly experience: Experience,
    private readonly overruns: Overruns,
  ) {
    this.open();
  }

  /** Undefined unless the tests pass, run the switched source, and reach the same switches a second time. */
  async survey(): Promise<Survey | undefined> {
    const startedAt = performance.now();
    const first = await this.ask({ isSurvey: true });
    if (!hasPassed(first) || first.cases.length === 0) return undefined;
    const warmAt = performance.now();
    const second = await this.ask({ isSurvey: true });
    if (!hasPassed(second) || second.steps === 0) return undefined;

    const cases = new Map<number, string[]>();
    for (const [id, keys] of second.reach) cases.set(id, [...(cases.get(id) ?? []), ...keys]);
    // A module or a cache has outlived the first run, and would hide faults from later ones.
    if (first.reach.some(([id]) => !cases.has(id))) return undefined;
    // A case that reaches nothing may check what another has worked out.
    const reaching = new Set([...cases.values()].flat());
    const others = second.cases.map(caseKey).filter((key) => !reaching.has(key));
    // A survivor meets all the cases in the end, so a first run with most of them would save little.
    const areFew = (keys: string[]): boolean =>
      !keys.includes("") && keys.length + others.length <= second.cases.length / 2;
    return {
      reach: new Map([...cases].map(([id, keys]) => [id, areFew(keys) ? [...keys, ...others] : undefined])),
      atLoad: new Set([...cases].flatMap(([id, keys]) => (keys.includes("") ? id : []))),
      stepLimit: STEP_FACTOR * second.steps + STEP_MARGIN,
      startMs: warmAt - startedAt,
      runMs: performance.now() - warmAt,
      usesMachine: second.usesMachine,
    };
  }

  /** Takes faults from a list that all the lanes share. */
  async work(faults: Fault[], survey: Survey, isAlone: boolean): Promise<void> {
    try {
      while (faults.length > 0 && !this.queue.isOver()) {
        const { faultsSincePass } = this;
        if (faultsSincePass === undefined || (!isAlone && faultsSincePass >= FAULTS_BETWEEN_CONTROLS))
          await this.requirePass();
        const fault = faults.shift();
        if (!fault) break;
        this.faultsSincePass = (this.faultsSincePass ?? 0) + 1;
        const trial = await this.try(fault, survey).catch(async (error) => {
          // The fault has left something behind. It stays pending, and the others get a fresh session.
          if (!(error instanceof Unreliable) || !isAlone || this.isolatesRuns) throw error;
          await this.close();
        });
        if (trial) this.queue.record(fault, trial);
      }
      if (this.session && this.isolatesRuns) await this.requirePass();
    } catch (error) {
      faults.length = 0;
      throw error;
    }
  }

  private async try(fault: Fault, survey: Survey): Promise<Trial | undefined> {
    const { reach, atLoad, stepLimit, startMs, runMs, usesMachine } = survey;
    const switchId = switchOf(fault);
    const request = { switchId, stepLimit, bail: !this.queue.needsAllCatches };
    const timeoutMs = timeLimitFor(this.proof, runMs) + (atLoad.has(switchId) ? startMs : 0);
    const only = this.experience.savedMs > -MOST_WASTED_RUNS * runMs ? reach.get(switchId) : undefined;
    const startedAt = performance.now();
    let answer = await this.ask({ ...request, only }, timeoutMs);
    const firstMs = performance.now() - startedAt;
    const isCaughtByFew = only && typeof answer === "object" && !hasPassed(answer) && (await this.passesAlone(answer));
    // A fault that makes the code slow would have cost that time in a whole run too.
    if (only) this.experience.savedMs += (isCaughtByFew ? runMs : 0) - Math.min(firstMs, runMs);
    // A case can depend on a fault that it does not reach, through what another case has stored.
    if (only && !isCaughtByFew && typeof answer === "object") answer = await this.ask(request, timeoutMs);
    const wasSlow = performance.now() - startedAt > 2 * runMs + SECOND_MS;

    if (answer === "timed-out") this.queue.leaveToPlainWay(fault);
    if (typeof answer === "string") return undefined;
    const { folder } = this.proof.commands.recipe;
    const caughtBy = failuresOf(answer).map(({ file, name }) => ({ file: path.posix.join(folder, file), name }));
    if (caughtBy.length === 0 && !answer.isBroken && !answer.overrun) return { outcome: "survived", caughtBy };
    const isIndependent = isCaughtByFew || (await this.passesAlone(answer));
    if (!isIndependent) await this.requirePass({ inPlaceOf: switchId }, timeoutMs);
    // Past the limit every switch throws, so later cases fail whether or not the fault concerns them.
    if (answer.overrun && this.overruns.looksEndless(fault, answer.overrun))
      return { outcome: "timeout", caughtBy: caughtBy.slice(0, 1), isPresumed: true };
    if (answer.overrun) return void this.queue.leaveToPlainWay(fault);

    // A busy machine can fail a case that waits, and so can a late error from an earlier run, or another session's file.
    const mayBeChance = (answer.hasWaited || usesMachine) && (caughtBy.length <= 1 || wasSlow);
    const again = isIndependent ? { ...request, only: failuresOf(answer).slice(0, 1).map(caseKey) } : request;
    if (mayBeChance && !(await this.fails(again, timeoutMs)) && !(await this.fails(request, timeoutMs)))
      return undefined;
    return { outcome: "killed", caughtBy };
  }

  private async fails(request: Request, timeoutMs: number): Promise<boolean> {
    const answer = await this.ask(request, timeoutMs);
    return typeof answer === "object" && !hasPassed(answer);
  }

  /** Whether the first case that failed passes on its own without the fault. */
  private async passesAlone(run: SessionRun): Promise<boolean> {
    const [failed] = failuresOf(run);
    if (!failed) return false;
    const key = caseKey(failed);
    if (this.isolatesRuns && this.experience.independent.has(key)) return true;
    const control = await this.ask({ only: [key] });
    const passes = hasPassed(control) && control.cases.length > 0;
    if (passes) this.experience.independent.add(key);
    return passes;
  }

  private async requirePass(request: Request = {}, timeoutMs?: number): Promise<void> {
    if (!hasPassed(await this.ask(request, timeoutMs))) throw new Unreliable();
  }

  /** A session that has to start first gets more time. */
  private async ask(request: Request, timeoutMs?: number): Promise<SessionResult> {
    const limitMs = (this.session && timeoutMs) || timeLimitFor(this.proof, this.proof.faultlessMs) + MINUTE_MS;
    const { switchId = DECOY_SWITCH } = request;
    const answer = await this.open().run({ ...request, switchId, env: switchingOn([switchId]) }, limitMs);
    // A late answer would be taken for the next request's.
    if (typeof answer === "string") await this.close();
    if (!request.only && hasPassed(answer)) this.faultsSincePass = 0;
    return answer;
  }

  private open(): Session {
    const { commands, settings } = this.proof;
    const { mutantMinutes, commandTimeLimitMinutes } = settings.verification;
    const lifetimeMs = (mutantMinutes + commandTimeLimitMinutes) * MINUTE_MS;
    this.session ??= new Session(commands, this.line, this.queue.files, lifetimeMs);
    return this.session;
  }

  async close(): Promise<void> {
    const { session } = this;
    this.session = undefined;
    this.faultsSincePass = undefined;
    await session?.close();
  }
}
