import { z } from "zod";
import { db, type Prisma } from "@/lib/platform/database";
import type { Page, Paging } from "../page";
import { periodOf, type RangeQuery } from "../range";
import { NAMED_CASE, NamedCase, namedCaseOf } from "./cases";

export const FlakeView = NamedCase.extend({
  id: z.int(),
  commit: z.string().describe("The case both passed and failed on it."),
  message: z.string().describe("Why it failed."),
  seenAt: z.date(),
  endedAt: z.date().nullable().describe("When the case was fixed, changed or removed."),
  stage: z.enum(["waiting", "reproducing", "fixing", "removing", "fixed", "removed", "stopped"]),
  reason: z
    .string()
    .nullable()
    .describe("Why it waits or stopped, how it was reproduced, or why it is removed. Markdown."),
  needsPerson: z.boolean(),
  runId: z.string().nullable().describe("The run that fixes or removes the case."),
  remedy: z
    .object({ number: z.int(), title: z.string(), state: z.enum(["open", "merged", "closed"]) })
    .nullable()
    .describe("That run's pull request."),
});
export type FlakeView = z.infer<typeof FlakeView>;

export const FlakeCounts = z.object({
  open: z.int().describe("Cases that are flaky now, whatever the range."),
  fixed: z.int().describe("Flakes that Coverloop's fix ended in the range."),
  removed: z.int().describe("Flakes that Coverloop's removal of the case ended in the range."),
});
export type FlakeCounts = z.infer<typeof FlakeCounts>;

export async function countFlakes(repositoryId: string, range: RangeQuery): Promise<FlakeCounts> {
  const { from, until } = periodOf(range);
  const [counts] = await db().$queryRaw<[FlakeCounts]>`
    select count(*) filter (where "endedAt" is null)::int as open, count(*) filter (where stage = 'fixed')::int as fixed,
      count(*) filter (where stage = 'removed')::int as removed
    from "Flake"
    where "repositoryId" = ${repositoryId} and ("endedAt" is null or ("endedAt" >= ${from} and "endedAt" < ${until}))`;
  return counts;
}

/** The open flakes, led by those that need a person, and then those that ended in the range, newest first. */
export async function listFlakes(
  repositoryId: string,
  { offset, limit, ...range }: Partial<Paging> & RangeQuery,
): Promise<Page<FlakeView>> {
  const { from, until } = periodOf(range);
  const where: Prisma.FlakeWhereInput = {
    repositoryId,
    OR: [{ endedAt: null }, { endedAt: { gte: from, lt: until } }],
  };
  const [rows, total] = await Promise.all([
    db().flake.findMany({
      where,
      include: {
        case: { select: NAMED_CASE },
        run: { select: { pullRequest: { select: { number: true, title: true, state: true } } } },
      },
      orderBy: [{ endedAt: { sort: "desc", nulls: "first" } }, { needsPerson: "desc" }, { id: "desc" }],
      skip: offset,
      take: limit,
    }),
    db().flake.count({ where }),
  ]);
  const items = rows.map((flake) => ({
    ...flake,
    ...namedCaseOf(flake.case),
    needsPerson: flake.needsPerson && !flake.endedAt,
    remedy: flake.run?.pullRequest ?? null,
  }));
  return { items, total };
}
