import { defineRoute } from "@/app/api/_lib/define-route";
import { RepositoryParams } from "@/app/api/_lib/params";
import { readStrength, StrengthQuery, StrengthView } from "@/lib/insights/coverage/strength";

export const GET = defineRoute({
  summary: "Strength by layer and module, where it has been measured",
  role: "viewer",
  params: RepositoryParams,
  query: StrengthQuery,
  response: StrengthView,
  handle: ({ params, query }) => readStrength(params.repositoryId, query),
});
