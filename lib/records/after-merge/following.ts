// How the following of a repository's merged tests begins, and how far it has got.
import { db, type MergedCase, type PullRequest, type Repository, type Transaction } from "@/lib/platform/database";
import { enqueue } from "@/lib/queue/jobs";
import { refreshAfterMerge } from "./state";

export type AddedCase = Pick<
  MergedCase,
  "path" | "suites" | "name" | "displayName" | "state" | "fingerprint" | "deliveredFingerprint" | "lines"
>;

/** Call it in the transaction that records the merge. */
export async function beginFollowing(tx: Transaction, { id, repositoryId }: PullRequest): Promise<void> {
  await tx.afterMerge.create({ data: { pullRequestId: id, repositoryId, state: "kept", isNew: true } });
  await enqueue(tx, { id: repositoryId, runner: null }, "follow-merged", { repositoryId });
}

/** Enqueues the job, unless it would have nothing to do. `tip` is the default branch's commit, where that is known. */
export async function followSoon(repository: Repository, tip?: string): Promise<void> {
  const repositoryId = repository.id;
  const hasMoved = tip !== repository.followedTo;
  const hasWork =
    (await db().afterMerge.findFirst({ where: { repositoryId, isNew: hasMoved ? undefined : true } })) ??
    (await db().mergedCase.findFirst({ where: { repositoryId, isAwaited: true } }));
  if (hasWork) await enqueue(db(), repository, "follow-merged", { repositoryId });
}

/** Stores a new pull request's cases, in place of any that a job which died has left. */
export async function recordAddedCases(
  { id: pullRequestId, repositoryId }: Pick<PullRequest, "id" | "repositoryId">,
  cases: AddedCase[],
): Promise<void> {
  const common = { repositoryId, pullRequestId, isAwaited: true };
  await db().$transaction(async (tx) => {
    await tx.mergedCase.deleteMany({ where: { pullRequestId } });
    await tx.mergedCase.createMany({
      data: cases.map((added) => ({ ...added, ...common })),
    });
  });
}

/** Notes that these pull requests have been followed as far as all the others. */
export async function recordCaughtUp(pullRequestIds: string[]): Promise<void> {
  await db().$transaction(async (tx) => {
    // A merge can be seen before it is recorded. Its cases may then have been taken for older ones that came back.
    const mistaken = await tx.$queryRaw<{ pullRequestId: string }[]>`
      with mistake as (
        select change.id, change."caseId"
        from "MergedCase" newer join "PullRequest" pull on pull.id = newer."pullRequestId"
          join "MergedCase" older using (path, suites, name) join "CaseChange" change on change."caseId" = older.id
        where pull.id = any(${pullRequestIds}) and older."repositoryId" = newer."repositoryId" and older."pullRequestId" <> pull.id
          and change.kind = 'restored' and change.commit = any("ourHeads" || head || newer."arrivedIn")
      ), undone as (
        delete from "CaseChange" change using mistake where change."caseId" = mistake."caseId" and change.id >= mistake.id
        returning change."caseId"
      )
      update "MergedCase" set state = 'removed' where id in (select "caseId" from undone) returning "pullRequestId"`;
    const olderIds = mistaken.map(({ pullRequestId }) => pullRequestId);
    await tx.$executeRaw`
      update "AfterMerge" pull set "revertedIn" = (
        select case when kind = 'reverted' then commit end from "CaseChange" change join "MergedCase" test on test.id = "caseId"
        where test."pullRequestId" = pull."pullRequestId" order by change.id desc limit 1)
      where "pullRequestId" = any(${olderIds})`;
    await tx.$executeRaw`update "AfterMerge" set "isNew" = false where "pullRequestId" = any(${pullRequestIds})`;
    await refreshAfterMerge(tx, [...pullRequestIds, ...olderIds]);
  });
}

export async function recordFollowedTo(tx: Transaction, repositoryId: string, commit: string): Promise<void> {
  await tx.repository.updateMany({ where: { id: repositoryId }, data: { followedTo: commit } });
}
