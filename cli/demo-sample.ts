import { existsSync } from "node:fs";
import { cp, realpath, writeFile } from "node:fs/promises";
import path from "node:path";
import { db, type Repository } from "@/lib/platform/database";
import { CoverloopError } from "@/lib/platform/errors";
import { packagePath } from "@/lib/platform/paths";
import { enqueue } from "@/lib/queue/jobs";
import { saveSettings } from "@/lib/records/settings/settings";
import { loadSettings } from "@/lib/settings/settings-store";
import { createCommit } from "@/lib/workspace/changes";
import { Git } from "@/lib/workspace/git";
import { shellQuote } from "@/lib/workspace/placeholders";
import { trustSample } from "@/lib/workspace/sandbox/availability";
import { type ConnectOptions, connectFolder, inspectFolder, type LocalOptions } from "./local-repository";

export const REPLAY_AGENT = [process.execPath, packagePath("examples", "shop-agent", "replay.mjs")]
  .map(shellQuote)
  .join(" ");
export const REPLAY_NOTICE = "Demo: the agent replays prepared edits, and no model is involved. All else is real.";

/** Without an agent, the prepared edits are replayed. */
type SampleOptions = Pick<LocalOptions, "agent"> & Pick<ConnectOptions, "signal" | "onStep">;

/** Copies the sample app into a git repository of its own. */
export async function createSample(folder: string): Promise<void> {
  await cp(packagePath("examples", "shop"), folder, { recursive: true });
  // npm leaves this file out of a package.
  await writeFile(path.join(folder, ".gitignore"), "node_modules/\ncoverage/\n*.tsbuildinfo\n");
  const git = new Git(folder);
  await git.run(["init", "--quiet", "--initial-branch=main"]);
  await git.run(["add", "--all"]);
  const commit = await createCommit(git, { tree: await git.run(["write-tree"]), parents: [], message: "Add the shop" });
  await git.run(["update-ref", "HEAD", commit]);
}

/** Connects the sample app and sets its agent to work, or carries on where an earlier start left off. */
export async function openSample(folder: string, options: SampleOptions): Promise<Repository> {
  // git would otherwise settle for a repository above the folder, such as the user's dotfiles.
  if (!existsSync(path.join(folder, ".git")))
    throw new CoverloopError(
      "setup",
      `The sample app's git repository is gone from ${folder}.`,
      "Put it back, or erase the demo and start again with --fresh.",
    );
  trustSample(await realpath(folder));
  // Recording the coverage is the last step of connecting.
  const connected = await db().repository.findFirst({
    where: { forge: "local", name: path.basename(folder), snapshots: { some: {} } },
    orderBy: { createdAt: "asc" },
  });
  const { id } = await (connected ? resumeSample(connected, folder, options) : connectSample(folder, options));
  return db().repository.update({ where: { id }, data: { isSample: true } });
}

async function connectSample(folder: string, { agent, signal, onStep }: SampleOptions): Promise<Repository> {
  const inspected = await inspectFolder(folder, agent ? { agent } : { agentCommand: REPLAY_AGENT });
  onStep(`The sample app is in ${inspected.location}. Installing its tools and measuring its coverage…`);
  const repository = await connectFolder(inspected, { signal, onStep, notice: agent ? undefined : REPLAY_NOTICE });
  const quicker = { author: "command line", note: "Fewer repeat runs, so that the demo is quick" };
  await saveSettings(repository.id, { verification: { repeats: 3 } }, quicker);
  await startBackfill(repository);
  return repository;
}

/** Runs none of the sample's commands, so the demo opens whatever the user has done to the app. */
async function resumeSample({ id }: Repository, folder: string, { agent, onStep }: SampleOptions): Promise<Repository> {
  const repository = await db().repository.update({
    where: { id },
    // Node, Coverloop and its home may each have moved since.
    data: {
      location: await realpath(folder),
      agentCommand: agent ? null : REPLAY_AGENT,
      notice: agent ? null : REPLAY_NOTICE,
    },
  });
  onStep(`Carrying on with the earlier demo, in ${repository.location}. To erase it and start again, add --fresh.`);

  // A real agent costs money, so it works only in a start that names it.
  const kind = agent ?? "command";
  const isOtherAgent = (await loadSettings(id)).agent.kind !== kind;
  if (isOtherAgent) {
    await saveSettings(id, { agent: { kind } }, { author: "command line", note: "Chose the agent" });
    onStep(agent ? `The agent is now ${agent}.` : "Without --agent, the agent replays prepared edits again.");
  }
  if (!repository.lastBackfillAt || (agent && isOtherAgent)) await startBackfill(repository);
  return repository;
}

function startBackfill(repository: Repository): Promise<void> {
  return enqueue(db(), repository, "backfill", { repositoryId: repository.id });
}
