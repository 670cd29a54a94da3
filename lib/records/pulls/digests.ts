import { db, type Prisma } from "@/lib/platform/database";
import { storableJson } from "@/lib/platform/text";
import type { Evidence } from "@/lib/verification/verdict";
import { measuredFilesOf } from "../results/measured-files";

export type Digest = Omit<Prisma.PullRequestDigestCreateManyInput, "pullRequestId">;

export async function saveDigest(pullRequestId: string, { seenAt, ...rest }: Digest): Promise<void> {
  const digest = { ...storableJson(rest), seenAt };
  await db().pullRequestDigest.upsert({
    where: { pullRequestId },
    create: { pullRequestId, ...digest },
    update: digest,
  });
}

type ProvenFigure =
  "testCases" | "executableLines" | "coveredBefore" | "coveredAfter" | "faultsCaught" | "faultsPossible";

export function provenFigures(evidence: Evidence | undefined): Pick<Digest, ProvenFigure | "measuredFiles"> {
  const sum = (count: "executableLines" | "coveredBefore" | "coveredAfter"): number =>
    (evidence?.coverage ?? []).reduce((total, file) => total + file[count], 0);
  return {
    testCases: evidence?.testsAdded ?? 0,
    executableLines: sum("executableLines"),
    coveredBefore: sum("coveredBefore"),
    coveredAfter: sum("coveredAfter"),
    measuredFiles: measuredFilesOf(evidence),
    faultsCaught: evidence?.strength?.caught ?? 0,
    faultsPossible: evidence?.strength?.possible ?? 0,
  };
}
