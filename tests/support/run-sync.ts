// Starting a program takes Node time in proportion to its memory, which in a test's process is several times what a git
// command itself takes. So one small shell starts them all, and is spoken to through named pipes, which can block.
import { execFileSync, spawn } from "node:child_process";
import { mkdtempSync, openSync, readFileSync, readSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";

let shell = null;

const quoted = (word) => `'${String(word).replaceAll("'", "'\\''")}'`;

/** It reads commands until this process ends, and then removes its folder. */
function startShell() {
  const folder = mkdtempSync(path.join(tmpdir(), "coverloop-shell-"));
  const [commands, statuses] = ["commands", "statuses"].map((name) => path.join(folder, name));
  // The test that happens to start it may have made up its variables.
  const env = { PATH: "/usr/bin:/bin" };
  execFileSync("mkfifo", [commands, statuses], { env });
  const script = 'sh <"$0/commands" >"$0/statuses"; rm -r "$0"';
  spawn("sh", ["-c", script, folder], { cwd: "/", env, stdio: "ignore", detached: true }).unref();
  return { folder, commands: openSync(commands, "w"), statuses: openSync(statuses, "r") };
}

/** Like `spawnSync`, but `env` adds to this process's variables. */
export function attemptSync(program, args, { cwd = ".", env, input = "" } = {}) {
  shell ??= startShell();
  const files = ["stdin", "stdout", "stderr"].map((name) => path.join(shell.folder, name));
  const [stdin, stdout, stderr] = files;
  const variables = Object.entries({ ...process.env, ...env }).filter(([, value]) => value !== undefined);
  const words = ["env", "-i", ...variables.map((variable) => variable.join("=")), program, ...args];
  const command = `cd ${quoted(path.resolve(cwd))} && exec ${words.map(quoted).join(" ")}`;
  writeFileSync(stdin, input);
  writeFileSync(shell.commands, `(${command}) <${quoted(stdin)} >${quoted(stdout)} 2>${quoted(stderr)}; echo $?\n`);

  const reply = Buffer.alloc(8);
  const length = readSync(shell.statuses, reply);
  if (length === 0) throw new Error("The shell that starts the tests' programs has ended.");
  const status = Number(reply.toString("ascii", 0, length));
  const result = { status, stdout: readFileSync(stdout), stderr: readFileSync(stderr) };
  for (const file of files) rmSync(file);
  return result;
}

/** Returns what the program prints, and throws if it fails. */
export function runSync(program, args, options?) {
  const { status, stdout, stderr } = attemptSync(program, args, options);
  if (status !== 0) throw new Error(`${program} ${args.join(" ")} exited with ${status}:\n${stderr}`);
  return stdout;
}
