import { defineRoute } from "@/app/api/_lib/define-route";
import { PageQuery, pageOf } from "@/app/api/_lib/paging";
import { RepositoryParams } from "@/app/api/_lib/params";
import { FlakeView, listFlakes } from "@/lib/insights/after-merge/flakes";
import { RangeQuery } from "@/lib/insights/range";

export const GET = defineRoute({
  summary: "List the open flakes of merged tests, and those that ended in the range",
  role: "viewer",
  params: RepositoryParams,
  query: PageQuery.extend(RangeQuery.shape),
  response: pageOf(FlakeView),
  handle: ({ params, query }) => listFlakes(params.repositoryId, query),
});
