import path from "node:path";
import { z } from "zod";
import { DEFAULT_CAMPAIGN } from "@/lib/campaigns";
import { whyNotAppCode } from "@/lib/campaigns/unblock/named-files";
import { db, type PullRequest, type Run } from "@/lib/platform/database";
import { openBlocker } from "@/lib/records/blockers/blockers";
import { LIVE } from "@/lib/records/runs/runs";
import { loadSettings } from "@/lib/settings/settings-store";

export const RefactoringView = z.object({
  state: z
    .enum(["queued", "running", "held-up", "open", "failed", "closed", "merged"])
    .describe("After the last three, another can be asked for. `merged` is left only by a merge into another branch."),
  reason: z.string().nullable().describe("What it waits for, or why it ended."),
  requestedBy: z.string(),
  paths: z.array(z.string()).describe("The files that it may change. The first gets the test."),
  runId: z.string(),
  pullRequestNumber: z.int().nullable(),
});
export type RefactoringView = z.infer<typeof RefactoringView>;

/** The last refactoring that was asked for each of the blockers, by the blocker's id. */
export async function lastRefactorings(blockerIds: number[]): Promise<Map<number, RefactoringView>> {
  const pullRequest = { select: { number: true, state: true, reason: true, closeComment: true, closedBy: true } };
  const rows = await db().refactoring.findMany({
    where: { blockerId: { in: blockerIds } },
    include: { run: { select: { status: true, reason: true, paths: true, pullRequest } } },
    orderBy: { run: { createdAt: "asc" } },
  });
  return new Map(
    rows.map(({ blockerId, runId, requestedBy, run }) => [
      blockerId,
      {
        ...(run.pullRequest ? stateOfPullRequest(run.pullRequest) : stateOfRun(run)),
        ...{ runId, requestedBy, paths: run.paths, pullRequestNumber: run.pullRequest?.number ?? null },
      },
    ]),
  );
}

type Standing = Pick<RefactoringView, "state" | "reason">;

function stateOfRun({ status, reason }: Pick<Run, "status" | "reason">): Standing {
  if (status === "queued" || status === "running") return { state: status, reason };
  return { state: LIVE.includes(status) ? "held-up" : "failed", reason };
}

function stateOfPullRequest(pull: Pick<PullRequest, "state" | "reason" | "closeComment" | "closedBy">): Standing {
  const { state, reason, closeComment, closedBy } = pull;
  if (state !== "closed") return { state, reason };
  return { state, reason: [closedBy && `Rejected by ${closedBy}.`, closeComment].filter(Boolean).join(" ") || reason };
}

export const RefactoringProposal = z.object({
  testableFiles: z.array(z.string()).describe("The files that can get the test. The proposed one comes first."),
  otherFiles: z.array(z.string()).describe("Where the blocker is declared, if that is known."),
});
export type RefactoringProposal = z.infer<typeof RefactoringProposal>;

/** Proposes the blocked file with the most uncovered lines, and the file that an agent named or that has the blocker's name. */
export async function proposeRefactoring(repositoryId: string, id: number): Promise<RefactoringProposal> {
  const { name, declaredIn } = await openBlocker(db(), repositoryId, id);
  const blocked = await db().$queryRaw<{ path: string }[]>`
    select blocked.path from "BlockedFile" blocked
      left join "SourceFile" file on file."repositoryId" = ${repositoryId} and file.path = blocked.path
    where "blockerId" = ${id} and campaign = ${DEFAULT_CAMPAIGN}
    order by "executableLines" - "coveredLines" desc nulls last, 1`;

  const { layers } = await loadSettings(repositoryId);
  const layout = await db().repositoryLayout.findUnique({ where: { repositoryId }, select: { testPaths: true } });
  const isAppCode = (file: string): boolean => !whyNotAppCode(file, { layers, testPaths: layout?.testPaths ?? [] });
  const reported = declaredIn ? [path.posix.normalize(declaredIn)].filter(isAppCode) : [];
  const declaring = reported.length > 0 ? reported : (await filesNamedAfter(repositoryId, name)).filter(isAppCode);
  return { testableFiles: blocked.map((file) => file.path), otherFiles: declaring.length === 1 ? declaring : [] };
}

/** `SessionManager.shared` leads to SessionManager.swift or session-manager.ts. */
async function filesNamedAfter(repositoryId: string, blocker: string): Promise<string[]> {
  const [type = ""] = blocker.replaceAll("_", "").match(/[a-z\d]+/i) ?? [];
  const files = await db().$queryRaw<{ path: string }[]>`
    select path from "SourceFile"
    where "repositoryId" = ${repositoryId} and tracked
      and lower(translate(path, '-_', '')) ~ ${`(^|/)${type.toLowerCase()}\\.[a-z]+$`}`;
  return files.map((file) => file.path);
}
