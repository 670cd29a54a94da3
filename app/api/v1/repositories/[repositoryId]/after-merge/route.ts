import { defineRoute } from "@/app/api/_lib/define-route";
import { RepositoryParams } from "@/app/api/_lib/params";
import { AfterMergeTotals, readAfterMergeTotals } from "@/lib/insights/after-merge/totals";
import { RangeQuery } from "@/lib/insights/range";

export const GET = defineRoute({
  summary: "What merged tests have caught, whether they flake, what is left of them, and their time in CI",
  role: "viewer",
  params: RepositoryParams,
  query: RangeQuery,
  response: AfterMergeTotals,
  handle: ({ params, query }) => readAfterMergeTotals(params.repositoryId, query),
});
