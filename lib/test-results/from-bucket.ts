import { isRefusal } from "@/lib/coverage/read-report";
import type { Bucket, StoredObject } from "@/lib/coverage/s3/bucket";
import { db, type Repository } from "@/lib/platform/database";
import { messageOf } from "@/lib/platform/errors";
import { listProblems } from "@/lib/settings/problems";
import { ResultsLabels } from "./labels";
import { MAX_RESULTS_BYTES, pastSizeLimit } from "./limits";
import { asRefusal, HEAD_BYTES, startsLikeResults } from "./read-results";
import { noteUnused, receiveResults } from "./receive";

/** Those of the digests that belong to test results which have been taken. */
export async function takenResults(repositoryId: string, digests: string[]): Promise<Set<string>> {
  const receipts = await db().receivedResults.findMany({
    where: { repositoryId, digest: { in: digests } },
    select: { digest: true },
  });
  return new Set(receipts.map(({ digest }) => digest));
}

export async function holdsResults(bucket: Bucket, { key, sizeBytes }: StoredObject): Promise<boolean> {
  return sizeBytes > 0 && startsLikeResults(await bucket.start(key, HEAD_BYTES));
}

/** A bad object is refused in its receipt, and throws nothing. */
export async function receiveStoredResults(
  repository: Repository,
  bucket: Bucket,
  { key, sizeBytes }: StoredObject,
  digest: string,
): Promise<void> {
  const name = `s3://${bucket.name}/${key}`;
  const { commit, branch, variant, run, folder } = await bucket.labels(key);
  const { data: labels, error } = ResultsLabels.safeParse({ commit, branch, variant, run, folder });
  const delivery = { source: "s3", digest } as const;
  if (error)
    return noteUnused(repository, delivery, "refused", `The metadata of ${name} is not valid:\n${listProblems(error)}`);
  if (sizeBytes > MAX_RESULTS_BYTES)
    return noteUnused(repository, { ...delivery, ...labels }, "refused", messageOf(asRefusal(pastSizeLimit(), name)));
  await receiveResults(repository, { ...delivery, ...labels }, await bucket.bytes(key), name).catch((fault) => {
    if (!isRefusal(fault)) throw fault;
  });
}
