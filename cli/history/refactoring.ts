import { LOCAL_ADMIN } from "@/lib/auth/local-admin";
import { unblock } from "@/lib/campaigns/unblock";
import { pullRequestBody } from "@/lib/generation/pull-request-body";
import type { Prisma, Transaction } from "@/lib/platform/database";
import type { Evidence } from "@/lib/verification/verdict";
import type { Ledger } from "./ledger";
import { NOTICE } from "./pull-request-story";

export const REFACTORED_BLOCKER = {
  name: "LiveEntryService()",
  reason: "The view model makes its own client, which calls the network. Pass the service in.",
};

/** It leads to the text that every generated file has. */
function seamDiff(path: string): string {
  return `diff --git a/${path} b/${path}
--- a/${path}
+++ b/${path}
@@ -9,3 +9,3 @@
-    init() {
-        self.service = LiveEntryService()
+    init(service: EntryService) {
+        self.service = service
     }
`;
}

/**
 * Makes a refactoring of one of the ledger's open pull requests: one that was written in a single round and waits for
 * its reviewer. Returns its file and its run, if there is such a one.
 */
export async function writeRefactoring(
  tx: Transaction,
  { pullRequests, runs, verifications }: Ledger,
  author: string,
): Promise<{ path: string; runId: string } | undefined> {
  const verificationsOf = (id?: string): Prisma.VerificationCreateManyInput[] => {
    const runIds = runs.filter(({ pullRequestId }) => pullRequestId === id).map((run) => run.id);
    return verifications.filter(({ runId }) => runIds.includes(runId));
  };
  const pull = pullRequests.find(({ id, state = "open", assigned }) => {
    const [reviewer] = assigned as string[];
    return state === "open" && reviewer && reviewer !== LOCAL_ADMIN && verificationsOf(id).length === 1;
  });
  const [verification] = pull ? verificationsOf(pull.id) : [];
  if (!pull || !verification) return undefined;

  const { runId } = verification;
  const paths = pull.paths as string[];
  const [path = ""] = paths;
  const campaign = unblock.name;
  const brief = `${author} asked for the smallest refactoring that lets tests past \`${REFACTORED_BLOCKER.name}\`.`;
  const evidence: Evidence = {
    ...(verification.evidence as unknown as Evidence),
    refactoring: { files: paths, ranOldTests: true, lostFaults: 0 },
    judgeReason: "The service is now passed in, and nothing else changes.",
  };
  const diff = seamDiff(path) + pull.diff;
  const body = pullRequestBody({ campaign: unblock, notice: NOTICE, paths, brief, evidence });
  await tx.pullRequest.update({ where: { id: pull.id }, data: { campaign, title: unblock.title(paths), body, diff } });
  await tx.pullRequestDigest.update({
    where: { pullRequestId: pull.id },
    data: { otherFiles: paths, additions: { increment: 2 }, deletions: 2 },
  });
  await tx.run.update({ where: { id: runId }, data: { campaign, brief, lessonsVersion: 0 } });
  await tx.round.updateMany({ where: { runId }, data: { patch: Buffer.from(diff) } });
  await tx.verification.updateMany({ where: { runId }, data: { evidence: evidence as object } });
  return { path, runId };
}
