import { z } from "zod";
import { db, type ReceivedResults } from "@/lib/platform/database";
import { CoverloopError } from "@/lib/platform/errors";

/** What became of a report of test results. */
export const ResultsReceipt = z.object({
  id: z.int(),
  source: z.enum(["upload", "s3", "command"]),
  state: z.enum(["waiting", "recorded", "ignored", "refused"]),
  reason: z.string().nullable().describe("Why it was refused or ignored."),
  format: z.string().nullable(),
  commit: z.string().nullable(),
  branch: z.string().nullable(),
  variant: z.string(),
  results: z.int().describe("The results in the report, whoever wrote the tests."),
  cases: z.int().describe("The merged cases of Coverloop's that ran."),
  failed: z.int().describe("Those of them that failed, even once."),
  ambiguous: z.int().describe("Cases of Coverloop's that were left out, since another test has the same name."),
  receivedAt: z.iso.datetime(),
});
export type ResultsReceipt = z.infer<typeof ResultsReceipt>;

export function receiptOf({ receivedAt, ...row }: Omit<ReceivedResults, "content">): ResultsReceipt {
  return ResultsReceipt.parse({ ...row, receivedAt: receivedAt.toISOString() });
}

/** The newest report, whatever became of it. */
export async function lastResults(repositoryId: string): Promise<ResultsReceipt | null> {
  const row = await db().receivedResults.findFirst({
    where: { repositoryId },
    omit: { content: true },
    orderBy: [{ receivedAt: "desc" }, { id: "desc" }],
  });
  return row && receiptOf(row);
}

export async function loadResultsReceipt(repositoryId: string, id: number): Promise<ResultsReceipt> {
  const row = await db().receivedResults.findFirst({ where: { repositoryId, id }, omit: { content: true } });
  if (!row) throw new CoverloopError("not-found", "There is no such report. Only the newest receipts are kept.");
  return receiptOf(row);
}
