import { commandsIn, type OpenRepository, openRepository } from "@/lib/forge/open-repository";
import { printWithSupport } from "@/lib/languages/case-dependencies";
import { existingTestsFinder } from "@/lib/languages/existing-tests";
import { findCases } from "@/lib/languages/find-cases";
import type { PrintedCase } from "@/lib/languages/printed-cases";
import { fullName } from "@/lib/languages/test-source";
import { db, type MergedCase } from "@/lib/platform/database";
import { CoverloopError } from "@/lib/platform/errors";
import { secretMasker } from "@/lib/platform/mask";
import { abridge, codeBlock, codeSpan, paragraphs, plural, storable, storableJson } from "@/lib/platform/text";
import { enqueue } from "@/lib/queue/jobs";
import { type FlakeChange, type FlakeWithCase, moveFlake, WITH_CASE } from "@/lib/records/after-merge/flake-work";
import { type NewWriteRun, queueWriteRun } from "@/lib/records/runs/runs";
import { FIX_FLAKE_CAMPAIGN, REMOVE_FLAKE_CAMPAIGN } from "@/lib/settings/campaign-names";
import { loadSettings } from "@/lib/settings/settings-store";
import { type FoundCase, findCase, printOf } from "@/lib/verification/flakes/flaky-case";
import { FAILURES_IN_A_ROW, type Finding, reproduce } from "@/lib/verification/flakes/reproduce";
import { wholeFiles } from "@/lib/verification/target";
import { withWorkspace } from "@/lib/workspace/workspace";
import { PERSONS_CASE } from "./fix-flakes";
import { obstacleFor } from "./flake-obstacles";
import { BY_HAND, stopped } from "./flake-steps";
import { hasOtherSource, mended } from "./results/mended-flakes";

const NOTHING_RUNS = "At the proof level ci-only nothing is run, so the case can be neither reproduced nor fixed.";
const MAY_BE_A_PLATFORM =
  "If CI runs it in several jobs, check first whether it always fails in one of them, as on one platform. It may then have found a bug, and should stay.";

/** What a worker has found: where the flake goes next, and the run that takes it there. */
type Next = FlakeChange & { run?: Omit<NewWriteRun, "baseBranch"> };

/** Runs the flaky case on the default branch until it fails, and then starts the run that fixes or removes it. */
export async function reproduceFlake(flakeId: number, shutdown: AbortSignal): Promise<void> {
  const flake = await db().flake.findFirst({ where: { id: flakeId, stage: "reproducing" }, include: WITH_CASE });
  if (!flake) return;
  const { repositoryId } = flake;
  const obstacle = async (paths: string[]): Promise<FlakeChange | undefined> => {
    const repository = await db().repository.findUniqueOrThrow({ where: { id: repositoryId } });
    return obstacleFor({ repository, settings: await loadSettings(repositoryId) }, flake, paths);
  };
  try {
    const next: Next = (await obstacle([])) ?? (await examine(await openRepository(repositoryId), flake, shutdown));
    await record(flake, (next.run && (await obstacle(next.run.paths))) || next);
  } catch (error) {
    if (!(error instanceof CoverloopError) || shutdown.aborted) throw error;
    const reason = `The case could not be run. Each sweep tries again.\n${codeBlock(masked(error.message))}`;
    await moveFlake(db(), flake, { stage: "waiting", reason, needsPerson: true });
  }
}

async function record(flake: FlakeWithCase, { run, ...change }: Next): Promise<void> {
  const { repositoryId } = flake;
  await db().$transaction(async (tx) => {
    const repository = await tx.repository.findUniqueOrThrow({ where: { id: repositoryId } });
    const moved = await moveFlake(tx, flake, change);
    if (moved && run) {
      const onDefault = { ...run, baseBranch: repository.defaultBranch };
      const queued = moved.endedAt ? null : await queueWriteRun(tx, repository, onDefault, -1);
      await moveFlake(tx, moved, queued ? { ...change, runId: queued.id } : { stage: "waiting", reason: null });
    }
    // Other flakes may have waited for this one. If it waits itself, a sweep comes back to it.
    if (change.stage !== "waiting") await enqueue(tx, repository, "fix-flakes", { repositoryId });
  });
}

