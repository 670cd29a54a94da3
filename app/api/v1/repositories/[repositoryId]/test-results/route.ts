import { z } from "zod";
import { defineRoute } from "@/app/api/_lib/define-route";
import { ResultsLabels } from "@/lib/test-results/labels";
import { ResultsReceipt } from "@/lib/test-results/receipts";
import { receiveResultsUpload } from "@/lib/test-results/upload";

export const POST = defineRoute({
  summary: "Send test results as the request's body, such as JUnit XML, plain or gzipped",
  role: "uploader",
  params: z.object({ repositoryId: z.string() }),
  query: ResultsLabels,
  accepts: "application/octet-stream",
  response: ResultsReceipt.extend({
    duplicate: z.boolean().describe("The same report was sent before, and counts once."),
  }),
  handle: ({ params, query, request }) => receiveResultsUpload(params.repositoryId, query, request),
});
