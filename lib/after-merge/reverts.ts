// Tells a revert of a pull request from any other removal of its tests, by what git and the forge write into its message.
import { db, type MergedCase } from "@/lib/platform/database";
import { COMMITTER } from "@/lib/workspace/changes";
import type { Git } from "@/lib/workspace/git";
import { squashedIn } from "./blame";
import { type Commit, readCommit, type Step, subjectOf } from "./history";
import type { Walk } from "./trace";

const REVERTS_COMMIT = /This reverts commit ([\da-f]{7,64})/g;
const MAX_REVERTS_OF_REVERTS = 10;

/**
 * For each merged pull request that the step concerns: true if it reverts it, and false if it reverts its revert. A
 * revert that leaves some of its cases in place counts as neither. `lost` are the cases that the step takes away.
 */
export async function revertsIn(walk: Walk, step: Step, lost: MergedCase[]): Promise<Map<string, boolean>> {
  const commits = [...step.brought.toReversed(), ...(step.isLeap ? [] : [step.commit])];
  const reverts = new Map<string, boolean>();
  for (const commit of commits.filter(({ message }) => /revert/i.test(message)))
    for (const [id, isReverted] of await namedBy(walk, commit, lost)) reverts.set(id, isReverted);
  if (reverts.size === 0) return reverts;

  const followed = await db().afterMerge.findMany({
    where: { AND: [walk.scope, { pullRequestId: { in: [...reverts.keys()] } }] },
    select: { pullRequestId: true, cases: { where: { state: { not: "removed" } }, select: { id: true } } },
  });
  const lostIds = new Set(lost.map(({ id }) => id));
  return new Map(
    followed.flatMap(({ pullRequestId, cases }): [string, boolean][] => {
      if (!reverts.get(pullRequestId)) return [[pullRequestId, false]];
      return cases.every(({ id }) => lostIds.has(id)) ? [[pullRequestId, true]] : [];
    }),
  );
}

async function namedBy({ git, forge, scope }: Walk, commit: Commit, lost: MergedCase[]): Promise<Map<string, boolean>> {
  const { repositoryId } = scope;
  const named = new Map<string, boolean>();
  const select = { id: true, title: true, number: true } as const;
  const numbers = forge.revertedBy?.(commit.message) ?? [];
  const losers = [...new Set(lost.map(({ pullRequestId }) => pullRequestId))];
  const candidates = await db().pullRequest.findMany({
    where: { repositoryId, OR: [{ number: { in: numbers } }, { id: { in: losers } }] },
    select,
  });
  // Instalments share a title, so a title counts only for a pull request that loses its cases here.
  for (const { id, number, title } of candidates)
    if (numbers.includes(number) || commit.message.includes(`Revert "${title}`)) named.set(id, true);

  for (const [, id = ""] of commit.message.matchAll(REVERTS_COMMIT)) {
    const { origin, isReverted } = await originOf(git, id);
    if (!origin) continue;
    for (const { pullRequestId, arrivedIn } of lost) if (arrivedIn === origin.id) named.set(pullRequestId, true);
    const pullRequestId = await mergedIn(repositoryId, origin);
    if (pullRequestId) named.set(pullRequestId, isReverted);
  }
  return named;
}

/** Follows a chain of reverts back to the commit that began it. */
async function originOf(git: Git, id: string): Promise<{ origin?: Commit; isReverted: boolean }> {
  let origin = await readCommit(git, id);
  let depth = 1;
  for (; origin && depth < MAX_REVERTS_OF_REVERTS; depth++) {
    const merged = origin.parents[1] ? await readCommit(git, origin.parents[1]) : undefined;
    const [earlier] = `${origin.message}\n${merged?.message}`.matchAll(REVERTS_COMMIT);
    if (!earlier?.[1]) break;
    origin = await readCommit(git, earlier[1]);
  }
  return { origin, isReverted: depth % 2 === 1 };
}

/** The pull request of ours that the commit merged, squashed or belongs to. */
async function mergedIn(repositoryId: string, commit: Commit): Promise<string | undefined> {
  const heads = [commit.id, ...commit.parents.slice(1)];
  const merged = { repositoryId, state: "merged" } as const;
  const newest = { select: { id: true }, orderBy: { endedAt: "desc" } } as const;
  const found =
    (await squashedIn(repositoryId, commit)) ??
    (await db().pullRequest.findFirst({
      ...newest,
      where: { ...merged, OR: [{ head: { in: heads } }, { ourHeads: { hasSome: heads } }] },
    }));
  if (found || commit.email !== COMMITTER.email) return found?.id;
  // A rebase keeps only the author and the subject.
  const where = {
    ...merged,
    title: subjectOf(commit),
    openedAt: { lte: new Date(commit.committedAt.getTime() + 999) },
  };
  return (await db().pullRequest.findFirst({ ...newest, where }))?.id;
}
