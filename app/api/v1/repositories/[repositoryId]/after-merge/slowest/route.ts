import { defineRoute } from "@/app/api/_lib/define-route";
import { PageQuery, pageOf } from "@/app/api/_lib/paging";
import { RepositoryParams } from "@/app/api/_lib/params";
import { listSlowestCases, TimedCase } from "@/lib/insights/after-merge/cases";

export const GET = defineRoute({
  summary: "List the merged cases that take longest in CI",
  role: "viewer",
  params: RepositoryParams,
  query: PageQuery,
  response: pageOf(TimedCase),
  handle: ({ params, query }) => listSlowestCases(params.repositoryId, query),
});
