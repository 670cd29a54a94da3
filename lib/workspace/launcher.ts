import { type ChildProcess, execFile, fork, spawn } from "node:child_process";
import { once } from "node:events";
import type { Duplex } from "node:stream";
import { packagePath } from "@/lib/platform/paths";

export interface Launch {
  program: string;
  args: string[];
  env: Record<string, string | undefined>;
  input?: string | Uint8Array;
}

export interface Ended {
  exitCode: number;
  stdout: Buffer;
  stderr: Buffer;
}

/** A program to start in a process group of its own. It must write nothing until it has been sent something. */
export interface GroupLaunch extends Omit<Launch, "input"> {
  cwd: string;
  /** Opens Node's message channel to it, on the descriptor after the pipes. */
  onMessage?(message: unknown, handle: unknown): void;
}

export interface Group {
  leader: number | undefined;
  pipes: [stdin: Duplex, stdout: Duplex, stderr: Duplex, control: Duplex];
  /** The leader's exit status, which is null if a signal ended it. */
  exited: Promise<number | null>;
}

type Reply =
  | { kind: "ended"; ended: Ended }
  | { kind: "pipe"; pid: number }
  | { kind: "exited"; exitCode: number | null }
  | { kind: "failed"; failure: string };

type Listener = (reply: Reply, pipe?: Duplex) => void;

const PIPES = 4;

/** Below this, as in a quick command, starting the launcher would cost more than it saves. */
const SMALL_PROCESS_BYTES = 120 * 2 ** 20;

const waiting = new Map<number, Listener>();
let lastId = 0;
let launcher: ChildProcess | undefined;

function startLauncher(): ChildProcess {
  const child = fork(packagePath("runners", "launcher.mjs"), {
    execArgv: [],
    env: {} as NodeJS.ProcessEnv,
    serialization: "advanced",
    stdio: ["ignore", "ignore", "ignore", "ipc"],
  });
  const giveUp = (): void => {
    if (launcher !== child) return;
    launcher = undefined;
    for (const settle of waiting.values())
      settle({ kind: "failed", failure: "The process that starts programs has ended." });
  };
  child.on("message", (reply: Reply & { id: number }, pipe) => waiting.get(reply.id)?.(reply, pipe as Duplex));
  return child.on("error", giveUp).on("exit", giveUp);
}

/** An idle launcher must not keep this process from exiting. */
function keepAliveWhileWaiting(child: ChildProcess): void {
  for (const handle of [child, child.channel]) waiting.size > 0 ? handle?.ref() : handle?.unref();
}

function isLarge(): boolean {
  return launcher !== undefined || process.memoryUsage.rss() > SMALL_PROCESS_BYTES;
}

/** Runs a program to its end, in the way that is quicker for a process of this size. */
export function runToEnd(request: Launch): Promise<Ended> {
  return isLarge() ? launch(request) : startDirectly(request);
}

/** Only on Linux does Node copy itself to start a program. A message channel cannot be handed over. */
export function startGroup(request: GroupLaunch): Promise<Group> {
  const gains = process.platform === "linux" && !request.onMessage && isLarge();
  return gains ? launchGroup(request) : startGroupDirectly(request);
}

export async function startGroupDirectly({ program, args, env, cwd, onMessage }: GroupLaunch): Promise<Group> {
  const stdio = [...Array(PIPES).fill("pipe"), onMessage ? "ipc" : "ignore"];
  const child = spawn(program, args, { cwd, env: env as NodeJS.ProcessEnv, detached: true, stdio });
  if (onMessage) child.on("message", onMessage);
  await once(child, "spawn");
  const exited = once(child, "exit").then(() => child.exitCode);
  return { leader: child.pid, pipes: child.stdio.slice(0, PIPES) as Group["pipes"], exited };
}

export function startDirectly({ program, args, env, input }: Launch): Promise<Ended> {
  return new Promise((resolve, reject) => {
    const options = { env: env as NodeJS.ProcessEnv, encoding: "buffer", maxBuffer: Number.POSITIVE_INFINITY } as const;
    const child = execFile(program, args, options, (error, stdout, stderr) => {
      const exitCode = error ? error.code : 0;
      typeof exitCode === "number" ? resolve({ exitCode, stdout, stderr }) : reject(error);
    });
    child.stdin?.on("error", () => {}).end(input);
  });
}

/**
 * Runs a program to its end, by asking a small helper process to start it. A worker starts a hundred programs for each
 * pull request, and Node blocks during each start for a time that grows with its memory.
 *
 * Measured with `npm run bench -- launcher` on Node 20.20 and Linux: against a direct start, a git command takes
 * 0.64 × the time when the worker holds 220 MB, and 0.22 × at 520 MB.
 * The worker is blocked for 0.07 × and 0.03 × as long. Delete this file once a newer Node closes that gap.
 */
export function launch(request: Launch): Promise<Ended> {
  return new Promise((resolve, reject) => {
    ask(request, (reply) => {
      if (reply.kind === "ended") resolve(reply.ended);
      if (reply.kind === "failed") reject(new Error(reply.failure));
    });
  });
}

/** The helper process starts the group, hands over its pipes, and later says how its leader ended. */
export async function launchGroup({ program, args, env, cwd }: GroupLaunch): Promise<Group> {
  const pipes: Duplex[] = [];
  return new Promise((started, notStarted) => {
    const exited = new Promise<number | null>((resolve, reject) => {
      ask({ program, args, env, cwd, pipes: PIPES }, (reply, pipe) => {
        if (reply.kind === "pipe" && pipe && pipes.push(pipe) === PIPES)
          started({ leader: reply.pid, pipes: pipes as Group["pipes"], exited });
        if (reply.kind === "pipe" && !pipe) reject(new Error(`${program} could not be handed over.`));
        if (reply.kind === "exited") resolve(reply.exitCode);
        if (reply.kind === "failed") reject(new Error(reply.failure));
      });
    });
    exited.catch((error) => {
      for (const pipe of pipes) pipe.destroy();
      notStarted(error);
    });
  });
}

function ask(request: object, listener: Listener): void {
  launcher ??= startLauncher();
  const [child, id] = [launcher, ++lastId];
  waiting.set(id, (reply, pipe) => {
    if (reply.kind !== "pipe") waiting.delete(id);
    keepAliveWhileWaiting(child);
    listener(reply, pipe);
  });
  keepAliveWhileWaiting(child);
  child.send({ id, ...request });
}
