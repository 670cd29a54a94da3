import { z } from "zod";
import { csvResponse } from "@/app/api/_lib/csv-response";
import { defineRoute } from "@/app/api/_lib/define-route";
import { RepositoryParams } from "@/app/api/_lib/params";
import { mergedTestsCsv } from "@/lib/insights/after-merge/exports";
import { RangeQuery } from "@/lib/insights/range";

export const GET = defineRoute({
  summary: "What has become of each merged pull request's tests, as CSV",
  role: "viewer",
  params: RepositoryParams,
  query: RangeQuery,
  response: z.string(),
  produces: "text/csv",
  handle: async ({ params, query }) => csvResponse("merged-tests", await mergedTestsCsv(params.repositoryId, query)),
});
