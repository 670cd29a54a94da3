import type { Usage } from "@/lib/agents/agent";
import { db } from "@/lib/platform/database";
import { log } from "@/lib/platform/log";
import { abridge, storable } from "@/lib/platform/text";
import type { FaultProgress } from "@/lib/verification/proof/request";

export interface RunEventInput {
  /** `step` is Coverloop's own progress, `command` a repository command, `problem` a failure; the rest are the agent's. */
  kind: "step" | "command" | "problem" | "message" | "tool" | "output" | "notice";
  text: string;
  detail?: string;
}

const MAX_AGENT_EVENTS = 5000;
/** Faults can be tried by the hundred in a second, and nobody reads their count that often. */
const PROGRESS_GAP_MS = 500;
/** Events wait this long, so that they are masked and stored together, and while the next command already runs. */
const EVENT_DELAY_MS = 50;
const OWN_KINDS = ["step", "command", "problem"];

/** Stores a run's events and usage as they happen, in order, without holding up the caller. */
export class RunLog {
  private writing: Promise<unknown> = Promise.resolve();
  private unwritten: RunEventInput[] = [];
  private timer?: NodeJS.Timeout;
  private agentEvents = 0;
  /** When the count of faults was last stored, or null if there is none. An earlier worker may have left one. */
  private progressAt: number | null = Number.NEGATIVE_INFINITY;

  constructor(
    private readonly runId: string,
    /** Hides secrets. An agent's transcript shows the files that it writes before the guard has checked them. */
    private readonly mask = (text: string): string => text,
  ) {}

  add(event: RunEventInput): void {
    if (!OWN_KINDS.includes(event.kind) && ++this.agentEvents > MAX_AGENT_EVENTS) {
      if (this.agentEvents === MAX_AGENT_EVENTS + 1) this.step("The rest of the agent's output is not stored.");
      return;
    }
    if (this.unwritten.push(event) === 1) this.timer = setTimeout(() => this.storeEvents(), EVENT_DELAY_MS);
  }

  step(text: string, detail?: string): void {
    if (this.progressAt !== null) this.storeProgress(null);
    this.add({ kind: "step", text, detail });
  }

  /** Keeps one count up to date, until the next step. */
  countFaults(progress: FaultProgress): void {
    const isRecent = performance.now() - (this.progressAt ?? Number.NEGATIVE_INFINITY) < PROGRESS_GAP_MS;
    if (!isRecent || progress.tried === progress.total) this.storeProgress(progress);
  }

  addUsage({ inputTokens, outputTokens, costUsd }: Usage): void {
    this.write(
      () => db().$executeRaw`
        update "Run" set "inputTokens" = "inputTokens" + ${inputTokens}, "outputTokens" = "outputTokens" + ${outputTokens},
          "costUsd" = coalesce("costUsd" + ${costUsd}::float, "costUsd", ${costUsd}::float)
        where id = ${this.runId}`,
    );
  }

  async flush(): Promise<void> {
    this.storeEvents();
    await this.writing;
  }

  private storeEvents(): void {
    clearTimeout(this.timer);
    const events = this.unwritten.splice(0);
    if (events.length === 0) return;
    const stored = (text: string, maxLength: number): string => storable(abridge(this.mask(text), maxLength));
    this.write(() =>
      db().runEvent.createMany({
        data: events.map(({ kind, text, detail }) => ({
          runId: this.runId,
          kind,
          text: stored(text, 4000),
          detail: detail && stored(detail, 20_000),
        })),
      }),
    );
  }

  private storeProgress(progress: FaultProgress | null): void {
    this.progressAt = progress ? performance.now() : null;
    const json = progress && JSON.stringify(progress);
    this.write(() => db().$executeRaw`update "Run" set "faultProgress" = ${json}::jsonb where id = ${this.runId}`);
  }

  private write(query: () => Promise<unknown>): void {
    this.writing = this.writing
      .then(query)
      .catch((error) => log.warn({ err: error, runId: this.runId }, "Run event not stored"));
  }
}
