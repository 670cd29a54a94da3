import { coverageSource } from "@/lib/coverage/intake/source";
import { commandsIn, type OpenRepository } from "@/lib/forge/open-repository";
import { groupBy } from "@/lib/languages/code/code";
import { findCases } from "@/lib/languages/find-cases";
import { placeOf } from "@/lib/languages/printed-cases";
import { db } from "@/lib/platform/database";
import { isLasting } from "@/lib/platform/errors";
import { secretMasker } from "@/lib/platform/mask";
import { enqueue } from "@/lib/queue/jobs";
import { loadOurCases, type OurCase } from "@/lib/test-results/our-cases";
import { ownDelivery, receiveOwnRun } from "@/lib/test-results/own-runs";
import { noteUnused, saveObserved } from "@/lib/test-results/receive";
import type { TestResults } from "@/lib/toolchains/results";
import { TestRunner } from "@/lib/toolchains/test-runner";
import { COMMITTER } from "@/lib/workspace/changes";
import { type Commands, describeEnd } from "@/lib/workspace/commands";
import { recipeFor } from "@/lib/workspace/modules";
import { withWorkspace } from "@/lib/workspace/workspace";

/** A break and its fix may both come between two sweeps, so the commits before the tip are run too. */
const NEWEST_COMMITS = 10;
const NO_REPORT = "Call the runner directly in commands.test, or name its report as testResults in .coverloop.yml.";

/** Whether the repository has no CI to send results, or has asked for its commands to be run on the workers. */
function runsOnWorkers({ repository, settings, forge }: OpenRepository): boolean {
  const hasNoCi = Boolean(forge.runChecks) || coverageSource(repository, settings) === "command";
  return hasNoCi && settings.verification.level !== "ci-only";
}

/** The newest commits of the default branch that no worker has run, oldest first. */
async function untestedCommits({ repository, mirror, tip }: OpenRepository): Promise<string[]> {
  const receipts = await db().receivedResults.findMany({
    where: { repositoryId: repository.id, source: "command", branch: repository.defaultBranch },
    select: { commit: true },
  });
  const tested = receipts.map(({ commit }) => `^${commit}\n`).join("");
  const options = ["--ignore-missing", "--topo-order", "--reverse", `--max-count=${NEWEST_COMMITS}`, "--stdin"];
  const format = ["--no-commit-header", "--format=%H %ae %P"];
  const lines = await mirror.git.run(["rev-list", ...options, ...format], { input: `${tip}\n${tested}` });
  return lines.split("\n").flatMap((line) => {
    const [commit = "", email, ...parents] = line.split(" ");
    // The commits of our own pull requests have been through their checks.
    return commit === tip || (commit && (email !== COMMITTER.email || parents.length > 1)) ? [commit] : [];
  });
}

/** Has our merged tests run on the default branch, if it has moved and there is no CI to do so. */
export async function keepResultsCurrent(opened: OpenRepository): Promise<void> {
  const { repository } = opened;
  const repositoryId = repository.id;
  if (!runsOnWorkers(opened) || !(await db().mergedCase.findFirst({ where: { repositoryId }, select: { id: true } })))
    return;
  if ((await untestedCommits(opened)).length > 0)
    await enqueue(db(), repository, "run-merged-tests", { repositoryId }, { priority: 1 });
}

/** Runs the files that hold our merged tests on each new commit of the default branch. */
export async function runMergedTests(opened: OpenRepository, signal: AbortSignal): Promise<void> {
  const { repository, mirror } = opened;
  const cases = runsOnWorkers(opened) ? await loadOurCases(repository.id) : [];
  if (cases.length === 0) return;
  for (const commit of await untestedCommits(opened)) {
    const delivery = ownDelivery(commit, repository.defaultBranch);
    // A case may have had another name or file on this commit.
    const there = [...(await findCases(mirror.git, commit, cases))].map(([known, found]) => ({
      ...known,
      ...placeOf(found),
    }));
    // The commit may be the one that deleted a failing test.
    if (there.length === 0)
      await saveObserved(repository, { ...delivery, digest: commit }, {}, { observations: [], ambiguous: 0 });

    for (const ofModule of groupBy(there, ({ path }) => JSON.stringify(recipeFor(opened.config, path))).values()) {
      const problem = await withWorkspace(mirror, (workspace) =>
        runModule(opened, commandsIn(workspace, opened, { source: ofModule[0]?.path, signal }), commit, ofModule),
      ).catch((error) => {
        if (!isLasting(error)) throw error;
        return error.message;
      });
      signal.throwIfAborted();
      if (problem) await noteUnused(repository, delivery, "refused", secretMasker(process.env)(problem));
    }
  }
}

/** Returns why there are no results, if there are none. A red run has them too. */
async function runModule(
  { repository }: OpenRepository,
  commands: Commands,
  commit: string,
  cases: OurCase[],
): Promise<string | undefined> {
  const files = [...new Set(cases.map(({ path }) => path))];
  await commands.prepare(commit);
  const build = await commands.run("build", files);
  if (build && !build.passed) return `The build command ${describeEnd(build)}, so the merged tests did not run.`;
  const runner = new TestRunner(commands);
  const result = await runner.run(files, { everyCase: true });
  if (!result) return ".coverloop.yml has no test command for the merged tests.";
  if (!result.tests) return `The test command ${describeEnd(result)}, and wrote no report. ${NO_REPORT}`;

  const again = async (): Promise<TestResults | undefined> => (await runner.run(files, { everyCase: true }))?.tests;
  await receiveOwnRun(repository, cases, { commit, branch: repository.defaultBranch, tests: result.tests, again });
  return undefined;
}
