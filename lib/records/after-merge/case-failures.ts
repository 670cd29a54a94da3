import { isDeepStrictEqual } from "node:util";
import { type CaseFailure, db } from "@/lib/platform/database";

export type FailureValues = Omit<CaseFailure, "id">;

/** Makes these stored failures of one case into the wanted ones. It writes only what differs. */
export async function replaceFailures(stored: CaseFailure[], wanted: FailureValues[]): Promise<void> {
  const gone = stored.filter(({ failedOn }) => !wanted.some((failure) => failure.failedOn === failedOn));
  const writes = wanted.flatMap((data) => {
    const before = stored.find(({ failedOn }) => failedOn === data.failedOn);
    if (!before) return db().caseFailure.create({ data });
    return isDeepStrictEqual(before, { ...data, id: before.id })
      ? []
      : db().caseFailure.update({ where: { id: before.id }, data });
  });
  if (gone.length + writes.length === 0) return;
  await db().$transaction([
    db().caseFailure.deleteMany({ where: { id: { in: gone.map(({ id }) => id) } } }),
    ...writes,
  ]);
}

/** Deletes the failures that never ended and that no results have shown since, as on a branch that was given up. */
export async function dropAbandonedFailures(repositoryId: string, since: Date): Promise<void> {
  await db().caseFailure.deleteMany({ where: { repositoryId, outcome: "failing", seenAt: { lt: since } } });
}
