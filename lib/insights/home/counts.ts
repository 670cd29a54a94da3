import { z } from "zod";
import { db } from "@/lib/platform/database";
import { LIVE } from "@/lib/records/runs/runs";
import { countStuck } from "../operations/stuck";
import { listMyReviews } from "../pulls/pull-requests";

export const Counts = z.object({
  myReviews: z.int().describe("Open pull requests that wait for the caller's review."),
  liveRuns: z.int().describe("Queued, running or held up."),
  blockers: z.int().describe("Open blockers and open suspected bugs."),
  stuck: z.int().describe("Runs, pull requests, jobs and flakes that are overdue or need a person."),
  draftedLessons: z.int(),
});
export type Counts = z.infer<typeof Counts>;

/** The counts in the navigation. */
export async function readCounts(repositoryId: string, me: string): Promise<Counts> {
  const [mine, liveRuns, blockers, bugs, stuck, draftedLessons] = await Promise.all([
    listMyReviews(repositoryId, me),
    db().run.count({ where: { repositoryId, status: { in: LIVE } } }),
    db().blocker.count({ where: { repositoryId, clearedAt: null, files: { some: {} } } }),
    db().suspectedBug.count({ where: { repositoryId, status: "open" } }),
    countStuck(repositoryId),
    db().lesson.count({ where: { repositoryId, status: "drafted" } }),
  ]);
  return { myReviews: mine.length, liveRuns, blockers: blockers + bugs, stuck, draftedLessons };
}
