import { forgeOf } from "@/lib/forge";
import { type OpenRepository, openRepository } from "@/lib/forge/open-repository";
import { testCodeMatcher } from "@/lib/languages/test-files";
import { db, type Prisma, type Repository } from "@/lib/platform/database";
import { DAY_MS } from "@/lib/platform/time";
import { enqueue } from "@/lib/queue/jobs";
import { type CommitEffects, recordEffects } from "@/lib/records/after-merge/case-changes";
import { recordAddedCases, recordCaughtUp, recordFollowedTo } from "@/lib/records/after-merge/following";
import { addedCases } from "./added-cases";
import { effectsOfStep } from "./effects";
import { isOnLineOf, leap, type Step, stepsBetween } from "./history";
import { lookForAll, lookForAwaited } from "./look-up";
import { keepResultsCurrent } from "./results/run-merged-tests";
import type { Walk } from "./trace";

/** A commit may be dated well before the day on which it reached the default branch. */
const DATES_MAY_BE_OFF_MS = 30 * DAY_MS;

interface Following extends OpenRepository {
  shutdown: AbortSignal;
}

/**
 * Follows a repository's merged tests through the new commits of its default branch. It stores its place together with
 * each commit's effects, so a job that is cut off goes on from there.
 */
export async function followMerged(repositoryId: string, shutdown: AbortSignal): Promise<void> {
  const repository = await db().repository.findUnique({ where: { id: repositoryId } });
  if (!repository) return;
  // They are listed before the fetch, so that it brings their merges.
  const newlyMerged = await db().pullRequest.findMany({
    where: { repositoryId, afterMerge: { isNew: true } },
    select: { id: true, head: true },
    orderBy: [{ endedAt: "asc" }, { number: "asc" }],
  });
  const heads = newlyMerged.map(({ head }) => head);
  const opened = await openRepository(repositoryId, { tip: await newerTipInMirror(repository, heads) });
  const following = { ...opened, shutdown };

  const ids = newlyMerged.map(({ id }) => id);
  if (repository.followedTo) await continueFrom(following, repository.followedTo, ids);
  else await begin(following, ids);
  await recordFollowedTo(db(), repositoryId, opened.tip);
  await keepResultsCurrent(opened);

  const awaited = await lookForAwaited(opened);
  // A case may be missing only because the mirror is behind. The next job finds nothing newer in it, and so fetches.
  if (!opened.fetchedAt && awaited.some(({ cases }) => cases.some(({ change }) => change)))
    await enqueue(db(), repository, "follow-merged", { repositoryId });
  else for (const effects of awaited) await save(following, effects);
}

/** The sweep or the merge that asked for this job has often just fetched, and then it need not. */
async function newerTipInMirror(repository: Repository, heads: string[]): Promise<string | undefined> {
  const { mirror } = forgeOf(repository);
  const { followedTo, defaultBranch } = repository;
  const tip = await mirror.tipOf(defaultBranch);
  if (!tip || tip === followedTo || (followedTo && !(await mirror.git.isAncestor(followedTo, tip)))) return undefined;
  return (await mirror.git.commitsOf(heads)).includes(null) ? undefined : tip;
}

/** After an upgrade, this takes in every pull request that was ever merged, with one pass over the history. */
async function begin(following: Following, newIds: string[]): Promise<void> {
  const unseen = { afterMerge: { OR: [{ isNew: true }, { cases: { some: { isAwaited: true } } }] } };
  const start = await commitBefore(following, unseen);
  for (const id of newIds) {
    await readCases(following, id);
    await recordCaughtUp([id]);
  }
  await followSteps(following, stepsBetween(following.mirror.git, start, following.tip));
}

async function continueFrom(following: Following, followedTo: string, newIds: string[]): Promise<void> {
  const { mirror, tip } = following;
  const { git } = mirror;
  const isKnown = (await git.commitOf(followedTo)) !== null;
  for (const id of newIds) await readCases(following, id);
  if (newIds.length > 0) {
    // A merge can be recorded long after its commit was passed.
    const start = await commitBefore(following, { id: { in: newIds } });
    await followSteps(following, stepsBetween(git, start, isKnown ? followedTo : tip), newIds);
    await recordCaughtUp(newIds);
  }
  if (!isKnown) for await (const effects of lookForAll(following)) await save(following, effects);
  else if (await isOnLineOf(git, followedTo, tip)) await followSteps(following, stepsBetween(git, followedTo, tip));
  else await followSteps(following, [await leap(git, followedTo, tip)]);
}

async function readCases({ mirror, shutdown }: Following, id: string): Promise<void> {
  shutdown.throwIfAborted();
  const pullRequest = await db().pullRequest.findUniqueOrThrow({ where: { id } });
  await recordAddedCases(pullRequest, await addedCases(mirror, pullRequest));
}

/** A commit from before any of these pull requests was merged. Null stands for the beginning of the history. */
async function commitBefore(
  { repository, mirror: { git }, tip }: Following,
  where: Prisma.PullRequestWhereInput,
): Promise<string | null> {
  const oldest = await db().pullRequest.findFirst({
    where: { ...where, repositoryId: repository.id },
    select: { forkPoints: true, ourHeads: true, openedAt: true },
    orderBy: { openedAt: "asc" },
  });
  if (!oldest) return tip;
  const forks = await git.commitsOf([`${oldest.ourHeads[0]}^`, ...oldest.forkPoints.slice(0, 1)]);
  const before = `--before=${new Date(oldest.openedAt.getTime() - DATES_MAY_BE_OFF_MS).toISOString()}`;
  return forks.find(Boolean) ?? ((await git.run(["rev-list", "-1", "--first-parent", before, tip, "--"])) || null);
}

/** With `only`, those pull requests catch up with the others, and the repository's place stays. */
async function followSteps(following: Following, steps: AsyncIterable<Step> | Step[], only?: string[]): Promise<void> {
  const { repository, forge, mirror, config, shutdown } = following;
  const scope = { repositoryId: repository.id, pullRequestId: only && { in: only } };
  const walk: Walk = { git: mirror.git, forge, scope, isTestCode: testCodeMatcher(config.testPaths) };
  for await (const step of steps) {
    shutdown.throwIfAborted();
    await save(following, await effectsOfStep(walk, step), { movesOn: !only });
  }
}

async function save(
  { repository, settings }: Following,
  effects: CommitEffects,
  { movesOn = false } = {},
): Promise<void> {
  if (effects.cases.length + effects.reverts.size === 0) return;
  await db().$transaction(async (tx) => {
    await recordEffects(tx, effects, settings.lifecycle.cooldownDays);
    if (movesOn) await recordFollowedTo(tx, repository.id, effects.commit);
  });
}
