import { Git } from "@/lib/workspace/git";

export interface Origin {
  commit?: string;
  branch?: string;
}

/**
 * Each CI's variable for the commit, then those for the branch. A pull request's or tag's name comes first, since
 * some CIs give such a build the name of its target branch.
 */
const CI_VARIABLES = [
  ["GITHUB_SHA", "GITHUB_HEAD_REF", "GITHUB_REF"],
  ["CI_COMMIT_SHA", "CI_COMMIT_REF_NAME"], // GitLab
  ["CIRCLE_SHA1", "CIRCLE_TAG", "CIRCLE_BRANCH"],
  ["BUILDKITE_COMMIT", "BUILDKITE_BRANCH"],
  ["GIT_CLONE_COMMIT_HASH", "BITRISE_GIT_TAG", "BITRISE_GIT_BRANCH"],
  ["CI_COMMIT", "CI_PULL_REQUEST_SOURCE_BRANCH", "CI_TAG", "CI_BRANCH"], // Xcode Cloud
  ["BUILD_SOURCEVERSION", "BUILD_SOURCEBRANCH"], // Azure Pipelines
  ["GIT_COMMIT", "CHANGE_BRANCH", "BRANCH_NAME", "GIT_BRANCH"], // Jenkins
] as const;

/** The commit and branch that are being built: as CI names them, else as git does. */
export async function findOrigin(folder: string, env: Record<string, string | undefined>): Promise<Origin> {
  const [commitVariable, ...branchVariables] = CI_VARIABLES.find(([name]) => env[name]) ?? [];
  const git = new Git(folder);
  // A machine that only uploads need not have git.
  const ask = async (...args: string[]): Promise<string | undefined> =>
    (await git.ask(args).catch(() => null)) ?? undefined;
  // Buildkite's can be the word HEAD.
  const commit = commitVariable && env[commitVariable]?.match(/^[0-9a-f]{7,}$/i)?.[0];
  return {
    commit: commit ?? (await ask("rev-parse", "--verify", "--quiet", "HEAD")),
    branch: branchVariables.map((name) => env[name]).find(Boolean) ?? (await ask("symbolic-ref", "--quiet", "HEAD")),
  };
}

/** In the same order. GitLab's and Azure's also tell the jobs of a matrix apart. */
const JOB_VARIABLES = [
  "GITHUB_JOB",
  "CI_JOB_NAME",
  "CIRCLE_JOB",
  "BUILDKITE_LABEL",
  "BITRISE_TRIGGERED_WORKFLOW_ID",
  "CI_WORKFLOW",
  "SYSTEM_JOBDISPLAYNAME",
  "STAGE_NAME",
];

/** GitHub gives all jobs of a matrix one name, but these hold the versions in which such jobs most often differ. */
const VERSION_VARIABLES = [
  ["image", "ImageOS"],
  ["python", "pythonLocation"],
  ["python", "UV_PYTHON"],
  ["java", "JAVA_HOME"],
  ["xcode", "DEVELOPER_DIR"],
  ["xcode", "MD_APPLE_SDK_ROOT"],
] as const;

/** As much as can be told of how this job differs from others that run the same tests. */
export function findVariant(env: Record<string, string | undefined>): string {
  const versions = VERSION_VARIABLES.flatMap(([tool, name]) => {
    const version = env[name]?.match(/\d+(\.\d+)?/)?.[0];
    return version ? [tool + version] : [];
  });
  const node = `node${process.versions.node.split(".", 1)}`;
  // GitLab numbers its shards, as in "test 2/4", and a test may fail in one and later pass in another.
  const job = JOB_VARIABLES.map((name) => env[name])
    .find(Boolean)
    ?.replace(/ \d+\/\d+$/, "");
  return labelOf([process.platform, process.arch, node, ...versions, env.TZ, env.GITHUB_WORKFLOW, job]);
}

/** In the same order: each CI's variables for a run and its attempt. GitLab counts no attempts, but gives a retry a new id. */
const RUN_VARIABLES = [
  ["GITHUB_RUN_ID", "GITHUB_RUN_ATTEMPT"],
  ["CI_JOB_ID"],
  ["CIRCLE_WORKFLOW_ID"],
  ["BUILDKITE_BUILD_ID", "BUILDKITE_RETRY_COUNT"],
  ["BITRISE_BUILD_SLUG"],
  ["CI_BUILD_ID"],
  ["BUILD_BUILDID", "SYSTEM_STAGEATTEMPT", "SYSTEM_JOBATTEMPT"],
  ["BUILD_TAG"],
] as const;

/** What the jobs of one matrix have in common, and a rerun of them has not. */
export function findRun(env: Record<string, string | undefined>): string | undefined {
  const names: readonly string[] | undefined = RUN_VARIABLES.find(([name]) => env[name]);
  return names && labelOf(names.map((name) => env[name]));
}

function labelOf(parts: (string | undefined)[]): string {
  return parts
    .filter(Boolean)
    .join(" ")
    .replace(/\p{Cc}/gu, " ")
    .slice(0, 200);
}

/** CI's variable may name another commit than the one that the job checked out, as GitHub's does for a pull request. */
export async function checkedOutCommit(folder: string): Promise<string | undefined> {
  return (await new Git(folder).commitOf("HEAD").catch(() => null)) ?? undefined;
}
