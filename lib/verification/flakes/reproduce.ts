import { abridge } from "@/lib/platform/text";
import { MINUTE_MS } from "@/lib/platform/time";
import { brokenCommand } from "@/lib/workspace/commands";
import type { ProofRequest } from "../proof/request";
import { emptyEvidence } from "../verdict";
import { type CaseRun, CaseRuns } from "./case-runs";
import type { FoundCase, Reproduction, Surroundings } from "./flaky-case";

/** A case that fails by the toss of a coin fails so many runs in a row once in a thousand times. */
export const FAILURES_IN_A_ROW = 10;
const CONFIRMATIONS = 3;
const BUDGET_MS = 10 * MINUTE_MS;
/** However slow they are, the runs meet every time zone, locale and date. */
const LEAST_REPEATS = 7;

export type Finding =
  | { kind: "reproduced"; reproduction: Reproduction }
  | { kind: "not-reproduced"; runs: number }
  | { kind: "always-fails"; message: string }
  | { kind: "not-run" };

/** Runs the case on the request's head, in ever other surroundings, until it fails. */
export async function reproduce(request: ProofRequest, found: FoundCase): Promise<Finding> {
  const runs = await CaseRuns.open(request, found, emptyEvidence(request.settings.verification.level));
  if ((await runs.discover()).length > 0) return { kind: "not-run" };
  return runs.isolated(() => new Search(runs).find(request.settings.flakes.reproductionRuns));
}

class Search {
  private readonly seen: CaseRun[] = [];

  constructor(private readonly runs: CaseRuns) {}

  async find(most: number): Promise<Finding> {
    const deadline = performance.now() + BUDGET_MS;
    let plain = await this.run({});
    while (plain.outcome !== "passed" && this.seen.length < FAILURES_IN_A_ROW) plain = await this.run({});
    const [failed] = this.failures();
    if (plain.outcome !== "passed") {
      if (!failed) throw brokenCommand(plain.result);
      return { kind: "always-fails", message: this.messageOf(failed) };
    }
    if (failed) return this.reproduced(failed, { byChance: true });

    for (const company of this.runs.companies()) {
      const run = await this.run(company);
      if (run.outcome === "failed") return this.findCause(run);
    }
    for (let repeat = 0; repeat < most && (repeat < LEAST_REPEATS || performance.now() < deadline); repeat++) {
      const run = await this.runs.repeat(repeat);
      this.seen.push(run);
      if (run.outcome === "failed") return this.findCause(run);
    }
    return { kind: "not-reproduced", runs: this.seen.filter(({ outcome }) => outcome === "passed").length };
  }

  /** Looks for the one variation under which the case keeps failing, and else tries them together. */
  private async findCause(failed: CaseRun): Promise<Finding> {
    const { varied } = failed.surroundings;
    const singles = varied?.kinds.map((kind) => ({ varied: { ...varied, kinds: [kind] } })) ?? [];
    for (const surroundings of [...singles, failed.surroundings]) {
      const confirmed = await this.alwaysEnds("failed", surroundings);
      if (!confirmed) continue;
      if (await this.alwaysEnds("passed", {})) return this.reproduced(confirmed, { byChance: false });
      break;
    }
    return this.reproduced(failed, { byChance: true });
  }

  /** The last of several runs, if all had this outcome. */
  private async alwaysEnds(outcome: CaseRun["outcome"], surroundings: Surroundings): Promise<CaseRun | undefined> {
    for (let turn = 0; turn < CONFIRMATIONS; turn++)
      if ((await this.run(surroundings)).outcome !== outcome) return undefined;
    return this.seen.at(-1);
  }

  private reproduced(failed: CaseRun, { byChance }: { byChance: boolean }): Finding {
    const { surroundings } = failed;
    const [failures, total] = [this.failures().length, this.seen.length];
    const where = this.runs.describe(surroundings);
    const reproduction = {
      surroundings,
      description: byChance ? `now and then: in ${failures} of ${total} runs, first ${where}` : `every time ${where}`,
      ...(byChance && { chance: failures / total }),
      command: this.runs.commandFor(surroundings),
      message: this.messageOf(failed),
    };
    return { kind: "reproduced", reproduction };
  }

  private async run(surroundings: Surroundings): Promise<CaseRun> {
    const run = await this.runs.run(surroundings);
    this.seen.push(run);
    return run;
  }

  private failures(): CaseRun[] {
    return this.seen.filter(({ outcome }) => outcome === "failed");
  }

  private messageOf(run: CaseRun): string {
    return abridge(this.runs.messageOf(run), 2000);
  }
}
