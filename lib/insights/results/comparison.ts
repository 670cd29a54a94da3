// The figures by which parts of the results are compared, whether by version, layer, size, module, agent or model.
import { z } from "zod";
import { type Sql, sql } from "@/lib/platform/sql";
import { periodOf, type RangeQuery } from "../range";
import { attemptsIn } from "./attempts";
import { OUTCOME_COLUMNS, Outcomes } from "./results";

/** With this many ended pull requests, a merge rate is still uncertain by some 20 points either way. */
const SMALL_SAMPLE = 20;

export const Comparison = Outcomes.extend({
  runs: z.int().describe("Attempts that have opened a pull request or been lost."),
  opened: z.int(),
  unpriced: z.int().describe("Attempts begun in the range for whose work the agent reported no cost."),
  faultsCaught: z.int().describe("By the merged pull requests that still have all their tests."),
  faultsPossible: z.int(),
  measured: z.int().describe("The pull requests behind those two counts."),
  isSmallSample: z.boolean().describe(`Fewer than ${SMALL_SAMPLE} pull requests have ended.`),
});
export type Comparison = z.infer<typeof Comparison>;

/** The rows of `attemptsIn`, each with how it was first written. */
export function comparedAttempts(repositoryId: string, range: RangeQuery): Sql {
  return sql`
    select attempt.*, writer.status, agent, nullif(concat_ws(' ', agent, model), '') as model, "promptVersion",
      "lessonsVersion",
      "startedAt" >= ${periodOf(range).from} and reached >= 1 and attempt."costUsd" is null as "isUnpriced"
    from (${attemptsIn(repositoryId, range)}) attempt
      left join (
        select distinct on (1) coalesce("pullRequestId", id) collate "C" as id, status, agent, model, "promptVersion",
          "lessonsVersion"
        from "Run" where "repositoryId" = ${repositoryId} and task = 'write'
        order by 1, "promptVersion" is null, "createdAt"
      ) writer using (id)`;
}

/** Works out `Comparison` from the rows of `comparedAttempts`. */
export const COMPARISON_COLUMNS = sql`${OUTCOME_COLUMNS},
  count(*) filter (where reached >= 2 or outcome = 'lost' and status <> 'cancelled')::int as runs,
  count(*) filter (where reached >= 2)::int as opened, count(*) filter (where "isUnpriced")::int as unpriced,
  coalesce(sum("faultsCaught"), 0)::int as "faultsCaught", coalesce(sum("faultsPossible"), 0)::int as "faultsPossible",
  count("faultsPossible")::int as measured,
  count(*) filter (where outcome in ('merged', 'closed')) < ${SMALL_SAMPLE}::int as "isSmallSample"`;
