import { z } from "zod";
import { csvResponse } from "@/app/api/_lib/csv-response";
import { defineRoute } from "@/app/api/_lib/define-route";
import { RepositoryParams } from "@/app/api/_lib/params";
import { strengthCsv } from "@/lib/insights/exports";
import { RangeQuery } from "@/lib/insights/range";

export const GET = defineRoute({
  summary: "Strength by layer, as CSV",
  role: "viewer",
  params: RepositoryParams,
  query: RangeQuery,
  response: z.string(),
  produces: "text/csv",
  handle: async ({ params, query }) => csvResponse("strength", await strengthCsv(params.repositoryId, query)),
});