async function examine(opened: OpenRepository, flake: FlakeWithCase, signal: AbortSignal): Promise<Next> {
  const { repository, mirror, tip, settings, config } = opened;
  const { git } = mirror;
  const ours = await ourCasesNear(opened, flake.case);
  const { found, isAsDelivered } = ours.find(({ id }) => id === flake.caseId) ?? {};
  if (!found)
    return stopped(`The case cannot be found on ${codeSpan(repository.defaultBranch)} by its name. ${BY_HAND}`);
  if (!isAsDelivered && !flake.askedBy) return stopped(PERSONS_CASE);
  const [{ path }, name] = [found.source, fullName(found.testCase)];

  const earlierFix = flake.askedBy ? undefined : await earlierFixOf(flake);
  const then = earlierFix && (await findCase(git, flake.commit, path, name));
  if (then && printWithSupport(then.source, then.testCase) !== printWithSupport(found.source, found.testCase))
    return { stage: "fixed", reason: `It flaked on a commit without the fix of #${earlierFix}.`, endedAt: new Date() };

  const sources = sourcesOf(path, flake.case.afterMerge.pullRequest.paths, await git.trackedFiles(tip));
  const paths = [...sources, path];
  const finding: Finding | undefined =
    settings.verification.level === "ci-only"
      ? undefined
      : await withWorkspace(mirror, (workspace) => {
          const commands = commandsIn(workspace, opened, { signal, source: paths[0] });
          return reproduce({ commands, settings, base: tip, head: tip, sources, onStep() {} }, found);
        });
  if (finding?.kind === "not-run") return stopped(`The repository's test command does not run this case. ${BY_HAND}`);
  if (finding?.kind === "always-fails")
    return stopped(
      `The case failed all ${FAILURES_IN_A_ROW} runs on ${shortCommit(tip)}, so it may have caught a regression. ` +
        "Coverloop leaves it as it is. Check the code, and ask for a fix if the case still flakes after that.\n" +
        codeBlock(masked(finding.message)),
    );

  if (finding?.kind === "not-reproduced" && (await hasOtherSource({ git, tip, config }, flake, tip)))
    return mended(
      `The source under test has changed since, and the case passed ${plural(finding.runs, "run")} on ${shortCommit(tip)}.`,
    );

  const reproduction = finding?.kind === "reproduced" ? finding.reproduction : undefined;
  const seenHere = reproduction && `On ${shortCommit(tip)} it fails ${reproduction.description}.`;
  const whyRemove =
    flake.whyRemove ??
    (earlierFix ? `It flaked again after #${earlierFix} had fixed it.` : undefined) ??
    whyNoFix(finding);
  const history = paragraphs(
    `The case both passed and failed on ${shortCommit(flake.commit)}.`,
    flake.message.trim() && codeBlock(abridge(masked(flake.message), 2000)),
    seenHere,
    whyRemove,
    !reproduction && MAY_BE_A_PLATFORM,
  );
  const flaky = {
    ...{ name, history, print: printOf(found.testCase) },
    ours: ours.flatMap((other) => (other.found && other.isAsDelivered ? printOf(other.found.testCase) : [])),
    reproduction: reproduction && { ...reproduction, message: masked(reproduction.message) },
  };
  return {
    stage: whyRemove ? "removing" : "fixing",
    reason: whyRemove ?? seenHere ?? null,
    run: {
      campaign: whyRemove ? REMOVE_FLAKE_CAMPAIGN : FIX_FLAKE_CAMPAIGN,
      paths,
      target: storableJson([...wholeFiles(sources), { path, flaky }]),
      brief: storable(`${whyRemove ? "Remove" : "Fix"} the flaky test ${codeSpan(name)}.\n\n${history}`),
    },
  };
}

function whyNoFix(finding: Finding | undefined): string | undefined {
  if (!finding) return NOTHING_RUNS;
  if (finding.kind !== "not-reproduced") return undefined;
  return `It passed ${plural(finding.runs, "run")} in varied surroundings. Since it could not be made to fail, no fix could be shown to work.`;
}

interface OurCase {
  id: number;
  found?: FoundCase;
  /** No person has edited it. The stored state does not show that yet if the commit is new. */
  isAsDelivered: boolean;
}

/** Our cases of the same file or the same pull request, as the default branch has them. */
async function ourCasesNear({ mirror: { git }, tip }: OpenRepository, own: MergedCase): Promise<OurCase[]> {
  const { repositoryId, path, pullRequestId } = own;
  const rows = await db().mergedCase.findMany({
    where: { repositoryId, state: { not: "removed" }, OR: [{ path }, { pullRequestId }] },
  });
  const isAsDelivered = ({ state, deliveredFingerprint }: MergedCase, { fingerprint }: PrintedCase): boolean =>
    state === "kept" && (!deliveredFingerprint || deliveredFingerprint === fingerprint);
  const cases: OurCase[] = [];
  for (const [row, now] of await findCases(git, tip, rows))
    cases.push({
      id: row.id,
      found: await findCase(git, tip, now.path, fullName(now)),
      isAsDelivered: isAsDelivered(row, now),
    });
  return cases;
}

/** The number of the pull request that fixed an earlier flake of the same case. */
async function earlierFixOf({ caseId }: FlakeWithCase): Promise<number | undefined> {
  const earlier = await db().flake.findFirst({
    where: { caseId, stage: "fixed", runId: { not: null } },
    select: { run: { select: { pullRequest: { select: { number: true } } } } },
    orderBy: { id: "desc" },
  });
  return earlier?.run?.pullRequest?.number;
}

/** The files that the test file is for: among those of its pull request or, if they have moved, by its name. */
function sourcesOf(testFile: string, written: string[], tracked: string[]): string[] {
  const testsOf = existingTestsFinder(tracked);
  const isNamesake = (file: string): boolean => testsOf(file).includes(testFile);
  const kept = written.filter((file) => file !== testFile && tracked.includes(file));
  if (kept.length === 0) return tracked.filter((file) => file !== testFile && isNamesake(file));
  return kept.some(isNamesake) ? kept.filter(isNamesake) : kept;
}

function shortCommit(commit: string): string {
  return codeSpan(commit.slice(0, 7));
}

function masked(text: string): string {
  return secretMasker(process.env)(text);
}
