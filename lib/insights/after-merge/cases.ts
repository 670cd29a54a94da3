import { z } from "zod";
import { countRows, queryRows, type Sql, sql } from "@/lib/platform/sql";
import type { Page, Paging } from "../page";

export const NamedCase = z.object({
  path: z.string(),
  suites: z.array(z.string()),
  name: z.string(),
  pullRequest: z.int().describe("The number of the pull request that added it."),
});
export type NamedCase = z.infer<typeof NamedCase>;

export const CiTime = z.object({
  durationMs: z.number().nullable().describe("The times of the timed cases, added up. Null if none is timed."),
  timedCases: z.int().describe("Those for which a report has given a time."),
  cases: z.int().describe("All the merged cases that are still there, whatever the range."),
});
export type CiTime = z.infer<typeof CiTime>;

export const TimedCase = NamedCase.extend({ id: z.int(), durationMs: z.number().nullable() });
export type TimedCase = z.infer<typeof TimedCase>;

function casesStillThere(repositoryId: string): Sql {
  return sql`select * from "MergedCase" where "repositoryId" = ${repositoryId} and state <> 'removed'`;
}

/** One row of `CiTime`. */
export function ciTimeOf(repositoryId: string): Sql {
  return sql`
    select sum("durationMs") as "durationMs", count("durationMs")::int as "timedCases", count(*)::int as cases
    from (${casesStillThere(repositoryId)}) test`;
}

/** The timed cases that are still there, slowest first. */
export async function listSlowestCases(repositoryId: string, { offset, limit }: Paging): Promise<Page<TimedCase>> {
  const timed = sql`${casesStillThere(repositoryId)} and "durationMs" is not null`;
  const [items, total] = await Promise.all([
    queryRows<TimedCase[]>(sql`
      select id, path, suites, name, "durationMs",
        (select number from "PullRequest" where id = test."pullRequestId") as "pullRequest"
      from (${timed} order by "durationMs" desc, id offset ${offset} limit ${limit}) test order by "durationMs" desc, id`),
    countRows(timed),
  ]);
  return { items, total };
}
