import { randomBytes } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { execa } from "execa";
import { expect, it, vi } from "vitest";
import { db } from "@/lib/platform/database";
import { binaryPatch } from "@/lib/workspace/changes";
import { Git } from "@/lib/workspace/git";
import { installAgent } from "../tests/support/fleet/cast";
import { Fleet } from "../tests/support/fleet/fleet";
import { weatherStorm } from "../tests/support/fleet/storm";
import { temporaryFolder } from "../tests/support/folders";
import { gitRepository } from "../tests/support/git";
import { makeJobsDue } from "../tests/support/queue";
import { CART } from "../tests/support/tiny-app";

const SOURCE = "src/approved-view-model.mjs";
const soon = (condition) => vi.waitUntil(condition, { timeout: 120_000, interval: 200 });
const theRun = () => db().run.findFirst();

function connect(fleet, agentCommand) {
  const files = { ".coverloop.yml": "commands:\n  test: node --test {tests}\n", [SOURCE]: CART };
  const settings = { verification: { level: "ci-only" } };
  return fleet.connect({ prepare: (remote) => remote.push("main", files), untested: [SOURCE], agentCommand, settings });
}

it("accounts for every file through each kind of fault", async () => {
  const { problems, logs, workersThatGaveUp } = await weatherStorm({ files: 22, seed: 1 });

  expect(problems, logs.slice(-20_000)).toEqual([]);
  expect(workersThatGaveUp).toBe(0);
});

it("ends a frozen worker's agent, and lets the worker write nothing when it wakes up", () =>
  Fleet.during(async (fleet) => {
    const ticks = path.join(fleet.folder, "ticks");
    // The first call never ends, and shows that it is alive.
    const script = `if [ ! -e ${ticks} ]; then while :; do echo >>${ticks}; sleep 0.1; done; fi; ${installAgent(fleet.folder)}`;
    writeFileSync(path.join(fleet.folder, "first-hangs.sh"), script);
    await connect(fleet, `sh ${path.join(fleet.folder, "first-hangs.sh")}`);
    await fleet.enqueue("backfill");
    fleet.start(0);
    await soon(() => existsSync(ticks));

    process.kill(fleet.workers[0].pid, "SIGSTOP");
    fleet.start(1);
    await soon(async () => (await theRun()).status === "succeeded");
    let seen = -1;
    const hasStopped = () => {
      const before = seen;
      seen = readFileSync(ticks).length;
      return seen === before;
    };
    await vi.waitUntil(hasStopped, { timeout: 120_000, interval: 3000 });
    const state = async () => [
      await theRun(),
      await db().runEvent.count(),
      await db().round.count(),
      [...fleet.remote.branches],
    ];
    const before = await state();

    process.kill(fleet.workers[0].pid, "SIGCONT");
    await soon(async () => (await db().worker.count()) === 2);

    expect(await state()).toEqual(before);
    expect(fleet.remote.pulls).toHaveLength(1);
    expect(fleet.logs).toContain("taken for dead");
  }));

it("asks for a person when the disk fills up under an agent, and goes on once there is room", ({ skip }) =>
  Fleet.during(async (fleet) => {
    if (!(await fleet.canMakeSmallDisk())) skip("This machine allows no tmpfs in a user namespace.");
    const [started, filled] = ["started", "filled"].map((name) => path.join(fleet.folder, name));
    const script = `touch ${started}; until [ -e ${filled} ]; do sleep 0.1; done; ${installAgent(fleet.folder)}`;
    writeFileSync(path.join(fleet.folder, "waits.sh"), script);
    await connect(fleet, `sh ${path.join(fleet.folder, "waits.sh")}`);
    await fleet.enqueue("backfill");
    fleet.start(0, { COVERLOOP_SANDBOX: "off" }, { smallDisk: true });
    await soon(() => existsSync(started));

    const free = await fleet.fillDisk(0);
    writeFileSync(filled, "");
    for (const outages of [1, 2]) {
      await makeJobsDue();
      await soon(async () => (await theRun()).outages >= outages);
      await soon(async () => (await theRun()).status === "waiting");
      expect(await theRun()).toMatchObject({
        needsPerson: true,
        reason: expect.stringMatching(/disk .* is full. Free/),
      });
    }
    free();
    await makeJobsDue();

    await soon(async () => (await theRun()).status === "succeeded");
  }));

it("does not take a full disk for a patch that no longer applies, which would close its pull request", async ({
  skip,
}) => {
  const { folder, git, commit } = gitRepository({ "a.txt": "a" });
  const [base, head] = [git("rev-parse", "HEAD"), commit({ "b.txt": randomBytes(200_000).toString("hex") })];
  const patch = await binaryPatch(new Git(folder), base, head);
  git("reset", "--hard", base);
  const disk = temporaryFolder();
  const script = `
    const { applyPatch } = require("@/lib/workspace/changes");
    const { Git } = require("@/lib/workspace/git");
    const patch = require("node:fs").readFileSync(0);
    applyPatch(new Git("${disk}"), "${base}", patch).then(console.log, (error) => console.log(error.message));`;
  const onDiskOf = (size) => {
    const shell = `mount -t tmpfs -o size=${size} tmpfs "$0" || exit 77; git clone -q --bare --template= file://${folder} "$0" && exec "$@"`;
    return execa({
      input: patch,
      reject: false,
    })`unshare --user --map-root-user --mount sh -c ${shell} ${disk} npx tsx -e ${script}`;
  };

  const roomy = await onDiskOf("8m");
  if (roomy.exitCode === 77 || roomy.stderr.includes("unshare:"))
    skip("This machine allows no tmpfs in a user namespace.");

  expect(roomy.stdout).toBe(git("rev-parse", `${head}^{tree}`));
  expect((await onDiskOf("100k")).stdout).toMatch(/disk .* is full/);
});
