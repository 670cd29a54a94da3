// Looks for merged cases in a branch as it stands, where no step of the default branch tells of them.
import type { OpenRepository } from "@/lib/forge/open-repository";
import { groupBy } from "@/lib/languages/code/code";
import { findCases, printFilesAt } from "@/lib/languages/find-cases";
import { db, type MergedCase } from "@/lib/platform/database";
import type { CommitEffects } from "@/lib/records/after-merge/case-changes";
import type { Git } from "@/lib/workspace/git";
import { effectsOfLook, REWRITTEN } from "./effects";
import { type Sighting, sight } from "./sighting";

const CASES_AT_ONCE = 2000;

async function lookUp(git: Git, commit: string, cases: MergedCase[]): Promise<Sighting[]> {
  const found = await findCases(git, commit, cases);
  const paths = cases.filter((stored) => !found.has(stored)).map(({ path }) => path);
  const files = await printFilesAt(git, commit, paths);
  return cases.map((stored) => sight(stored, { now: found.get(stored) }, files));
}

/**
 * A case that has not reached the default branch counts for as long as the branch that it was merged into has it. If it
 * is on neither, it is removed, and comes back should it arrive after all.
 */
export async function lookForAwaited({ repository, mirror, tip }: OpenRepository): Promise<CommitEffects[]> {
  const { id: repositoryId, defaultBranch } = repository;
  const { git } = mirror;
  const awaited = await db().mergedCase.findMany({ where: { repositoryId, isAwaited: true }, orderBy: { id: "asc" } });
  if (awaited.length === 0) return [];
  const pullRequests = await db().pullRequest.findMany({
    where: { id: { in: [...new Set(awaited.map(({ pullRequestId }) => pullRequestId))] } },
    select: { id: true, baseBranch: true },
  });
  const bases = new Map(pullRequests.map(({ id, baseBranch }) => [id, baseBranch]));

  const effects: CommitEffects[] = [];
  for (const [base = defaultBranch, cases] of groupBy(awaited, ({ pullRequestId }) => bases.get(pullRequestId))) {
    const baseTip = base === defaultBranch ? null : await mirror.tipOf(base);
    const onBase = baseTip ? (await lookUp(git, baseTip, cases)).filter(({ now }) => now) : [];
    const stillThere = new Set(onBase.map(({ stored }) => stored));
    const rest = cases.filter((stored) => !stillThere.has(stored));
    const onItsBase = { message: `It was changed on ${base}.`, isDefaultBranch: false };
    if (baseTip) effects.push(await effectsOfLook(git, baseTip, onBase, onItsBase));
    const onDefault = { message: `It did not reach ${defaultBranch} as it was merged.`, isDefaultBranch: true };
    effects.push(await effectsOfLook(git, tip, await lookUp(git, tip, rest), onDefault));
  }
  return effects;
}

/** Looks for every case, when this worker has never had the commit up to which they were followed. */
export async function* lookForAll({ repository, mirror: { git }, tip }: OpenRepository): AsyncGenerator<CommitEffects> {
  for (let lastId: number | undefined = 0; lastId !== undefined; ) {
    const cases: MergedCase[] = await db().mergedCase.findMany({
      where: { repositoryId: repository.id, isAwaited: false, id: { gt: lastId } },
      orderBy: { id: "asc" },
      take: CASES_AT_ONCE,
    });
    const sightings = (await lookUp(git, tip, cases)).filter(
      ({ stored, now }) => stored.state !== "removed" || now?.fingerprint === stored.fingerprint,
    );
    yield await effectsOfLook(git, tip, sightings, { message: REWRITTEN, isDefaultBranch: true });
    lastId = cases.at(-1)?.id;
  }
}
