import { languageOf } from "@/lib/languages";
import { withoutCases } from "@/lib/languages/without-cases";
import { toolchainOf } from "@/lib/toolchains";
import type { CaseName } from "@/lib/toolchains/results";
import type { RunResult } from "@/lib/toolchains/test-runner";
import { checkDiscovery } from "../proof/discovery";
import { oldTestFiles } from "../proof/old-tests";
import type { Proof } from "../proof/proof";
import { beginProof } from "../proof/prove";
import type { ProofRequest } from "../proof/request";
import { casesOf, didNotCompile, ranNothing } from "../proof/run-result";
import { commandFor, type Variation, variationsFor, variedRun } from "../proof/variations";
import type { Evidence, Failure } from "../verdict";
import type { FoundCase, Surroundings } from "./flaky-case";

const NEIGHBOURS = 10;

/** `unknown` means that the run did not get as far as the case. */
export type CaseOutcome = "passed" | "failed" | "unknown";

export interface CaseRun {
  surroundings: Surroundings;
  outcome: CaseOutcome;
  result: RunResult;
}

/** The test files that are nearest to those of the proof. */
export async function neighboursOf(proof: Proof): Promise<string[]> {
  return (await oldTestFiles(proof)).filter((file) => !proof.tests.files.includes(file)).slice(0, NEIGHBOURS);
}

/** Runs one case on one commit, and tells its outcome from that of the other cases, which may be flaky too. */
export class CaseRuns {
  private canShuffle = true;

  private constructor(
    readonly proof: Proof,
    private readonly found: FoundCase,
    private readonly neighbours: string[],
  ) {}

  /** Checks out the request's head. */
  static async open(request: ProofRequest, found: FoundCase, evidence: Evidence): Promise<CaseRuns> {
    const tests = { files: [found.source.path], cases: [{ id: 0, ...found }], testsAdded: 0, assertionsAdded: 0 };
    const proof = await beginProof(request, tests, evidence);
    return new CaseRuns(proof, found, await neighboursOf(proof));
  }

  /** Checks that the test command runs the case, and learns what the runner calls it. */
  discover(): Promise<Failure[]> {
    return checkDiscovery(this.proof);
  }

  private get isNamed(): boolean {
    return this.proof.caseNames.ids().size > 0;
  }

  isOwn(name: CaseName): boolean {
    return !this.isNamed || Boolean(this.proof.caseNames.idsOf(name)?.size);
  }

  /** Where the runner gives only an exit status, the work is done with the file's other cases cut out. */
  isolated<Result>(work: () => Promise<Result>): Promise<Result> {
    const { source, testCase } = this.found;
    const others = new Set(source.cases.filter((each) => each !== testCase));
    if (this.isNamed || others.size === 0) return work();
    // What only they used is left unused, to which a type check may object.
    const alone = languageOf(source.path)?.faults.unchecked(withoutCases(source, others) ?? "") ?? source.text;
    return this.proof.suite.withTexts(new Map([[source.path, alone]]), work);
  }

  outcomeOf(result: RunResult): CaseOutcome {
    const { passed, timedOut, tests } = result;
    const listed = casesOf(result) ?? [];
    const own = this.isNamed ? listed.filter((each) => this.isOwn(each)).map(({ status }) => status) : [];
    if (own.includes("failed")) return "failed";
    if (own.length > 0) return own.includes("passed") ? "passed" : "unknown";
    if (ranNothing(result) || didNotCompile(result)) return "unknown";
    if (timedOut || !this.isNamed) return passed ? "passed" : "failed";
    // Xcode's summary lists only the cases that failed.
    return (tests ? tests.ran > listed.length : passed) ? "passed" : "unknown";
  }

  async run(surroundings: Surroundings): Promise<CaseRun> {
    const { proof } = this;
    const result = await proof.suite.run(
      variedRun(proof, this.filesFor(surroundings), this.variationsOf(surroundings)),
    );
    proof.faultlessMs = Math.max(proof.faultlessMs, result.durationMs);
    return { surroundings, result, outcome: this.outcomeOf(result) };
  }

  /** One of the proof's repeat runs. An old runner may refuse to shuffle, and is then no longer asked to. */
  async repeat(repeat: number): Promise<CaseRun> {
    const all = variationsFor(this.proof, repeat).map(({ kind }) => kind);
    const kinds = all.filter((kind) => this.canShuffle || kind !== "order");
    const run = await this.run({ varied: { repeat, kinds } });
    if (run.outcome !== "unknown" || !kinds.includes("order")) return run;
    this.canShuffle = false;
    return this.repeat(repeat);
  }

  /** The other company in which the case can be run here. */
  companies(): Surroundings[] {
    const alone: Surroundings = { company: "alone" };
    return [
      ...(this.isNamed && this.found.source.cases.length > 1 && this.variationsOf(alone).length > 0 ? [alone] : []),
      ...(this.isNamed && this.neighbours.length > 0 ? [{ company: "neighbours" } as const] : []),
    ];
  }

  variationsOf({ varied, company }: Surroundings): Variation[] {
    if (varied) return variationsFor(this.proof, varied.repeat).filter(({ kind }) => varied.kinds.includes(kind));
    const line = this.proof.commands.line("test", this.proof.tests.files) ?? "";
    const change = (command: string): string =>
      toolchainOf(line).commandForCase?.(command, this.found.testCase.name) ?? command;
    const isAlone = company === "alone" && change(line) !== line;
    return isAlone ? [{ kind: "order", description: "when it is run alone", change }] : [];
  }

  /** Ends the sentence "The case fails …". */
  describe(surroundings: Surroundings): string {
    if (surroundings.company === "neighbours") return "when the nearest test files run with it";
    const parts = this.variationsOf(surroundings).map(({ description }) => description);
    return parts.join(", ") || "under the plain test command";
  }

  commandFor(surroundings: Surroundings): string {
    const tests = { ...this.proof.tests, files: this.filesFor(surroundings) };
    return commandFor({ ...this.proof, tests }, this.variationsOf(surroundings));
  }

  /** Why the case failed, or the whole log if the runner does not say. */
  messageOf({ result }: CaseRun): string {
    const own = casesOf(result)?.flatMap((each) => (each.status === "failed" && this.isOwn(each) ? each.message : []));
    return own?.join("\n").trim() || result.output;
  }

  private filesFor({ company }: Surroundings): string[] {
    return [...(company === "neighbours" ? this.neighbours : []), ...this.proof.tests.files];
  }
}
