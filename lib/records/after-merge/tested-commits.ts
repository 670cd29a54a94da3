import { db, type Prisma, type TestedCommit, type Transaction } from "@/lib/platform/database";

export type RecentCommit = Omit<TestedCommit, "passedRows" | "runs">;

/** A commit that is tested in three variants takes three of these. */
export const KEPT_COMMITS = 500;

export async function saveTestedCommit(tx: Transaction, values: Prisma.TestedCommitCreateManyInput): Promise<void> {
  const { repositoryId, commit, variant } = values;
  await tx.testedCommit.upsert({
    where: { repositoryId_commit_variant: { repositoryId, commit, variant } },
    create: values,
    update: values,
    select: { id: true },
  });
}

/** In the order in which their first results came. */
export function loadRecentCommits(repositoryId: string): Promise<RecentCommit[]> {
  const omit = { passedRows: true, runs: true } as const;
  return db().testedCommit.findMany({ where: { repositoryId }, omit, orderBy: { id: "asc" } });
}

export async function forgetOldCommits(repositoryId: string): Promise<void> {
  await db().$executeRaw`
    delete from "TestedCommit" where id = any(array(
      select id from "TestedCommit" where "repositoryId" = ${repositoryId} order by id desc offset ${KEPT_COMMITS}))`;
}

/** Times differ a little in every run. Only a clear change is written, so that a run does not rewrite every case. */
export async function recordDurations(tx: Transaction, durationsMs: Map<number, number>): Promise<void> {
  if (durationsMs.size === 0) return;
  await tx.$executeRaw`
    with changed as materialized (
      select id, ms from unnest(${[...durationsMs.keys()]}::int[], ${[...durationsMs.values()]}::float[]) as ran(id, ms)
      join "MergedCase" using (id)
      where "durationMs" is null or abs(ms - "durationMs") > greatest("durationMs" * 0.1, 1)
      for no key update of "MergedCase" skip locked
    )
    update "MergedCase" test set "durationMs" = ms from changed where test.id = changed.id`;
}
