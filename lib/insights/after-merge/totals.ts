import { z } from "zod";
import { db } from "@/lib/platform/database";
import { queryRows, sql } from "@/lib/platform/sql";
import { DAY_MS, fromNow } from "@/lib/platform/time";
import { lastResults, ResultsReceipt, receiptOf } from "@/lib/test-results/receipts";
import type { RangeQuery } from "../range";
import { CiTime, ciTimeOf } from "./cases";
import { failureCountOf, RegressionCount, regressionCountOf } from "./failures";
import { FlakeCounts, flakeCountsOf } from "./flakes";
import { MergedTestCounts, mergedTestCountsOf } from "./merged-tests";

export const AfterMergeTotals = z.object({
  hasMergedTests: z.boolean().describe("Whether any test of Coverloop's has ever merged."),
  regressions: RegressionCount,
  upkeep: z.int().describe("Failures that ended in the range because the test was changed or removed."),
  failing: z.int().describe("Failures that have not ended, whatever the range."),
  flakes: FlakeCounts,
  merged: MergedTestCounts.describe("What has become of the tests that were merged in the range."),
  ciTime: CiTime,
  lastResults: ResultsReceipt.nullable().describe("The newest report of test results, whatever became of it."),
  refusedResults: ResultsReceipt.nullable().describe("The newest refused one, if it is the last or under a day old."),
});
export type AfterMergeTotals = z.infer<typeof AfterMergeTotals>;

type Figures = Omit<AfterMergeTotals, "lastResults" | "refusedResults">;

export async function readAfterMergeTotals(repositoryId: string, range: RangeQuery): Promise<AfterMergeTotals> {
  const [[figures], last, refused] = await Promise.all([
    // One statement, so that all the figures see the same moment.
    queryRows<[Figures]>(sql`
      select exists (select from "MergedCase" where "repositoryId" = ${repositoryId}) as "hasMergedTests",
        ${regressionCountOf(repositoryId, range)} as regressions,
        ${failureCountOf(repositoryId, "upkeep", range)} as upkeep,
        ${failureCountOf(repositoryId, "failing", range)} as failing,
        to_json(flakes) as flakes, to_json(merged) as merged, to_json(timed) as "ciTime"
      from (${flakeCountsOf(repositoryId, range)}) flakes, (${mergedTestCountsOf(repositoryId, range)}) merged,
        (${ciTimeOf(repositoryId)}) timed`),
    lastResults(repositoryId),
    refusedInLastDay(repositoryId),
  ]);
  return { ...figures, lastResults: last, refusedResults: last?.state === "refused" ? last : refused };
}

/** Where CI sends its results in shards, a good one may follow a refused one within seconds. */
async function refusedInLastDay(repositoryId: string): Promise<ResultsReceipt | null> {
  const row = await db().receivedResults.findFirst({
    where: { repositoryId, state: "refused", receivedAt: { gt: fromNow(-DAY_MS) } },
    omit: { content: true },
    orderBy: [{ receivedAt: "desc" }, { id: "desc" }],
  });
  return row && receiptOf(row);
}
