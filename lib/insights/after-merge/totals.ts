import { z } from "zod";
import { db } from "@/lib/platform/database";
import { DAY_MS, fromNow } from "@/lib/platform/time";
import { lastResults, ResultsReceipt, receiptOf } from "@/lib/test-results/receipts";
import type { RangeQuery } from "../range";
import { CiTime, readCiTime } from "./cases";
import { countFailures, countRegressions, RegressionCount } from "./failures";
import { countFlakes, FlakeCounts } from "./flakes";
import { countMergedTests, MergedTestCounts } from "./merged-tests";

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

export async function readAfterMergeTotals(repositoryId: string, range: RangeQuery): Promise<AfterMergeTotals> {
  const [anyCase, regressions, upkeep, failing, flakes, merged, ciTime, last, refused] = await Promise.all([
    db().mergedCase.findFirst({ where: { repositoryId }, select: { id: true } }),
    countRegressions(repositoryId, range),
    countFailures(repositoryId, "upkeep", range),
    countFailures(repositoryId, "failing", range),
    countFlakes(repositoryId, range),
    countMergedTests(repositoryId, range),
    readCiTime(repositoryId),
    lastResults(repositoryId),
    refusedInLastDay(repositoryId),
  ]);
  return {
    ...{ hasMergedTests: anyCase !== null, regressions, upkeep, failing, flakes, merged, ciTime },
    lastResults: last,
    refusedResults: last?.state === "refused" ? last : refused,
  };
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
