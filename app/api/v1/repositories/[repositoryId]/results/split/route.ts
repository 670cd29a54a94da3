import { defineRoute } from "@/app/api/_lib/define-route";
import { PageQuery, pageOf } from "@/app/api/_lib/paging";
import { RepositoryParams } from "@/app/api/_lib/params";
import { RangeQuery } from "@/lib/insights/range";
import { Split, SplitResults, splitResults } from "@/lib/insights/selector/outcomes";

export const GET = defineRoute({
  summary: "Merge rate, cost and strength of the unit tests by layer, size, module, agent or model",
  role: "viewer",
  params: RepositoryParams,
  query: PageQuery.extend({ ...RangeQuery.shape, by: Split.default("layer") }),
  response: pageOf(SplitResults),
  handle: ({ params, query }) => splitResults(params.repositoryId, query),
});
