import { PassThrough } from "node:stream";
import { z } from "zod";
import { switchingOn, switchNamed } from "@/lib/languages/faults/switches";
import { randomToken } from "@/lib/platform/secrets";
import type { Commands } from "@/lib/workspace/commands";

/** One run of the tests, on sources that hold switched faults. The programs in runners/ read it as a line of JSON. */
export interface SessionRequest {
  /** The switch that is on. */
  switchId?: number;
  /** For a run without a fault: the switch that it is compared with. The runner takes the same steps as for that. */
  inPlaceOf?: number;
  /** Variables that turn it on in other processes too. */
  env: Record<string, string>;
  /** The keys of the cases to run. A runner that cannot choose cases runs them all. */
  only?: string[];
  /** Whether the run may stop at the first failure. */
  bail?: boolean;
  /** Soon after the source has passed this many switches, each one throws. That ends an endless loop at once. */
  stepLimit?: number;
  /** Whether to note which cases reach which switch. */
  isSurvey?: boolean;
}

/** The numbers and lengths that the running code can see, by the name of their variable or field. */
const Sizes = z.record(z.string(), z.number()).nullish();

/** What the code was doing in the last steps of a run that the step limit ended. */
const Overrun = z.object({
  lastSwitches: z.array(z.number()),
  isRecursing: z.boolean(),
  sizesBefore: Sizes,
  sizes: Sizes,
  /** The variables and fields that hold a callback or an iterator, whose state cannot be read. */
  opaque: z.array(z.string()).nullish(),
});

export type Overrun = z.infer<typeof Overrun>;

const SessionRun = z.object({
  /** Those that ran, named as in the runner's report. */
  cases: z.array(z.object({ file: z.string().default(""), name: z.string(), status: z.enum(["passed", "failed"]) })),
  /** Whether something failed outside the cases, as when a file cannot be loaded. */
  isBroken: z.boolean(),
  overrun: Overrun.nullish(),
  /** False if the run is known never to have blocked or been held up, so that load cannot have changed its result. */
  hasWaited: z.boolean().default(true),
  /** False if a survey is known to have used no file, port or other program, over which two runs could collide. */
  usesMachine: z.boolean().default(true),
  /** How many switches the source passed. */
  steps: z.number(),
  /** Switches with the keys of the cases that reached them. An empty key stands for code outside any case. */
  reach: z.array(z.tuple([z.number(), z.array(z.string())])),
});

export type SessionRun = z.infer<typeof SessionRun>;

/** A test runner that stays open in the sandbox, and runs the same test files on request. */
export class Session {
  private readonly requests = new PassThrough();
  private readonly stopping = new AbortController();
  private readonly ended: Promise<undefined>;
  /** The tests print to the same stream, so the runner's answers start with a mark that they do not know. */
  private readonly mark = randomToken();
  private readonly files: string[];
  private onAnswer?: (json: string) => void;

  constructor(commands: Commands, line: string, files: string[], timeoutMs: number) {
    this.files = files.map((file) => commands.pathTo(file));
    const { signal } = this.stopping;
    const onLine = (text: string): void => {
      if (text.startsWith(this.mark)) this.onAnswer?.(text.slice(this.mark.length));
    };
    // pytest imports the tests before the first request. They must see a switch then too, as they do under some faults.
    const env = switchingOn([switchNamed("session")]);
    this.ended = commands.run("retest", [], { line, env, input: this.requests, onLine, signal, timeoutMs }).then(
      () => undefined,
      (error) => (error === signal.reason ? undefined : Promise.reject(error)),
    );
    // The error is thrown by the next call.
    this.ended.catch(() => {});
  }

  /** After anything but a run, the session has to be closed. */
  async run(request: SessionRequest, timeoutMs: number): Promise<SessionRun | "timed-out" | "ended"> {
    let timer: NodeJS.Timeout | undefined;
    const answer = new Promise<string | null>((resolve) => {
      this.onAnswer = resolve;
      timer = setTimeout(resolve, timeoutMs, null);
    });
    this.requests.write(`${JSON.stringify({ ...request, files: this.files, mark: this.mark })}\n`);
    const json = await Promise.race([answer, this.ended]).finally(() => clearTimeout(timer));
    if (json === null) return "timed-out";
    try {
      return SessionRun.parse(JSON.parse(json ?? ""));
    } catch {
      return "ended";
    }
  }

  async close(): Promise<void> {
    this.stopping.abort();
    await this.ended;
  }
}
