import { defineRoute } from "@/app/api/_lib/define-route";
import { NumberedParams } from "@/app/api/_lib/params";
import { proposeRefactoring, RefactoringProposal } from "@/lib/insights/blockers/refactorings";
import { askForRefactoring, RefactoringOutcome, RefactoringRequest } from "@/lib/records/blockers/refactorings";

export const GET = defineRoute({
  summary: "Propose the files for a refactoring that clears a blocker",
  role: "viewer",
  params: NumberedParams,
  response: RefactoringProposal,
  handle: ({ params }) => proposeRefactoring(params.repositoryId, params.id),
});

export const POST = defineRoute({
  summary: "Ask for the smallest refactoring of the app that lets tests past a blocker",
  role: "admin",
  params: NumberedParams,
  body: RefactoringRequest,
  response: RefactoringOutcome,
  handle: ({ params, body, actor }) => askForRefactoring(params, body, actor.name),
});
