import { db, type MergedCase } from "@/lib/platform/database";
import { DAY_MS, fromNow } from "@/lib/platform/time";

export type OurCase = Pick<MergedCase, "id" | "path" | "suites" | "name" | "displayName" | "fingerprint">;

/** Results for the commits before a removal may arrive after it. */
const REMOVED_DAYS = 7;

/** The merged cases that results can be about. Of two with one name and place, the one that is still there counts. */
export async function loadOurCases(repositoryId: string): Promise<OurCase[]> {
  const isRecentlyRemoved = { changes: { some: { seenAt: { gt: fromNow(-REMOVED_DAYS * DAY_MS) } } } };
  const cases = await db().mergedCase.findMany({
    where: { repositoryId, OR: [{ state: { not: "removed" } }, isRecentlyRemoved] },
    select: { id: true, path: true, suites: true, name: true, displayName: true, fingerprint: true, state: true },
  });
  const placeOf = ({ path, suites, name }: OurCase): string => JSON.stringify([path, suites, name]);
  const taken = new Set(cases.filter(({ state }) => state !== "removed").map(placeOf));
  return cases.filter((each) => each.state !== "removed" || !taken.has(placeOf(each)));
}
