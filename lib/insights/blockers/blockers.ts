import { z } from "zod";
import { db } from "@/lib/platform/database";
import { type Page, type Paging, paginate } from "../page";
import { lastRefactorings, RefactoringView } from "./refactorings";

export const BlockerView = z.object({
  id: z.int(),
  name: z.string(),
  uncoveredLines: z.int().describe("In all the files that it holds up."),
  files: z.array(
    z.object({
      path: z.string(),
      campaign: z.string(),
      reason: z.string(),
      runId: z.string(),
      uncoveredLines: z.int(),
    }),
  ),
  refactoring: RefactoringView.nullable().describe("The last that was asked for."),
});
export type BlockerView = z.infer<typeof BlockerView>;

/** Lists the open blockers, starting with the one that holds up the most uncovered lines. */
export async function listBlockers(repositoryId: string, paging: Paging): Promise<Page<BlockerView>> {
  const rows = await db().$queryRaw<Omit<BlockerView, "refactoring">[]>`
    with held as (
      select id, name, blocked.path, campaign, reason, "runId", coalesce("executableLines" - "coveredLines", 0) as lines,
        row_number() over (partition by id, blocked.path) = 1 as counts
      from "Blocker" blocker join "BlockedFile" blocked on "blockerId" = id
        left join "SourceFile" file on file."repositoryId" = blocker."repositoryId" and file.path = blocked.path
      where blocker."repositoryId" = ${repositoryId} and "clearedAt" is null
    )
    select id, name, (sum(lines) filter (where counts))::int as "uncoveredLines",
      json_agg(json_build_object('path', path, 'campaign', campaign, 'reason', reason, 'runId', "runId", 'uncoveredLines', lines)
        order by lines desc, path) as files
    from held group by 1, 2 order by 3 desc, 1`;
  const { items, total } = paginate(rows, paging);
  const refactorings = await lastRefactorings(items.map(({ id }) => id));
  return { items: items.map((blocker) => ({ ...blocker, refactoring: refactorings.get(blocker.id) ?? null })), total };
}

export const SuspectedBugView = z.object({
  id: z.int(),
  runId: z.string(),
  paths: z.array(z.string()),
  summary: z.string(),
  diff: z.string().describe("Adds the failing test."),
  failure: z.string().nullable().describe("How it failed. Null at the proof level ci-only."),
  reviewer: z.string().nullable(),
  issueUrl: z.string().nullable(),
  problem: z.string().nullable().describe("Why it reached no reviewer, or has no issue."),
  status: z.enum(["open", "fixed", "intended"]),
  resolvedBy: z.string().nullable(),
  note: z.string(),
  createdAt: z.date(),
});
export type SuspectedBugView = z.infer<typeof SuspectedBugView>;

/** Lists open bugs first, then the newest. With `reviewer`, it lists only those that wait for that person. */
export async function listSuspectedBugs(
  repositoryId: string,
  { reviewer, offset, limit }: { reviewer?: string } & Paging,
): Promise<Page<SuspectedBugView>> {
  const where = { repositoryId, ...(reviewer && ({ reviewer, status: "open" } as const)) };
  const rows = await db().suspectedBug.findMany({
    where,
    include: { run: { select: { paths: true } } },
    orderBy: [{ status: "asc" }, { id: "desc" }],
    skip: offset,
    take: limit,
  });
  return {
    items: rows.map(({ run, ...bug }) => ({ ...bug, ...run })),
    total: await db().suspectedBug.count({ where }),
  };
}
