import { z } from "zod";
import { defineRoute } from "@/app/api/_lib/define-route";
import { loadResultsReceipt, ResultsReceipt } from "@/lib/test-results/receipts";

export const GET = defineRoute({
  summary: "See what became of a report of test results",
  role: "uploader",
  params: z.object({ repositoryId: z.string(), reportId: z.coerce.number().pipe(z.int32()) }),
  response: ResultsReceipt,
  handle: ({ params }) => loadResultsReceipt(params.repositoryId, params.reportId),
});
