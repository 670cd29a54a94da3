import { fixFlakes } from "@/lib/after-merge/fix-flakes";
import { followMerged } from "@/lib/after-merge/follow-merged";
import { reproduceFlake } from "@/lib/after-merge/reproduce-flake";
import { runMergedTests } from "@/lib/after-merge/results/run-merged-tests";
import { reclassify } from "@/lib/coverage/history/reclassify";
import { commitScriptedBug } from "@/lib/demo/commit-scripted-bug";
import { openRepository } from "@/lib/forge/open-repository";
import { performRun } from "@/lib/generation/perform-run";
import { draftLessons } from "@/lib/lessons/draft";
import { sendLessons } from "@/lib/lessons/send";
import { announceBug } from "@/lib/lifecycle/blockers/announce-bug";
import { retryDeletion } from "@/lib/lifecycle/pulls/delete-branch";
import { handleDelivery } from "@/lib/lifecycle/pulls/deliveries";
import { reconcile } from "@/lib/lifecycle/pulls/reconcile";
import { runChecks } from "@/lib/lifecycle/pulls/run-checks";
import { sweep } from "@/lib/lifecycle/pulls/sweep";
import { answerTrigger } from "@/lib/lifecycle/triggers/answer-trigger";
import type { JobHandlers } from "@/lib/queue/jobs";
import { backfillCampaigns } from "@/lib/selection/backfill-campaigns";
import { refreshCoverage } from "@/lib/selection/refresh-coverage";
import { backfillCampaign, listCampaigns, searchCampaign, startBatch } from "./campaign-tasks";
import { pollReports, recordReports, recordResults, remapReport } from "./coverage-tasks";
import { showingProblems } from "./show-problems";
import { postDueMessages } from "./slack-task";

export const TASKS: JobHandlers = showingProblems({
  backfill: async ({ repositoryId }) => {
    await backfillCampaigns(await openRepository(repositoryId));
  },
  sweep: ({ repositoryId }) => sweep(repositoryId),
  "follow-merged": ({ repositoryId }, shutdown) => followMerged(repositoryId, shutdown),
  reconcile: ({ pullRequestId }) => reconcile(pullRequestId),
  "delete-branch": ({ pullRequestId, head }) => retryDeletion(pullRequestId, head),
  "handle-delivery": ({ deliveryId }) => handleDelivery(deliveryId),
  "answer-trigger": ({ repositoryId, number }) => answerTrigger(repositoryId, number),
  "record-reports": recordReports,
  "remap-report": remapReport,
  "record-results": recordResults,
  "poll-reports": pollReports,
  reclassify: ({ repositoryId }) => reclassify(repositoryId),
  "post-to-slack": ({ repositoryId }) => postDueMessages(repositoryId),
  "list-campaigns": listCampaigns,
  "send-lessons": ({ repositoryId }) => sendLessons(repositoryId),
  "announce-bug": ({ bugId }) => announceBug(bugId),
  "fix-flakes": ({ repositoryId }) => fixFlakes(repositoryId),
  "reproduce-flake": ({ flakeId }, shutdown) => reproduceFlake(flakeId, shutdown),
  "commit-scripted-bug": ({ repositoryId }) => commitScriptedBug(repositoryId),
  "draft-lessons": ({ repositoryId }, shutdown) => draftLessons(repositoryId, shutdown),
  "search-candidates": searchCampaign,
  "backfill-campaign": backfillCampaign,
  "start-batch": startBatch,
  "measure-coverage": async ({ repositoryId }, shutdown) => {
    await refreshCoverage(await openRepository(repositoryId), shutdown);
  },
  "run-merged-tests": async ({ repositoryId }, shutdown) =>
    runMergedTests(await openRepository(repositoryId), shutdown),
  "perform-run": ({ runId }, shutdown) => performRun(runId, shutdown),
  "run-local-checks": ({ repositoryId, number }, shutdown) => runChecks(repositoryId, number, shutdown),
});
