import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { execa } from "execa";
import { expect, it, onTestFinished, vi } from "vitest";
import { command } from "@/cli/commands/run";
import { packagePath } from "@/lib/platform/paths";
import { coverloop } from "@/tests/support/cli";
import { runCommand } from "@/tests/support/command";
import { useDatabase } from "@/tests/support/database";
import { temporaryFolder } from "@/tests/support/folders";
import { localLoop } from "@/tests/support/loop";
import { CONFIG, GOOD_TEST, SOURCE, TEST, tinyApp } from "@/tests/support/tiny-app";

// contracts/own-postgres.test.ts runs batches without DATABASE_URL.
useDatabase();

const env = { COVERLOOP_SANDBOX: "off" };
const until = (condition) => vi.waitUntil(condition, { timeout: 90_000, interval: 50 });

it("takes turns with another batch, finishes one that was interrupted or killed, and pays for no round twice", async () => {
  const failing = { files: { [TEST]: GOOD_TEST.replace("[2, 3]", "[2, 4]") } };
  const app = await localLoop({
    script: { write: [failing, { hang: true }, { hang: true }, { files: { [TEST]: GOOD_TEST } }] },
  });
  const args = [app.folder, "--agent-command", app.agent.command, "--json"];
  const start = () => {
    const batch = Object.assign(coverloop(["run", ...args], { env }), { progress: "" });
    batch.stderr.on("data", (text) => (batch.progress += text));
    onTestFinished(() => batch.kill("SIGKILL"));
    return batch;
  };

  const first = start();
  await until(() => app.agent.calls("write").length === 2);
  const second = start();
  await until(() => /Another `coverloop run` is working|earlier batch/.test(second.progress));
  expect(second.progress).not.toContain("earlier batch");

  first.kill("SIGINT");
  expect(await first).toMatchObject({ exitCode: 130, stderr: expect.stringMatching(/finish\.$/) });
  await until(() => app.agent.calls("write").length === 3);
  second.kill("SIGKILL");
  await second;
  const { exitCode, stdout, stderr } = await runCommand(command, args, { env });

  expect(exitCode, stderr).toBe(0);
  expect(stderr).toMatch(/Finishing 1 run from an earlier batch.*Verification passed/s);
  expect(stderr).not.toContain("Another");
  const { runs } = JSON.parse(stdout);
  expect(runs).toMatchObject([{ path: SOURCE, outcome: "opened" }]);
  expect(app.agent.calls("write").map(({ prompt }) => prompt.includes("6 !== 5"))).toEqual([false, true, true, true]);
  expect(app.git("diff", "--name-only", "main", runs[0].branch)).toBe(TEST);
  expect(app.git("status", "--short", "--branch", "--ignored")).toBe("## main");

  const again = await runCommand(command, args, { env });
  expect([again.exitCode, JSON.parse(again.stdout)]).toEqual([0, { runs: [] }]);
  expect(again.stderr).toMatch(/No file can be started now.*1 open-pr.*coverloop start/);
});

it("exits with 1 when every run has failed", async () => {
  const { folder } = await localLoop({ script: {} });

  const { exitCode, stdout } = await runCommand(command, [folder, "--agent-command", "exit 1", "--json"], { env });

  expect([exitCode, JSON.parse(stdout).runs]).toMatchObject([1, [{ outcome: "failed" }]]);
});

it("ends with the cause and the remedy when a run needs a person, and finishes it once that is mended", async () => {
  const app = await localLoop({ script: { write: [{ files: { [TEST]: GOOD_TEST } }] } });
  const hooks = temporaryFolder();
  writeFileSync(path.join(hooks, "pre-receive"), "#!/bin/sh\nexit 1\n", { mode: 0o755 });
  app.git("config", "core.hooksPath", hooks);
  const run = () => runCommand(command, [app.folder, "--agent-command", app.agent.command], { env });

  expect((await run()).stdout).toMatch(/This needs a person. .*hook declined. Change that rule/);

  app.git("config", "--unset", "core.hooksPath");
  expect((await run()).stdout).toMatch(/^opened/);
});

it("ends its batch when nobody reads its progress any more, and exits with 0 after a rejection", async () => {
  const { folder } = await localLoop({ script: {}, settings: { agent: { rounds: 1 } } });
  const line = '"$0" "$1" run --agent-command true --json 2>&1 >"$2" | head -n 1';
  const result = path.join(temporaryFolder(), "result.json");
  const args = ["-o", "pipefail", "-c", line, process.execPath, packagePath("bin", "coverloop.js"), result];

  const { exitCode } = await execa("bash", args, { cwd: folder, env, reject: false });

  expect([exitCode, JSON.parse(readFileSync(result, "utf8")).runs]).toMatchObject([0, [{ outcome: "rejected" }]]);
});

const withConfig = (text) => () => tinyApp({ ".coverloop.yml": text }).folder;

it.each([
  ["a folder that is no repository", () => temporaryFolder(), "true", /is not a git repository.*git init/s],
  [
    "a missing config",
    () => tinyApp({ ".coverloop.yml": null }).folder,
    "true",
    /has no \.coverloop\.yml.*coverloop init/,
  ],
  ["broken YAML", withConfig("commands:\n  test: [\n"), "true", /\.coverloop\.yml is not valid YAML/],
  ["a misspelt key", withConfig(CONFIG.replace("test:", "tset:")), "true", /tset/],
  ["a missing agent program", () => tinyApp().folder, "no-such-agent --write", /no-such-agent was not found/],
  ["an agent that is not committed", () => tinyApp().folder, "./agent.sh", /agent\.sh was not found.*absolute path/],
  ["a blank agent command", () => tinyApp().folder, " ", /No agent is chosen/],
  ["no agent", () => tinyApp().folder, undefined, /No agent is chosen.*--agent/],
  [
    "a test command that cannot run",
    withConfig(CONFIG.replace("node --test {tests}", "no-such-runner")),
    "true",
    /test command.*base branch.*commands\.test/s,
  ],
  [
    "a lint command that cannot run",
    withConfig(CONFIG.replace("  test:", "  lint: no-such-linter\n  test:")),
    "true",
    /lint command.*base branch.*commands\.lint/s,
  ],
])("refuses %s with one message, and leaves nothing behind", async (_, folder, agent, message) => {
  const COVERLOOP_HOME = temporaryFolder();
  const args = [folder(), ...(agent ? ["--agent-command", agent] : [])];

  const { exitCode, stdout, stderr } = await runCommand(command, args, { env: { ...env, COVERLOOP_HOME } });

  expect([exitCode, stdout]).toEqual([2, ""]);
  expect(stderr).toMatch(
    /^(Agents and commands run with no sandbox.*\n)?(The test command works on main\n)?coverloop: /,
  );
  expect(stderr).toMatch(message);
  const clones = path.join(COVERLOOP_HOME, "repositories");
  expect(existsSync(clones) ? readdirSync(clones) : []).toEqual([]);
});
