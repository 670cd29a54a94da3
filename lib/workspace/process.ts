import { AsyncResource } from "node:async_hooks";
import type { Readable, Writable } from "node:stream";
import { setTimeout as delay } from "node:timers/promises";
import { stripVTControlCharacters } from "node:util";
import { CoverloopError } from "@/lib/platform/errors";
import { confirmLease, currentLease } from "@/lib/platform/lease";
import { secretMasker } from "@/lib/platform/mask";
import { ownerMark } from "@/lib/platform/owner";
import { type Group, startGroup } from "./launcher";

export interface ProcessOptions {
  cwd: string;
  /** The whole environment: nothing is inherited. */
  env: Record<string, string>;
  timeoutMs: number;
  input?: string | Readable;
  /** Ends the process, and rejects with the signal's reason. */
  signal?: AbortSignal;
  /** Asks the group to stop, shortly before it is killed. SIGTERM unless set. */
  stopSignal?: "SIGINT";
  onLine?(line: string, stream: "stdout" | "stderr"): void;
  /** Opens Node's message channel to the process, on MESSAGE_DESCRIPTOR. */
  onMessage?(message: unknown, handle: unknown): void;
}

export interface ProcessResult {
  /** Null when a signal ended it. */
  exitCode: number | null;
  timedOut: boolean;
  /** Both streams as they came, without colours. The middle of a long output is left out. */
  output: string;
  durationMs: number;
}

/** Names the Coverloop process that started this one. */
export const OWNER_VARIABLE = "COVERLOOP_OWNER";

export const MESSAGE_DESCRIPTOR = 4;

const KEPT_AT_EACH_END = 500_000;
const MAX_LINE_LENGTH = 16_000_000;
const GRACE_MS = 2000;

const FROZEN_AFTER_SECONDS = 20;

// Descriptor 3 closes when Coverloop dies, even by SIGKILL, and the watchdog then ends the group. A worker also sends
// lines on it. If they stop, the worker is frozen, and an agent must not go on spending with nobody to watch it.
// The first line says that Coverloop is listening.
const WITH_WATCHDOG = [
  "read -r _ <&3 || exit;",
  "(trap '' INT TERM; timer=; while read -r _ <&3; do kill -KILL $timer;",
  `(sleep ${FROZEN_AFTER_SECONDS} && kill -KILL 0) & timer=$!; done; kill -KILL 0) >/dev/null 2>&1 &`,
  'exec "$@" 3<&-',
].join(" ");

/** The shell's statuses for a program that is missing or cannot be executed. */
export function couldNotStart({ exitCode }: ProcessResult): boolean {
  return exitCode === 126 || exitCode === 127;
}

/** Runs a program in a process group of its own. When this returns, nothing in that group is alive. */
export async function runProcess(program: string, args: string[], options: ProcessOptions): Promise<ProcessResult> {
  await confirmLease();
  options.signal?.throwIfAborted();
  return supervise(await startProcess(program, args, options), options);
}

/** Starts a program under its watchdog. It must then be given to `supervise` or `discard`. */
export async function startProcess(
  program: string,
  args: string[],
  { cwd, env, onMessage }: Pick<ProcessOptions, "cwd" | "env" | "onMessage">,
): Promise<Group> {
  const group = await startGroup({
    program: "/bin/sh",
    args: ["-c", WITH_WATCHDOG, "sh", program, ...args],
    env: { ...env, [OWNER_VARIABLE]: ownerMark() },
    cwd,
    onMessage,
  });
  // A program may exit without reading its input.
  for (const pipe of group.pipes) pipe.on("error", () => {});
  group.pipes[3].write("\n");
  return group;
}

export async function discard({ leader, pipes, exited }: Group): Promise<void> {
  signalGroup(leader, "SIGKILL");
  for (const pipe of pipes) pipe.destroy();
  await exited.catch(() => {});
}

