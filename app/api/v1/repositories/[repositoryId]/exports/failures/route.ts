import { z } from "zod";
import { csvResponse } from "@/app/api/_lib/csv-response";
import { defineRoute } from "@/app/api/_lib/define-route";
import { RepositoryParams } from "@/app/api/_lib/params";
import { failuresCsv } from "@/lib/insights/after-merge/exports";
import { RangeQuery } from "@/lib/insights/range";

export const GET = defineRoute({
  summary: "Regressions caught, upkeep and what fails now, as CSV",
  role: "viewer",
  params: RepositoryParams,
  query: RangeQuery,
  response: z.string(),
  produces: "text/csv",
  handle: async ({ params, query }) => csvResponse("failures", await failuresCsv(params.repositoryId, query)),
});
