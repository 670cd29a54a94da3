import { z } from "zod";
import { db } from "@/lib/platform/database";

export const AfterMergeSummary = z.object({ state: z.enum(["kept", "flaky", "edited", "removed", "reverted"]) });

export const CaseChangeView = z.object({
  id: z.int(),
  kind: z.enum(["edited", "skipped", "removed", "reverted", "restored"]),
  commit: z.string(),
  author: z.string().nullable().describe("Null if no single commit shows the change, as after a force-push."),
  byCoverloop: z.boolean(),
  subject: z.string().describe("Of the commit. Without an author, it says how the change was noticed."),
  diff: z.string().describe("The case's lines, each after a space, - or +. Empty where they are not known."),
  changedAt: z.date(),
});
export type CaseChangeView = z.infer<typeof CaseChangeView>;

const MergedCaseView = z.object({
  id: z.int(),
  path: z.string().describe("Where it is now, or was last."),
  suites: z.array(z.string()),
  name: z.string(),
  state: z.enum(["kept", "flaky", "edited", "removed"]),
  isAwaited: z.boolean().describe("It has not been seen on the default branch yet."),
  changes: z.array(CaseChangeView).describe("Oldest first."),
});

export const AfterMergeDetail = AfterMergeSummary.extend({
  isNew: z.boolean().describe("No worker has read its cases yet."),
  revertedIn: z.string().nullable().describe("The commit that reverted it."),
  cases: z.array(MergedCaseView).describe("Those that Coverloop added in it."),
});
export type AfterMergeDetail = z.infer<typeof AfterMergeDetail>;

export async function readAfterMerge(pullRequestId: string): Promise<AfterMergeDetail> {
  const { cases, ...row } = await db().afterMerge.findUniqueOrThrow({
    where: { pullRequestId },
    include: {
      cases: {
        orderBy: { id: "asc" },
        include: { changes: { orderBy: { id: "asc" } }, flakes: { where: { endedAt: null }, select: { id: true } } },
      },
    },
  });
  return {
    ...row,
    cases: cases.map(({ flakes, changes, ...rest }) => ({
      ...rest,
      state: rest.state !== "removed" && flakes.length > 0 ? "flaky" : rest.state,
      changes: changes.map((change) => ({ ...change, subject: change.message.split("\n", 1).join() })),
    })),
  };
}