/** Gives a started program its input, collects its output, and ends its group when it exits or runs out of time. */
export async function supervise({ leader, pipes, exited }: Group, options: ProcessOptions): Promise<ProcessResult> {
  const { env, input, signal, timeoutMs } = options;
  // Pipes from the launcher were opened outside the job, and what a line causes must still be under the job's lease.
  const onLine = options.onLine && AsyncResource.bind(options.onLine);
  const [stdin, stdout, stderr, watchdog] = pipes;
  const startedAt = performance.now();
  if (typeof input === "object") input.pipe(stdin);
  else stdin.end(input);
  const feeding = currentLease() && feedWatchdog(watchdog);
  const output = new BoundedOutput();
  const mask = secretMasker({ ...process.env, ...env });
  for (const [name, stream] of [["stdout", stdout] as const, ["stderr", stderr] as const]) {
    stream.setEncoding("utf8").on("data", (text: string) => output.append(text));
    if (onLine) forEachLine(stream, (line) => onLine(mask(line), name));
  }

  const closings = [stdout, stderr, watchdog].map((pipe) => new Promise((resolve) => pipe.once("close", resolve)));
  const grace = (): Promise<void> => delay(GRACE_MS, undefined, { ref: false });
  let killTimer: NodeJS.Timeout | undefined;
  const end = (): void => {
    signalGroup(leader, options.stopSignal ?? "SIGTERM");
    killTimer ??= setTimeout(() => signalGroup(leader, "SIGKILL"), GRACE_MS);
  };
  let timedOut = false;
  const deadline = setTimeout(() => {
    timedOut = true;
    end();
  }, timeoutMs);
  signal?.addEventListener("abort", end);
  if (signal?.aborted) end();

  let exitCode: number | null;
  try {
    exitCode = await exited;
    // A sandbox's outer process dies of the signal at once, while the program in it is still saying its last words.
    if (killTimer) await Promise.race([closings[0], grace()]);
    signalGroup(leader, "SIGKILL");
    // A daemon that left the group, such as Gradle's, may hold the pipes open for good.
    await Promise.race([Promise.all(closings), grace()]);
  } finally {
    feeding?.stop();
    clearTimeout(deadline);
    clearTimeout(killTimer);
    signal?.removeEventListener("abort", end);
    for (const pipe of pipes) pipe.destroy();
  }
  await confirmLease();
  signal?.throwIfAborted();
  if (feeding?.wasFrozen() && (timedOut || exitCode === null))
    throw new CoverloopError("outage", "The worker was frozen, so its command was ended.");
  return { exitCode, timedOut, output: mask(output.text()), durationMs: performance.now() - startedAt };
}

export function runShell(command: string, options: ProcessOptions): Promise<ProcessResult> {
  return runProcess("/bin/sh", ["-c", command], options);
}

function feedWatchdog(pipe: Writable): { stop(): void; wasFrozen(): boolean } {
  let [fedAt, longestGapMs] = [Date.now(), 0];
  const feed = (): void => {
    longestGapMs = Math.max(longestGapMs, Date.now() - fedAt);
    fedAt = Date.now();
    pipe.write("\n");
  };
  feed();
  const timer = setInterval(feed, 5000);
  return {
    stop: () => clearInterval(timer),
    wasFrozen: () => Math.max(longestGapMs, Date.now() - fedAt) >= FROZEN_AFTER_SECONDS * 1000,
  };
}

function signalGroup(leader: number | undefined, signal: NodeJS.Signals): void {
  try {
    if (leader) process.kill(-leader, signal);
  } catch {
    // The group has already ended.
  }
}

/** Unlike readline, this cuts a line that never ends instead of holding all of it. */
function forEachLine(stream: Readable, onLine: (line: string) => void): void {
  let unfinished = "";
  stream.on("data", (text: string) => {
    const [first = "", ...rest] = text.split("\n");
    const lines = [unfinished.length < MAX_LINE_LENGTH ? unfinished + first : unfinished, ...rest];
    unfinished = lines.pop() ?? "";
    for (const line of lines) onLine(line);
  });
  stream.on("end", () => unfinished && onLine(unfinished));
}

class BoundedOutput {
  private head = "";
  private tail = "";

  append(text: string): void {
    if (this.head.length < KEPT_AT_EACH_END) this.head += text;
    else this.tail += text;
    if (this.tail.length > 2 * KEPT_AT_EACH_END) this.tail = `\n[…]\n${this.tail.slice(-KEPT_AT_EACH_END)}`;
  }

  text(): string {
    return stripVTControlCharacters(this.head + this.tail);
  }
}
