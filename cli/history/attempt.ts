import { DEFAULT_CAMPAIGN } from "@/lib/campaigns";
import type { Prisma, RunTask } from "@/lib/platform/database";
import { DAY_MS, MINUTE_MS } from "@/lib/platform/time";
import type { Target } from "@/lib/verification/target";
import { describeFailures, type Evidence, emptyEvidence, type Failure } from "@/lib/verification/verdict";
import { type AppFile, testPathOf } from "./app-files";
import type { Ledger } from "./ledger";
import { FLAWS, type Flaw } from "./setbacks";
import {
  behavioursOf,
  COVERED_LINES,
  FAULTS,
  FLAW_LINE,
  MAX_CASES,
  MIN_CASES,
  sourceEditDiff,
  testDiff,
} from "./swift-text";

export const BASE_BRANCH = "main";
export const ROUNDS = 3;

/** Two made-up models, so that there is something to compare. */
const MODELS = {
  large: { name: "generated-large", price: 1 },
  small: { name: "generated-small", price: 0.4 },
};

type RunRow = Prisma.RunCreateManyInput & { id: string };

/** The work on one file: its clock, and its runs. */
export class Attempt {
  head = "";
  readonly cases: number;
  readonly evidence: Evidence;
  readonly coveredAfter: number;

  constructor(
    readonly ledger: Ledger,
    readonly file: AppFile,
    private clock: number,
  ) {
    const { chance } = ledger;
    const { path, executableLines, coveredLines } = file;
    this.cases = chance.int(MIN_CASES, MAX_CASES);
    this.coveredAfter = coveredLines + Math.ceil((executableLines - coveredLines) * chance.between(0.7, 1));
    const behaviours = behavioursOf(file, this.cases);
    const caught = new Set(behaviours.flatMap(({ faults }) => faults));
    this.evidence = {
      ...emptyEvidence("full", [testPathOf(file)]),
      testsAdded: this.cases,
      assertionsAdded: this.cases,
      commands: [
        { name: "lint", command: "swiftlint lint --strict" },
        { name: "test", command: `swift test --filter ${file.type}Tests` },
      ],
      runs: { passed: 5, total: 5 },
      coverage: [
        {
          path,
          executableLines,
          coveredBefore: coveredLines,
          coveredAfter: this.coveredAfter,
          newlyCovered: COVERED_LINES,
        },
      ],
      mutants: FAULTS.map((fault, index) => ({
        ...fault,
        path,
        outcome: caught.has(index) ? "killed" : "survived",
      })),
      mutantsPlanned: FAULTS.length,
      strength: { caught: caught.size, possible: FAULTS.length, caughtBefore: 0, sample: null },
      target: [{ path }],
      behaviours,
      judgeReason: "The cases check behaviour through the public interface, and the app is untouched.",
    };
  }

  get time(): Date {
    return new Date(this.clock);
  }

  get model(): { name: string; price: number } {
    return this.file.path.length % 3 === 0 ? MODELS.small : MODELS.large;
  }

  get scope(): { repositoryId: string; campaign: string } {
    return { repositoryId: this.ledger.repositoryId, campaign: DEFAULT_CAMPAIGN };
  }

  get target(): Target {
    return [{ path: this.file.path }];
  }

  get paths(): string[] {
    return this.target.map(({ path }) => path);
  }

  /** What the agent says of its change. */
  get summary(): string {
    return `I wrote ${this.cases} cases for ${this.file.type}, against a fake service.`;
  }

  diff(flaw?: string): string {
    return testDiff(this.file, this.cases, flaw);
  }

  /** Waits shrink near the present, so that nothing happens in the future. */
  pass(durationMs: number): Date {
    this.clock += Math.min(durationMs, (this.ledger.now - this.clock) / 3);
    return this.time;
  }

