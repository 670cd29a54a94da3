import { defineRoute } from "@/app/api/_lib/define-route";
import { RepositoryParams } from "@/app/api/_lib/params";
import { askForScriptedBug } from "@/lib/demo/scripted-bug";
import { ActionOutcome } from "@/lib/records/operations/outcome";

export const POST = defineRoute({
  summary: "In the demo's sample app only: commit a scripted bug and its fix, for the merged tests to catch",
  role: "admin",
  params: RepositoryParams,
  response: ActionOutcome,
  handle: ({ params, actor }) => askForScriptedBug(params.repositoryId, actor.name),
});
