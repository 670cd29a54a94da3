import { confirmLease } from "@/lib/platform/lease";
import { SECOND_MS } from "@/lib/platform/time";
import type { Group } from "../launcher";
import { shellQuote } from "../placeholders";
import { discard, type ProcessOptions, type ProcessResult, runProcess, startProcess, supervise } from "../process";

const SHELL_NAME = /^[A-Za-z_]\w*$/;

interface Waiting {
  /** The sandbox's program and its arguments. */
  key: string;
  group: Promise<Group | undefined>;
  expiry: NodeJS.Timeout;
}

/**
 * A proof runs quick commands by the dozen, and a sandbox takes about 20 ms to start. So while one of them runs, the next
 * sandbox is started, with a shell in it that waits for its command. No sandbox is ever used twice.
 */
export class Standby {
  private waiting?: Waiting;
  private lastQuickKey?: string;
  private isClosed = false;

  /** What a sandbox shows may be `freshMs` old when its command starts. */
  constructor(private readonly freshMs = 2 * SECOND_MS) {}

  async run(program: string, args: string[], command: string[], options: ProcessOptions): Promise<ProcessResult> {
    const script = scriptFor(command, options);
    if (script === undefined) return runProcess(program, [...args, ...command], options);

    await confirmLease();
    options.signal?.throwIfAborted();
    const key = JSON.stringify([program, args]);
    const ready = await this.take(key);
    const running = ready
      ? supervise(ready, { ...options, input: script })
      : runProcess(program, [...args, ...command], options);
    if (key === this.lastQuickKey) this.start(key, program, args, options);
    const result = await running;
    this.lastQuickKey = result.durationMs < this.freshMs ? key : undefined;
    return result;
  }

  async close(): Promise<void> {
    this.isClosed = true;
    await this.take();
  }

  private start(key: string, program: string, args: string[], { cwd, env: { PATH = "" } }: ProcessOptions): void {
    if (this.waiting || this.isClosed) return;
    const group = startProcess(program, [...args, "/bin/sh"], { cwd, env: { PATH } }).catch(() => undefined);
    this.waiting = { key, group, expiry: setTimeout(() => this.take(), this.freshMs) };
  }

  /** The waiting sandbox, if it has this key and is still alive. Any other is ended. */
  private async take(key?: string): Promise<Group | undefined> {
    const { waiting } = this;
    this.waiting = undefined;
    clearTimeout(waiting?.expiry);
    const group = await waiting?.group;
    if (!group || (waiting?.key === key && (await isAlive(group)))) return group;
    await discard(group);
    return undefined;
  }
}

function isAlive({ exited }: Group): Promise<boolean> {
  return Promise.race([exited, "alive"]).then(
    (state) => state === "alive",
    () => false,
  );
}

/** Undefined for a command that needs its input or a message channel, or that a shell cannot spell. */
function scriptFor(command: string[], { env, input, onMessage }: ProcessOptions): string | undefined {
  if (input !== undefined || onMessage || !Object.keys(env).every((name) => SHELL_NAME.test(name))) return undefined;
  const variables = Object.entries(env).map(([name, value]) => `export ${name}=${shellQuote(value)}\n`);
  const script = `${variables.join("")}exec ${command.map(shellQuote).join(" ")} </dev/null\n`;
  return script.includes("\0") ? undefined : script;
}
