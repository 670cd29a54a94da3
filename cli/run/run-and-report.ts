import { type OpenRepository, openRepository } from "@/lib/forge/open-repository";
import { recordEndings } from "@/lib/lifecycle/pulls/record-endings";
import { db, type Repository } from "@/lib/platform/database";
import { CoverloopError } from "@/lib/platform/errors";
import { withDatabase } from "@/lib/platform/open-database";
import { paragraphs } from "@/lib/platform/text";
import { connectRepository, idForLocation } from "@/lib/records/repositories";
import { withLocked } from "@/lib/settings/fields";
import { loadSavedSettings } from "@/lib/settings/settings-store";
import { retryWhileAway } from "../await-database";
import { type BatchRun, outcomeOf, runBatch } from "../batch";
import { withBatchLock } from "../batch-lock";
import { describeUncommitted } from "../branch/branch";
import { interruption, limitTidyingUp } from "../interruption";
import { connectFolder, inspectFolder, type LocalFolder, type LocalOptions } from "../local-repository";
import { printProgress, printResult } from "../output";
import { reachGitHub, takeToken } from "../serverless/access";
import { chooseWithGitHub, openBatch } from "../serverless/open-batch";
import { type Choice, chooseRuns, type Elsewhere } from "./choose";
import { describeDryRun, dryRun } from "./dry-run";
import { askedRuns, type BatchRequest, type RequestOptions, readRequest } from "./request";

export type RunOptions = LocalOptions & RequestOptions & { dryRun?: boolean; open?: boolean; json?: boolean };

export async function runAndReport(dir: string, options: RunOptions): Promise<void> {
  const isDryRun = options.dryRun ?? false;
  const token = options.open ? takeToken() : undefined;
  const folder = await inspectFolder(dir, isDryRun ? { config: options.config, agentLater: true } : options);
  const request = await readRequest(dir, folder, options);
  const { campaign, uncommitted } = request;
  const github = token ? await reachGitHub(folder.location, token) : undefined;
  const signal = limitTidyingUp(interruption());

  const work = async (): Promise<void> => {
    const saved = await loadSavedSettings(await idForLocation(folder.location));
    const settings = withLocked(saved, folder.config.settings);
    if (github && settings.github.dryRun && !isDryRun)
      throw new CoverloopError(
        "bad-input",
        "--open writes to GitHub, which the setting github.dryRun forbids.",
        "Turn that setting off, leave out --open, or add --dry-run to see what would be done.",
      );
    const asked = await askedRuns(request, folder.config, settings);
    const leftOut = describeUncommitted(uncommitted);
    if (leftOut) printProgress(leftOut);
    const connect = (): Promise<Repository> =>
      connectFolder(folder, { signal, onStep: printProgress, campaign, needsCoverage: true });
    const repository = await retryWhileAway(signal, connect, printProgress);
    await recordEndings(repository);
    const choose = (opened: OpenRepository, elsewhere?: Elsewhere): Promise<Choice> =>
      chooseRuns(opened, { ...request, asked }, signal, elsewhere);

    if (isDryRun) {
      const opened = await openRepository(repository.id);
      // A real batch would lift the halt first.
      opened.repository.haltReason = null;
      const choice = await (github ? chooseWithGitHub(github, opened, request, choose) : choose(opened));
      const result = await dryRun(opened, choice, options.agentCommand ? "command" : (options.agent ?? null));
      return printResult(options, { ...result, uncommitted }, () => describeDryRun(result));
    }
    const runs = github
      ? await openBatch(github, repository, request, choose, signal)
      : await Promise.all((await runBatch(repository, choose, signal)).map(outcomeOf));
    printResult(options, { runs, ...(leftOut && { uncommitted }) }, () => summarise(runs, request));
    if (runs.length > 0 && runs.every(({ outcome }) => outcome === "failed")) process.exitCode = 1;
  };
  await withDatabase(() => withBatchLock(folder.location, signal, isDryRun ? () => keepingConfig(folder, work) : work));
}

/** Trying another --config must not change the one that the repository's workers use. */
async function keepingConfig({ location, configFile: tried }: LocalFolder, work: () => Promise<void>): Promise<void> {
  const before = await db().repository.findFirst({ where: { location } });
  try {
    await work();
  } finally {
    if (before && before.configFile !== tried) {
      const { name, forge, defaultBranch, runner, configFile, notice } = before;
      await connectRepository({ name, forge, location, defaultBranch, runner, configFile, notice });
      await openRepository(before.id).catch(() => {});
    }
  }
}

function summarise(runs: BatchRun[], { branch: own }: BatchRequest): string {
  const lines = runs.map(({ outcome, path, branch, url, reason, needsPerson, suspectedBugs = [] }) => {
    const detail = needsPerson
      ? `This needs a person. ${reason}\nThen run this command again.`
      : (url ?? branch ?? reason?.split("\n")[0]);
    const details = new Set([detail, ...suspectedBugs.map((summary) => `Suspected bug: ${summary.split("\n")[0]}`)]);
    return `${outcome.padEnd(9)}${path}\n${[...details].join("\n").replace(/^/gm, " ".repeat(9))}`;
  });
  const branches = runs.flatMap(({ branch, url }) => (url ? [] : (branch ?? [])));
  const merge = own ? `, or take them into ${own.name} with \`git merge ${branches.join(" ")}\`` : "";
  return (
    paragraphs(lines.join("\n"), branches.length > 0 && `Review them with \`coverloop start\`${merge}.`) ||
    "Nothing was started."
  );
}
