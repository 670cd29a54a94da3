import { z } from "zod";
import { db } from "@/lib/platform/database";
import { isUnderWay } from "@/lib/queue/status";
import type { Paging } from "../page";

export const LessonStatus = z.enum(["drafted", "accepted", "dismissed"]);
export const Audience = z.enum(["writer", "judge"]);

export const LessonView = z.object({
  id: z.int(),
  campaign: z.string(),
  cause: z.string().describe("Such as guard:no-assertion, judge, reviewer, ci:force_cast or merged:removed."),
  rule: z.string(),
  audience: Audience,
  status: LessonStatus,
  decidedBy: z.string().nullable(),
  createdAt: z.date(),
  skill: z
    .enum(["unsent", "sending", "open", "merged"])
    .describe("How far it has got on its way into the testing skill."),
  skillRunId: z.string().nullable(),
  cases: z.array(
    z.object({
      key: z.string(),
      path: z.string(),
      text: z.string(),
      runId: z.string().nullable(),
      number: z.int().nullable(),
    }),
  ),
});
export type LessonView = z.infer<typeof LessonView>;

export const LessonList = z.object({
  items: z.array(LessonView),
  total: z.int(),
  counts: z.partialRecord(LessonStatus, z.int()),
  lookedAt: z.date().nullable().describe("When the rejections were last looked through."),
  looking: z.boolean().describe("A look through the rejections is queued or under way."),
  lastDrafted: z.int().describe("Lessons that the last look drafted."),
  problems: z.array(z.string()).describe("Why drafting or sending last failed."),
});
export type LessonList = z.infer<typeof LessonList>;

/** Newest first. */
export async function listLessons(
  repositoryId: string,
  { status, offset, limit }: { status: LessonView["status"] } & Paging,
): Promise<LessonList> {
  const [rows, groups, jobs] = await Promise.all([
    db().lesson.findMany({
      where: { repositoryId, status },
      include: {
        cases: { orderBy: { seenAt: "desc" } },
        skillRun: { select: { endedAt: true, pullRequest: { select: { state: true } } } },
      },
      orderBy: { id: "desc" },
      skip: offset,
      take: limit,
    }),
    db().lesson.groupBy({ by: "status", where: { repositoryId }, _count: true }),
    db().lessonJobs.findUnique({ where: { repositoryId } }),
  ]);
  const counts = Object.fromEntries(groups.map((group) => [group.status, group._count]));
  const items = rows.map(({ sender, skillRun, ...lesson }): LessonView => {
    const state = skillRun?.pullRequest?.state;
    const isSending = sender !== null || skillRun?.endedAt === null;
    return { ...lesson, skill: isSending ? "sending" : state === "open" || state === "merged" ? state : "unsent" };
  });
  const problems = [jobs?.draftingProblem, jobs?.sendingProblem].filter((problem) => typeof problem === "string");
  const lookedAt = jobs?.draftedAt ?? null;
  const [looking, lastDrafted] = await Promise.all([
    isUnderWay("draft-lessons", { repositoryId }),
    lookedAt ? db().lesson.count({ where: { repositoryId, createdAt: { gte: lookedAt } } }) : 0,
  ]);
  return { items, total: counts[status] ?? 0, counts, lookedAt, looking, lastDrafted, problems };
}
