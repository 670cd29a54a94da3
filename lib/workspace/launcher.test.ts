import { fork } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { expect, test } from "vitest";
import { currentLease, Lease } from "@/lib/platform/lease";
import { packagePath } from "@/lib/platform/paths";
import { launch, launchGroup, startDirectly, startGroupDirectly } from "./launcher";
import { supervise } from "./process";

const shell = (line, input, start = launch) =>
  start({ program: "/bin/sh", args: ["-c", line], env: { PATH: process.env.PATH }, input });

test.each([launch, startDirectly])(
  "start %# passes bytes both ways, and gives each caller its own answer",
  async (start) => {
    const bytes = Buffer.alloc(3_000_000, "00ff0a", "hex");
    const [copy, failed] = await Promise.all([shell("cat", bytes, start), shell("echo no >&2; exit 3", "", start)]);
    expect(copy.stdout.equals(bytes)).toBe(true);
    expect([failed.exitCode, failed.stderr.toString()]).toEqual([3, "no\n"]);
  },
);

test.each([launch, startDirectly])("start %# says why a program cannot start", async (start) => {
  await expect(start({ program: "no-such-program", args: [], env: {} })).rejects.toThrow("ENOENT");
  await expect(shell("a\0b", "", start)).rejects.toThrow("null bytes");
});

test("fails what was under way when the launcher dies, and starts another", async () => {
  await expect(shell("kill -KILL $PPID")).rejects.toThrow("has ended");
  expect((await shell("echo again")).stdout.toString()).toBe("again\n");
});

const group = (line, start = launchGroup, cwd = "/") =>
  start({ program: "/bin/sh", args: ["-c", `read -r _ <&3; ${line}`], env: { PATH: process.env.PATH }, cwd });

test.each([launchGroup, startGroupDirectly])(
  "group start %# gives each caller its own pipes and status",
  async (start) => {
    const answers = await Promise.all(
      [1, 2, 3].map(async (number) => {
        const { leader, pipes, exited } = await group(`cat; echo $(ps -o pgid= -p $$) >&2; exit ${number}`, start);
        pipes[3].end("\n");
        pipes[0].end(`input ${number}`);
        const [output, ownGroup] = await Promise.all([text(pipes[1]), text(pipes[2])]);
        return [output, Number(ownGroup) === leader, await exited];
      }),
    );
    expect(answers).toEqual([1, 2, 3].map((number) => [`input ${number}`, true, number]));
  },
);

test.each([launchGroup, startGroupDirectly])("group start %# says why it cannot start", async (start) => {
  await expect(group(":", start, "/no/such/folder")).rejects.toThrow("ENOENT");
  await expect(group("a\0b", start)).rejects.toThrow("null bytes");
});

test("closes a group's pipes when the launcher dies, so that its watchdog ends it", async () => {
  const { pipes, exited } = await group("kill -KILL $PPID; cat");
  pipes[3].write("\n");
  await expect(exited).rejects.toThrow("has ended");
  expect(pipes.map((pipe) => pipe.destroyed)).toEqual([true, true, true, true]);
});

test.each(["INT", "TERM", "HUP"])("outlasts the SIG%s that asks its worker to stop", async (signal) => {
  const { stdout } = await shell(`kill -${signal} $PPID; echo $PPID`);
  expect((await shell("echo $PPID")).stdout).toEqual(stdout);
});

test("ends with a worker that has not yet taken a group's pipes", async () => {
  const launcher = fork(packagePath("runners", "launcher.mjs"), {
    execArgv: [],
    serialization: "advanced",
    stdio: ["ignore", "ignore", "ignore", "ipc"],
  });
  launcher.send({ id: 1, program: "/bin/sh", args: ["-c", ":"] });
  await once(launcher, "message");

  launcher.send({ id: 2, program: "/bin/sh", args: ["-c", "read -r _ <&3"], pipes: 4 }, () => launcher.disconnect());

  await expect.poll(() => launcher.exitCode, { timeout: 30_000 }).not.toBeNull();
});

test("passes a group's lines on under the lease of its job", async () => {
  const lease = new Lease(Number.POSITIVE_INFINITY);
  await lease.renew(async () => true);
  const started = await group("echo line");
  const seen = [];
  const onLine = () => seen.push(currentLease() === lease);

  // Under a lease, the line that feeds the watchdog lets the group begin.
  await lease.hold(() => supervise(started, { cwd: "/", env: {}, timeoutMs: 60_000, onLine }));

  expect(seen).toEqual([true]);
});
