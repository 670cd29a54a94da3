import { defineRoute } from "@/app/api/_lib/define-route";
import { NumberedParams } from "@/app/api/_lib/params";
import { askForFix } from "@/lib/records/after-merge/flake-work";
import { ActionOutcome } from "@/lib/records/operations/outcome";

export const POST = defineRoute({
  summary: "Ask for a fix of a flaky test that Coverloop has left alone",
  role: "admin",
  params: NumberedParams,
  response: ActionOutcome,
  handle: ({ params, actor }) => askForFix(params.repositoryId, params.id, actor.name),
});
