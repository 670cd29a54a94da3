import { defineRoute } from "@/app/api/_lib/define-route";
import { PageQuery, pageOf } from "@/app/api/_lib/paging";
import { RepositoryParams } from "@/app/api/_lib/params";
import { FailureOutcome, FailureView, listFailures } from "@/lib/insights/after-merge/failures";
import { RangeQuery } from "@/lib/insights/range";

export const GET = defineRoute({
  summary: "List the regressions that merged tests caught, their upkeep, or what fails now",
  role: "viewer",
  params: RepositoryParams,
  query: PageQuery.extend({ ...RangeQuery.shape, outcome: FailureOutcome.default("regression") }),
  response: pageOf(FailureView),
  handle: ({ params, query }) => listFailures(params.repositoryId, query),
});
