import { z } from "zod";
import { db, type Prisma } from "@/lib/platform/database";
import type { Page, Paging } from "../page";

export const NamedCase = z.object({
  path: z.string(),
  suites: z.array(z.string()),
  name: z.string(),
  pullRequest: z.int().describe("The number of the pull request that added it."),
});
export type NamedCase = z.infer<typeof NamedCase>;

export const NAMED_CASE = {
  ...{ path: true, suites: true, name: true },
  afterMerge: { select: { pullRequest: { select: { number: true } } } },
} as const satisfies Prisma.MergedCaseSelect;

export function namedCaseOf({
  afterMerge,
  ...names
}: Prisma.MergedCaseGetPayload<{ select: typeof NAMED_CASE }>): NamedCase {
  return { ...names, pullRequest: afterMerge.pullRequest.number };
}

export const CiTime = z.object({
  durationMs: z.number().nullable().describe("The times of the timed cases, added up. Null if none is timed."),
  timedCases: z.int().describe("Those for which a report has given a time."),
  cases: z.int().describe("All the merged cases that are still there, whatever the range."),
});
export type CiTime = z.infer<typeof CiTime>;

export const TimedCase = NamedCase.extend({ id: z.int(), durationMs: z.number().nullable() });
export type TimedCase = z.infer<typeof TimedCase>;

export async function readCiTime(repositoryId: string): Promise<CiTime> {
  const [time] = await db().$queryRaw<[CiTime]>`
    select sum("durationMs") as "durationMs", count("durationMs")::int as "timedCases", count(*)::int as cases
    from "MergedCase" where "repositoryId" = ${repositoryId} and state <> 'removed'`;
  return time;
}

/** The timed cases that are still there, slowest first. */
export async function listSlowestCases(repositoryId: string, { offset, limit }: Paging): Promise<Page<TimedCase>> {
  const where: Prisma.MergedCaseWhereInput = { repositoryId, state: { not: "removed" }, durationMs: { not: null } };
  const [rows, total] = await Promise.all([
    db().mergedCase.findMany({
      where,
      select: { ...NAMED_CASE, id: true, durationMs: true },
      orderBy: [{ durationMs: "desc" }, { id: "asc" }],
      skip: offset,
      take: limit,
    }),
    db().mergedCase.count({ where }),
  ]);
  return { items: rows.map(({ id, durationMs, ...names }) => ({ id, durationMs, ...namedCaseOf(names) })), total };
}
