import { db, type LessonCase } from "@/lib/platform/database";
import { abridge } from "@/lib/platform/text";
import { DAY_MS, fromNow } from "@/lib/platform/time";
import { FLAKE_CAMPAIGNS } from "@/lib/settings/campaign-names";
import { NO_BETTER } from "@/lib/verification/verify-change";

const LOOKS_BACK_MS = 90 * DAY_MS;
const MAX_CASES = 20;

export type Case = Omit<LessonCase, "lessonId">;

export interface Cause {
  campaign: string;
  /** Such as guard:no-assertion, proof:flaky, judge, reviewer, ci:force_cast or merged:removed. */
  cause: string;
  /** The newest first, and one for each attempt. */
  cases: Case[];
}

type Row = Case & Omit<Cause, "cases">;

/**
 * The causes for which at least `minCases` attempts were turned down, before their merge or after it, the commonest
 * first. Cases that a lesson holds already are left out, and so is a cause that has had fewer than that since an agent
 * last read it.
 */
export async function recurringCauses(repositoryId: string, minCases: number): Promise<Cause[]> {
  const since = fromNow(-LOOKS_BACK_MS);
  const rows = await db().$queryRaw<Row[]>`
    with seen as (
      select campaign, case when failure->>'stage' = 'judge' then 'judge' else concat(failure->>'stage', ':', failure->>'code') end as cause,
        coalesce(run."pullRequestId", run.id) as attempt, paths[1] as path, failure->>'message' as text,
        run.id as "runId", null::int as number, verification."createdAt" as "seenAt"
      from "Verification" verification join "Run" run on run.id = "runId", jsonb_array_elements(failures) failure
      where run."repositoryId" = ${repositoryId} and outcome = 'failed' and verification."createdAt" > ${since}
        and failure->>'code' <> ${NO_BETTER.code}
      union all
      select campaign, 'reviewer', pull.id, paths[1], review.body, null, number, "seenAt"
      from "SeenReview" review join "PullRequest" pull on pull.id = "pullRequestId"
      where "repositoryId" = ${repositoryId} and verdict <> 'approved' and trim(review.body) <> '' and "seenAt" > ${since}
      union all
      select campaign, 'ci:' || coalesce(rule, job), pull.id, paths[1], excerpt, null, number, "createdAt"
      from "CiFailure" failure join "PullRequest" pull on pull.id = "pullRequestId" left join unnest(rules) rule on true
      where pull."repositoryId" = ${repositoryId} and "createdAt" > ${since}
      union all
      -- A commit that changes the tests of many pull requests is one opinion, so it counts once.
      (select distinct on (commit, kind) campaign, 'merged:' || kind, pull.id, paths[1],
        concat_ws(E'\\n\\n', left(message, 600), array_to_string(diffs[1:3], E'\\n\\n')), null, number, "seenAt"
      from (
        select "pullRequestId", commit, case when kind = 'skipped' then 'removed' else kind::text end as kind,
          min(message) as message, array_agg(diff order by change.id) as diffs, max("seenAt") as "seenAt"
        from "CaseChange" change join "MergedCase" test on test.id = "caseId"
        where "repositoryId" = ${repositoryId} and author is not null and not "byCoverloop" and kind <> 'restored'
          and state <> 'kept' and "changedAt" > ${since}
        group by 1, 2, 3
      ) change join "PullRequest" pull on pull.id = "pullRequestId"
      order by commit, kind, number)
    ), newest as (
      select distinct on (cause, attempt) campaign, cause, cause || ' ' || attempt as key, path, left(text, 4000) as text,
        "runId", number, "seenAt"
      from seen where campaign <> all(${FLAKE_CAMPAIGNS}::text[]) order by cause, attempt, "seenAt" desc
    )
    select * from newest
    where key not in (select key from "LessonCase" join "Lesson" on id = "lessonId" where "repositoryId" = ${repositoryId})
    order by "seenAt" desc`;

  const causes = new Map<string, Cause>();
  for (const { campaign, cause, text, ...rest } of rows) {
    const group = causes.get(`${campaign} ${cause}`) ?? { campaign, cause, cases: [] };
    causes.set(`${campaign} ${cause}`, group);
    group.cases.push({ ...rest, text: abridge(text, 1500) });
  }
  const studied = await db().studiedCause.findMany({ where: { repositoryId } });
  const hasNews = ({ campaign, cause, cases }: Cause): boolean => {
    const readUpTo = studied.find((each) => each.campaign === campaign && each.cause === cause)?.newestCaseAt;
    return cases.filter(({ seenAt }) => !readUpTo || seenAt > readUpTo).length >= minCases;
  };
  return [...causes.values()]
    .filter(hasNews)
    .sort((a, b) => b.cases.length - a.cases.length)
    .map((cause) => ({ ...cause, cases: cause.cases.slice(0, MAX_CASES) }));
}
