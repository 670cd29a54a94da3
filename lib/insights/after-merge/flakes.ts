import { z } from "zod";
import { countRows, queryRows, type Sql, sql } from "@/lib/platform/sql";
import type { Page, Paging } from "../page";
import { periodOf, type RangeQuery } from "../range";
import { NamedCase } from "./cases";

export const FlakeView = NamedCase.extend({
  id: z.int(),
  commit: z.string().describe("The case both passed and failed on it."),
  message: z.string().describe("Why it failed."),
  seenAt: z.date(),
  endedAt: z.date().nullable().describe("When the case was fixed, changed or removed, or stopped flaking."),
  stage: z.enum(["waiting", "reproducing", "fixing", "removing", "fixed", "removed", "stopped"]),
  reason: z
    .string()
    .nullable()
    .describe("Why it waits or stopped, how it was reproduced, or why it is removed. Markdown."),
  needsPerson: z.boolean(),
  runId: z.string().nullable().describe("The run that fixes or removes the case."),
  remedy: z
    .object({ number: z.int(), title: z.string(), state: z.enum(["open", "merged", "closed"]) })
    .nullable()
    .describe("That run's pull request."),
});
export type FlakeView = z.infer<typeof FlakeView>;

export const FlakeCounts = z.object({
  open: z.int().describe("Cases that are flaky now, whatever the range."),
  fixed: z.int().describe("Flakes that Coverloop's fix ended in the range."),
  removed: z.int().describe("Flakes that Coverloop's removal of the case ended in the range."),
});
export type FlakeCounts = z.infer<typeof FlakeCounts>;

/** The open flakes, and those that ended in the range. */
function flakesIn(repositoryId: string, range: RangeQuery): Sql {
  const { from, until } = periodOf(range);
  return sql`
    select * from "Flake"
    where "repositoryId" = ${repositoryId} and ("endedAt" is null or ("endedAt" >= ${from} and "endedAt" < ${until}))`;
}

/** One row of `FlakeCounts`. */
export function flakeCountsOf(repositoryId: string, range: RangeQuery): Sql {
  return sql`
    select count(*) filter (where "endedAt" is null)::int as open, count(*) filter (where stage = 'fixed')::int as fixed,
      count(*) filter (where stage = 'removed')::int as removed
    from (${flakesIn(repositoryId, range)}) flake`;
}

/** The open flakes, led by those that need a person, and then those that ended in the range, newest first. */
export async function listFlakes(
  repositoryId: string,
  { offset = 0, limit, ...range }: Partial<Paging> & RangeQuery,
): Promise<Page<FlakeView>> {
  const flakes = flakesIn(repositoryId, range);
  const [items, total] = await Promise.all([
    queryRows<FlakeView[]>(sql`
      select flake.id, commit, message, "seenAt", "endedAt", stage::text, reason, "runId", path, suites, name,
        "needsPerson" and "endedAt" is null as "needsPerson",
        (select number from "PullRequest" where id = test."pullRequestId") as "pullRequest", (
          select json_build_object('number', number, 'title', title, 'state', pull.state)
          from "Run" run join "PullRequest" pull on pull.id = run."pullRequestId" where run.id = flake."runId"
        ) as remedy
      from (${flakes}) flake join "MergedCase" test on test.id = "caseId"
      order by "endedAt" desc nulls first, flake."needsPerson" desc, flake.id desc offset ${offset} limit ${limit ?? null}`),
    countRows(flakes),
  ]);
  return { items, total };
}
