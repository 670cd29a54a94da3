import type { Fault } from "@/lib/languages/faults/fault";
import { isCaught } from "../verdict";
import type { FaultQueue } from "./lane";
import type { Proof } from "./proof";
import { tryInSessions } from "./sessions";
import type { TestRun } from "./suite";
import { rewriting, switchesReach, switching, type Trial, Trials } from "./trials";

export interface FaultRun {
  run: TestRun;
  /** In the order to try them. */
  faults: Fault[];
  budgetMs: number;
  /** So many faults are tried, however short the time. One, unless it is set. */
  fewest?: number;
  /** The runners, this one among them, that pass on to each other what they leave of their budgets. */
  peers?: FaultRunner[];
  /** Set for tests that were there before. These need not pass, and `texts` puts back those that the change edits. */
  old?: { texts: Map<string, string> };
  /** Ends the work early. */
  isEnough?(trial: Trial): boolean;
}

/** Tries faults against one set of tests, until its time is up. Each way takes the faults that a quicker one has left. */
export class FaultRunner implements FaultQueue {
  readonly trials = new Map<Fault, Trial>();
  /** False once old tests have been seen to fail without a fault. They then say nothing. */
  isUsable?: boolean;
  private readonly plainOnly = new Set<Fault>();
  private spentMs = 0;
  private startedAt?: number;

  constructor(
    private readonly proof: Proof,
    readonly options: FaultRun,
  ) {}

  get files(): string[] {
    return this.options.run.files;
  }

  get faults(): Fault[] {
    return this.options.faults;
  }

  get needsAllCatches(): boolean {
    return !this.options.old;
  }

  switchable(): Fault[] {
    return this.pending().filter((fault) => fault.site && !this.plainOnly.has(fault));
  }

  leaveToPlainWay(fault: Fault): void {
    this.plainOnly.add(fault);
  }

  pending(): Fault[] {
    return this.isUsable === false ? [] : this.options.faults.filter((fault) => !this.trials.has(fault));
  }

  record(fault: Fault, trial: Trial): void {
    this.trials.set(fault, trial);
    this.proof.onFaults?.({
      tried: this.trials.size,
      caught: [...this.trials.values()].filter(isCaught).length,
      total: this.options.faults.length,
      areOldTests: !!this.options.old || this.options.run.command === "coverage",
    });
  }

  forget(faults: Fault[]): void {
    for (const fault of faults) this.trials.delete(fault);
  }

  isOver(): boolean {
    const tried = [...this.trials.values()].filter(({ outcome }) => outcome !== "did-not-build");
    const { peers = [], fewest = 1, isEnough } = this.options;
    const finished = peers.filter((peer) => peer !== this && peer.pending().length === 0);
    const leftMs = finished.reduce((sum, peer) => sum + Math.max(0, peer.leftMs()), this.leftMs());
    return tried.some((trial) => isEnough?.(trial)) || (tried.length >= fewest && leftMs < 0);
  }

  private leftMs(): number {
    return this.options.budgetMs - this.spentMs - (this.startedAt ? performance.now() - this.startedAt : 0);
  }

  /** For a build that holds these faults behind switches. `run` may be a quicker way to run the same tests. */
  switchEach(built: Fault[], run = this.options.run, faultlessMs?: number): Promise<void> {
    return this.working(async () => {
      const { proof } = this;
      if (run.command === "test") await tryInSessions(proof, this);
      const isBuilt = new Set(built);
      const left = this.switchable().filter((fault) => isBuilt.has(fault));
      if (left.length === 0 || this.isOver()) return;
      if (proof.switchesWork || (await switchesReach(proof, run, built)))
        await this.tryEach(left, new Trials(proof, switching(proof), run, faultlessMs));
    });
  }

  /** The plain way, with one build for each fault. */
  async rewriteEach(): Promise<void> {
    const { proof, options } = this;
    // The base's whole suite can only take credit away, and its command may well run a linter.
    const planter = rewriting(proof, options.run.command === "coverage" ? [] : options.faults);
    await this.working(() => this.tryEach(this.pending(), new Trials(proof, planter, options.run)));
    if (this.pending().length > 0) this.isUsable ??= false;
  }

  /** Waits for the timeouts that were only presumed, in the plain way. That goes on even when the time is up. */
  async confirmTimeouts(): Promise<void> {
    const { proof, options } = this;
    const presumed = [...this.trials].flatMap(([fault, { isPresumed }]) => (isPresumed ? fault : []));
    if (presumed.length === 0) return;
    const trials = new Trials(proof, rewriting(proof, options.faults), options.run);
    await proof.suite.withTexts(options.old?.texts ?? new Map(), async () => {
      for (const fault of presumed) {
        const trial = await trials.of(fault);
        if (trial) this.record(fault, trial);
      }
      await trials.confirm();
    });
  }

  private async tryEach(faults: Fault[], trials: Trials): Promise<void> {
    for (const fault of faults) {
      if (this.isOver()) break;
      const trial = await trials.of(fault);
      if (trial) this.record(fault, trial);
      else this.leaveToPlainWay(fault);
    }
    await trials.confirm();
  }

  private async working(work: () => Promise<void>): Promise<void> {
    if (this.pending().length === 0 || this.isOver()) return;
    const { suite } = this.proof;
    const { old, run } = this.options;
    this.startedAt = performance.now();
    await suite.withTexts(old?.texts ?? new Map(), async () => {
      if (this.isUsable || !old || (await suite.run(run)).passed) {
        this.isUsable = true;
        await work();
      }
    });
    this.spentMs += performance.now() - this.startedAt;
    this.startedAt = undefined;
  }
}