  coolDown(reason: string): void {
    const until = new Date(this.clock + 30 * DAY_MS);
    if (until.getTime() > this.ledger.now)
      this.ledger.cooldowns.push({ ...this.scope, path: this.file.path, until, reason, createdAt: this.time });
  }

  startRun(task: RunTask, brief: string, pullRequestId?: string): RunRow {
    const { chance, runs } = this.ledger;
    const run: RunRow = {
      ...this.scope,
      id: chance.uuid(),
      task,
      brief,
      pullRequestId,
      status: "running",
      paths: this.paths,
      baseBranch: BASE_BRANCH,
      startCommit: chance.hex(40),
      createdAt: this.time,
      startedAt: this.pass(chance.around(MINUTE_MS)),
      ...(task !== "fix" && { agent: "command", model: this.model.name }),
    };
    runs.push(run);
    this.log(run, "command", "setup passed", "$ swift package resolve\n");
    return run;
  }

  /** Plays rounds, of which the first `flawed` fail. Returns whether one passed. */
  finishRun(run: RunRow, flawed = 0): boolean {
    let failures: Failure[] = [];
    for (let round = 1; round <= Math.min(flawed + 1, ROUNDS); round++)
      failures = this.runRound(run, round, round <= flawed ? this.ledger.chance.weighted(FLAWS) : undefined);
    const passed = failures.length === 0;
    run.status = passed ? "succeeded" : "rejected";
    run.reason = passed ? null : describeFailures(failures);
    run.endedAt = this.time;
    return passed;
  }

  private runRound(run: RunRow, round: number, flaw?: Flaw): Failure[] {
    const { ledger, file, summary } = this;
    const { chance } = ledger;
    const editsSource = flaw?.code === "production-edit";
    if (run.task !== "fix") {
      this.log(run, "step", `Round ${round} of ${ROUNDS}`);
      this.log(run, "tool", `Read ${file.path}`);
      this.pass(chance.around(4 * MINUTE_MS, 0.5));
      this.log(run, "tool", `Write ${testPathOf(file)}`);
      this.log(run, "message", summary);
      const inputTokens = Math.round(chance.around(140_000, 0.5));
      const outputTokens = Math.round(chance.around(7000, 0.4));
      run.inputTokens = (run.inputTokens ?? 0) + inputTokens;
      run.outputTokens = (run.outputTokens ?? 0) + outputTokens;
      run.costUsd = (run.costUsd ?? 0) + (this.model.price * (inputTokens * 3 + outputTokens * 15)) / 1e6;
      const patch = (editsSource ? sourceEditDiff(file) : "") + this.diff(flaw?.shows);
      ledger.rounds.push({ runId: run.id, number: round, patch: Buffer.from(patch), summary, createdAt: this.time });
    }

    this.log(run, "step", "Verifying");
    this.pass(flaw?.stage === "guard" ? 1000 : chance.around(6 * MINUTE_MS, 0.4));
    const place = editsSource ? { path: file.path, line: 5 } : { path: testPathOf(file), line: FLAW_LINE };
    const failures = flaw
      ? [{ stage: flaw.stage, code: flaw.code, message: flaw.message, ...(flaw.stage === "guard" && place) }]
      : [];
    this.head = chance.hex(40);
    ledger.verifications.push({
      repositoryId: ledger.repositoryId,
      runId: run.id,
      round: run.task === "fix" ? 0 : round,
      head: this.head,
      changeId: chance.hex(40),
      sourceId: this.file.path,
      outcome: flaw ? "failed" : "passed",
      failures,
      evidence: (flaw ? emptyEvidence("full", [testPathOf(file)]) : this.evidence) as object,
      createdAt: this.time,
    });
    if (flaw) this.log(run, "problem", `Verification failed: ${flaw.code}`, describeFailures(failures));
    else this.log(run, "step", "Verification passed");
    return failures;
  }

  private log(run: RunRow, kind: string, text: string, detail?: string): void {
    this.ledger.events.push({ runId: run.id, kind, text, detail, createdAt: this.time });
  }
}
