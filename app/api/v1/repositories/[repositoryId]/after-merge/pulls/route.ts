import { defineRoute } from "@/app/api/_lib/define-route";
import { PageQuery, pageOf } from "@/app/api/_lib/paging";
import { RepositoryParams } from "@/app/api/_lib/params";
import { AfterMergeState, listMergedTests, MergedTestsView } from "@/lib/insights/after-merge/merged-tests";
import { RangeQuery } from "@/lib/insights/range";

export const GET = defineRoute({
  summary: "List the pull requests merged in the range, with what has become of their tests",
  role: "viewer",
  params: RepositoryParams,
  query: PageQuery.extend({ ...RangeQuery.shape, state: AfterMergeState.optional() }),
  response: pageOf(MergedTestsView),
  handle: ({ params, query }) => listMergedTests(params.repositoryId, query),
});
