import { filesToLint } from "@/lib/languages/files-to-lint";
import { isTestFile, nearest, testCodeMatcher } from "@/lib/languages/test-files";
import { db, type Repository } from "@/lib/platform/database";
import { isLasting } from "@/lib/platform/errors";
import { secretMasker } from "@/lib/platform/mask";
import { abridge, storable } from "@/lib/platform/text";
import { enqueue } from "@/lib/queue/jobs";
import { loadOurCases } from "@/lib/test-results/our-cases";
import { type OwnRun, receiveOwnRun } from "@/lib/test-results/own-runs";
import { isProjectFile } from "@/lib/toolchains/project-files";
import { type RunResult, TestRunner } from "@/lib/toolchains/test-runner";
import { changedFiles, mergedCommit } from "@/lib/workspace/changes";
import type { CommandResult, Commands } from "@/lib/workspace/commands";
import type { Mirror } from "@/lib/workspace/mirror";
import { withWorkspace } from "@/lib/workspace/workspace";
import type { CommandsIn } from "../forge";
import { failedCasesByAge } from "./failed-cases";

const MAX_NEIGHBOURS = 200;
const NEEDS_MORE_THAN_A_UNIT_TEST =
  /(^|\/)(e2e|integration|cypress|playwright|androidTest|fixtures|examples?|[^/]*UITests)\/|\.e2e[.-]/;

interface CheckResult {
  name: string;
  state: "passed" | "failed";
  redOnBase?: string;
  onlyOldCasesFailed?: boolean;
  log: string;
}

/** Takes what a run says about tests that merged earlier. */
type OnTests = (run: Pick<OwnRun, "tests" | "again">) => Promise<void>;

/** Runs a local repository's CI: lint, build and test, on the head merged with its base. */
export async function runLocalChecks(
  repository: Repository,
  mirror: Mirror,
  number: number,
  commandsIn: CommandsIn,
): Promise<void> {
  const repositoryId = repository.id;
  const where = { repositoryId_number: { repositoryId, number } };
  const { head, state, branch, baseBranch, ciProblem } = await db().localPullRequest.findUniqueOrThrow({ where });
  const {
    id: pullRequestId,
    paths: [source = ""],
  } = await db().pullRequest.findUniqueOrThrow({ where });
  if (state !== "open" || (await db().localCheck.count({ where: { repositoryId, number, head } }))) return;

  const base = await mirror.requireTip(baseBranch);
  const merged = (await mergedCommit(mirror.git, base, head)) ?? head;
  const ours = await loadOurCases(repositoryId);
  const onTests: OnTests = async (run) => {
    if (ours.length > 0) await receiveOwnRun(repository, ours, { ...run, commit: merged, branch });
  };
  let problem: string | null = null;
  const results = await withWorkspace(mirror, (workspace) =>
    // These commands run even at the level ci-only, because for a local repository they are the CI.
    checkEachFolder(commandsIn(workspace, { source, runsNothing: false }), base, merged, source, onTests),
  ).catch((error) => {
    if (!isLasting(error)) throw error;
    problem = storable(secretMasker(process.env)(error.message));
    return [];
  });
  await db().$transaction(async (tx) => {
    await tx.localPullRequest.update({ where, data: { ciProblem: problem } });
    await tx.localCheck.createMany({
      data: results.map((result) => ({ repositoryId, number, head, ...result })),
      skipDuplicates: true,
    });
    // A reconcile starts the checks again, so a problem that is already known is left to the next sweep.
    if (!problem || !ciProblem) await enqueue(tx, repository, "reconcile", { pullRequestId });
  });
}

/** Checks the source's module, and each other module with a folder of its own that the change touches. */
async function checkEachFolder(
  own: Commands,
  base: string,
  head: string,
  source: string,
  onTests: OnTests,
): Promise<CheckResult[]> {
  const changed = (await changedFiles(own.workspace.git, base, head)).map(({ path }) => path);
  const others = own
    .forEachFolder(changed)
    .filter((commands) => !commands.reaches(source) && changed.some((file) => commands.reaches(file)));
  const results = await check(own, base, head, source, onTests);
  for (const commands of others) {
    const more = await check(commands, base, head, changed.find((file) => commands.reaches(file)) ?? source, onTests);
    results.push(
      ...more.map((result) => ({ ...result, name: `${result.name} (${commands.recipe.folder || "root"})` })),
    );
  }
  return results;
}

async function check(
  commands: Commands,
  base: string,
  head: string,
  source: string,
  onTests: OnTests,
): Promise<CheckResult[]> {
  const { git } = commands.workspace;
  const changes = (await changedFiles(git, base, head)).filter(({ path }) => commands.reaches(path));
  const changed = changes.filter(({ status }) => status !== "deleted").map(({ path }) => path);
  const ownTests = changed.filter(isTestFile);
  const isTestCode = testCodeMatcher(commands.config.testPaths);
  const changesApp = changes.some(({ path }) => !isTestCode(path) && !isProjectFile(path));
  const onBase = new Set(await git.trackedFiles(base));
  const unitTests = (await git.trackedFiles(head)).filter(
    (file) => isTestFile(file) && !NEEDS_MORE_THAN_A_UNIT_TEST.test(file) && commands.reaches(file),
  );
  // A changed double can break tests that verification did not run.
  const allTests = [...new Set([...ownTests, ...nearest(source, unitTests).slice(0, MAX_NEIGHBOURS)])];

  const runner = new TestRunner(commands);
  const run = (name: "lint" | "build" | "test", files: string[]): Promise<RunResult | null> =>
    name === "test" ? runner.run(files) : commands.run(name, files);
  const results: CheckResult[] = [];
  for (const [name, tests] of [
    ["lint", filesToLint(changed, commands.config.testPaths)],
    ["build", ownTests],
    // A change to the app itself can break any test. An empty list of files runs them all.
    ["test", changesApp ? [] : allTests],
  ] as const) {
    await commands.prepare(head);
    const result = await run(name, tests);
    if (!result) continue;
    if (result.tests) await onTests({ tests: result.tests, again: async () => (await run(name, tests))?.tests });
    const oldTests = tests.filter((test) => onBase.has(test));
    const comparable =
      oldTests.length > 0 ||
      tests.length === 0 ||
      (name === "build" && commands.line(name, tests) === commands.line(name));
    const outcome: CheckResult = { name, state: result.passed ? "passed" : "failed", log: logOf(result) };
    results.push(outcome);
    if (result.passed || !comparable) continue;

    await commands.prepare(base);
    if (name === "test") await commands.run("build", oldTests);
    const before = await run(name, oldTests);
    const failed = result.tests && failedCasesByAge(result.tests, before?.tests, ownTests);
    if (!before?.passed && !failed?.added.length) outcome.redOnBase = base;
    if (failed)
      outcome.onlyOldCasesFailed = failed.old.length > 0 && failed.added.length === 0 && !result.tests?.errors.length;
  }
  return results;
}

function logOf({ command, output }: CommandResult): string {
  return storable(`$ ${abridge(command, 1000)}\n${abridge(output, 100_000)}`);
}
