import type { Transaction } from "@/lib/platform/database";

/**
 * Works out the state of each merged pull request from its cases and their flakes, and how much of it is lost. Call it
 * in the transaction that changes either. docs/after-merge.md explains the order of the states.
 */
export async function refreshAfterMerge(tx: Transaction, pullRequestIds: string[]): Promise<void> {
  if (pullRequestIds.length === 0) return;
  // After this, the next statement sees all that another transaction has done to the same pull requests.
  await tx.$executeRaw`
    select 1 from "AfterMerge" where "pullRequestId" = any(${pullRequestIds}) order by "pullRequestId" for no key update`;
  await tx.$executeRaw`
    with counted as (
      select pull."pullRequestId", count(id) as cases, count(id) filter (where test.state = 'removed') as lost,
        count(id) filter (where test.state = 'edited') as edited,
        count(id) filter (where test.state <> 'removed' and exists (
          select from "Flake" where "caseId" = test.id and "endedAt" is null)) as flaky,
        count(distinct path) filter (where test.state <> 'removed') as "filesLeft", count(distinct path) as files,
        coalesce(sum(lines) filter (where test.state = 'removed'), 0) as "lostLines", "revertedIn" is not null as "isReverted"
      from "AfterMerge" pull left join "MergedCase" test using ("pullRequestId")
      where pull."pullRequestId" = any(${pullRequestIds}) group by pull."pullRequestId"
    ), judged as (
      select *, lost = cases and (cases > 0 or "isReverted") as "isGone", lost::float / greatest(cases, 1) as share
      from counted
    )
    update "AfterMerge" pull set
      state = (case when "isGone" and "isReverted" then 'reverted' when "isGone" then 'removed' when flaky > 0 then 'flaky'
        when edited + lost > 0 then 'edited' else 'kept' end)::"AfterMergeState",
      "lostTestFiles" = coalesce(case when "isGone" then "testFiles"
        else least(files - "filesLeft", greatest("testFiles" - 1, 0)) end, 0),
      "lostTestLines" = coalesce(case when "isGone" then "testLines" else least("lostLines", coalesce("testLines", 0)) end, 0),
      "lostTestCases" = coalesce(case when "isGone" then "testCases" else least(lost, coalesce("testCases", 0)) end, 0),
      "lostLinesCovered" = coalesce(round(("coveredAfter" - "coveredBefore") * case when "isGone" then 1 else share end), 0)
    from judged left join "PullRequestDigest" using ("pullRequestId")
    where pull."pullRequestId" = judged."pullRequestId"`;
}
