import { defineRoute } from "@/app/api/_lib/define-route";
import { PageQuery, pageOf } from "@/app/api/_lib/paging";
import { RepositoryParams } from "@/app/api/_lib/params";
import { Goal, listGoals } from "@/lib/insights/goals/goals";
import { paginate } from "@/lib/insights/page";

export const GET = defineRoute({
  summary: "The coverage goals, each with its likely date and cost, and what limits the pace",
  role: "viewer",
  params: RepositoryParams,
  query: PageQuery,
  response: pageOf(Goal),
  handle: async ({ params, query }) => paginate(await listGoals(params.repositoryId), query),
});
