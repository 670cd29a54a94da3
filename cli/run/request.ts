import { campaignNamed, DEFAULT_CAMPAIGN } from "@/lib/campaigns";
import type { Campaign } from "@/lib/campaigns/campaign";
import { isTestFile, testCodeSigns } from "@/lib/languages/test-files";
import { CoverloopError } from "@/lib/platform/errors";
import { abridge, codeBlock, codeSpan, storable } from "@/lib/platform/text";
import type { NewWriteRun } from "@/lib/records/runs/runs";
import type { RepositoryConfig } from "@/lib/settings/repository-config";
import type { Settings } from "@/lib/settings/settings";
import type { TargetFile } from "@/lib/verification/target";
import { binaryPatch } from "@/lib/workspace/changes";
import { Git } from "@/lib/workspace/git";
import { moduleOf } from "@/lib/workspace/modules";
import { type Branch, currentBranch, NothingChanged, readBranch, uncommittedFiles } from "../branch/branch";
import { changedCode, listFunctions } from "../branch/changed-code";
import { findNamedFile, type NamedFile, refuseFile, requireSource } from "../branch/named-file";
import type { LocalFolder } from "../local-repository";

export interface RequestOptions {
  top?: number;
  file?: string[];
  changed?: boolean;
  campaign?: string;
}

/** What a person has asked of a batch. With no files and no branch, the selector chooses. */
export interface BatchRequest {
  campaign: Campaign;
  top?: number;
  /** The branch that the work starts from, and is to be merged into. */
  baseBranch: string;
  files: string[];
  /** Set for --changed. */
  branch?: Branch;
  uncommitted: string[];
}

const MAX_DIFF_LENGTH = 60_000;
const NOTHING_TO_TEST = "Commit your code on a branch of its own first, or name a file with --file.";

/** Finds whatever is wrong with the request before anything starts. */
export async function readRequest(dir: string, folder: LocalFolder, options: RequestOptions): Promise<BatchRequest> {
  const git = new Git(folder.location);
  const campaign = campaignNamed(options.campaign ?? DEFAULT_CAMPAIGN, folder.config);
  if (campaign.startedBy)
    throw new CoverloopError("bad-input", `This command cannot run the campaign ${campaign.name}.`, campaign.startedBy);
  const branch = options.changed ? await ownBranch(git, campaign) : undefined;
  const baseBranch = branch?.name ?? folder.defaultBranch;
  const howToAdd = branch
    ? "Commit it first."
    : `Commit it to ${baseBranch}, or commit it on your branch and add --changed.`;

  const files = new Set<string>();
  for (const typed of options.file ?? []) {
    const named = { flag: "--file", typed, folder: dir };
    const file = await findNamedFile(git, { commit: `refs/heads/${baseBranch}`, name: baseBranch, howToAdd }, named);
    // Another campaign may well work on tests, or on files that hold no code.
    if (campaign.finder.kind === "coverage") requireTestable(file, named, folder.config);
    files.add(file);
  }
  if (branch && branch.base === branch.head && files.size === 0) throw new NothingChanged(branch, NOTHING_TO_TEST);
  const uncommitted = branch?.uncommitted ?? (await uncommittedFiles(git));
  return { campaign, top: options.top, baseBranch, files: [...files], branch, uncommitted };
}

async function ownBranch(git: Git, campaign: Campaign): Promise<Branch> {
  if (campaign.name !== DEFAULT_CAMPAIGN)
    throw new CoverloopError(
      "bad-input",
      `--changed writes unit tests, and cannot be used with the campaign ${campaign.name}.`,
      "Name that campaign's files with --file.",
    );
  if (await currentBranch(git)) return readBranch(git);
  throw new CoverloopError(
    "bad-input",
    "--changed needs a branch to put the tests on top of, and none is checked out.",
    "Run `git switch --create NAME` first.",
  );
}

function requireTestable(file: string, named: NamedFile, config: RepositoryConfig): void {
  requireSource(file, named, (path) => isTestFile(path) || testCodeSigns(config.testPaths)(path) === "certain");
  if (config.modules.length > 0 && !moduleOf(config, file))
    throw refuseFile(
      named,
      "is in no module, so nothing can run its tests",
      "Add its folder to modules in .coverloop.yml.",
    );
}

/** One run for each file that was asked for. Undefined if the selector is to choose. */
export async function askedRuns(
  { campaign, baseBranch, files, branch }: BatchRequest,
  config: RepositoryConfig,
  settings: Settings,
): Promise<NewWriteRun[] | undefined> {
  const runFor = (path: string): NewWriteRun => ({
    campaign: campaign.name,
    paths: [path],
    baseBranch,
    brief: "A person asked for it by name.",
  });
  if (!branch) return files.length > 0 ? files.map(runFor) : undefined;

  const changed = await changedCode(branch, config, settings);
  const target: TargetFile[] =
    files.length > 0 ? files.map((path) => changed.find((file) => file.path === path) ?? { path }) : changed;
  if (target.length === 0) throw new NothingChanged(branch, NOTHING_TO_TEST);
  const runs: NewWriteRun[] = [];
  for (const file of target) {
    const diff = file.functions && (await binaryPatch(branch.git, branch.base, branch.head, [file.path])).toString();
    runs.push({
      ...runFor(file.path),
      ...(diff && {
        target: [file],
        brief: `The branch ${codeSpan(baseBranch)} changes ${codeSpan(listFunctions(file.functions ?? []))}.`,
        parentChange: storable(`Its diff:\n${codeBlock(abridge(diff, MAX_DIFF_LENGTH), "diff")}`),
      }),
    });
  }
  return runs;
}
