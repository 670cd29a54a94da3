import { text } from "node:stream/consumers";
import { expect, test } from "vitest";
import { launch, launchGroup, startDirectly, startGroupDirectly } from "./launcher";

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
