import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import { afterEach, beforeEach, expect, it } from "vitest";
import { temporaryFolder } from "@/tests/support/folders";
import { Standby } from "./standby";

let standby = new Standby();
let cwd = "";

// This stands for a sandbox. It notes its process and what it was asked to start, and tells the command its name.
const TOOL = ["-c", 'echo "$$ $#" >>started; export BOX=$0; exec "$@"'];
const started = () => readFileSync(path.join(cwd, "started"), "utf8").trim().split("\n");

function run(line, { box = "first", env, ...options } = {}) {
  const own = { cwd, env: { PATH: process.env.PATH, ...env }, timeoutMs: 60_000, ...options };
  return standby.run("/bin/sh", [...TOOL, box], ["/bin/sh", "-c", line], own);
}

/** Runs quick commands until a sandbox waits, and returns its process id. */
async function warmUp() {
  await run(":", { env: { EARLIER: "yes" } });
  await run(":", { env: { EARLIER: "yes" } });
  const waiting = () => started().find((line) => line.endsWith(" 1"));
  await expect.poll(waiting, { timeout: 30_000 }).toBeDefined();
  return Number.parseInt(waiting(), 10);
}

// However slow the machine is, each command counts as quick.
beforeEach(() => {
  [standby, cwd] = [new Standby(60_000), temporaryFolder()];
});
afterEach(() => standby.close());

it("runs the next command in the waiting sandbox, with its own variables as they are", async () => {
  const pid = await warmUp();
  const TEXT = 'it\'s $(touch injected) `touch injected`\n\\ "é"';

  const { output, exitCode } = await run('cat; printf %s "$$ [$EARLIER] $TEXT"; exit 3', { env: { TEXT } });

  expect([output, exitCode]).toEqual([`${pid} [] ${TEXT}`, 3]);
  expect(existsSync(path.join(cwd, "injected"))).toBe(false);
});

it("ends the waiting sandbox when a command needs another", async () => {
  const pid = await warmUp();

  expect((await run("printf $BOX", { box: "second" })).output).toBe("second");
  expect(() => process.kill(pid, 0)).toThrow("ESRCH");
});

it("ends the waiting sandbox when it is closed", async () => {
  const pid = await warmUp();

  await standby.close();

  expect(() => process.kill(pid, 0)).toThrow("ESRCH");
});

it("holds a command in the waiting sandbox to its time limit", async () => {
  await warmUp();

  expect(await run("exec sleep 600", { timeoutMs: 50 })).toMatchObject({ timedOut: true, exitCode: null });
});

it("still gives a command its input", async () => {
  await warmUp();

  expect((await run("cat", { input: "typed" })).output).toBe("typed");
});
