import { db, type Repository } from "@/lib/platform/database";
import { CoverloopError, messageOf } from "@/lib/platform/errors";
import { DAY_MS } from "@/lib/platform/time";
import { enqueue } from "@/lib/queue/jobs";
import { listProblems } from "@/lib/settings/problems";
import type { Settings } from "@/lib/settings/settings";
import { holdsResults, receiveStoredResults, takenResults } from "@/lib/test-results/from-bucket";
import { ReportLabels } from "../intake/labels";
import { digestOf, isForOtherBranch, noteRefusal, receiveReport, saveReceipt } from "../intake/receive";
import { isRefusal, refusalOf } from "../read-report";
import { MAX_REPORT_BYTES, ReportTooLarge } from "../report-size";
import { Bucket, type StoredObject } from "./bucket";

/** Enough for the shards and merges between two polls; it also bounds what the first poll loads. */
const NEWEST_REPORTS = 50;
/** Test results often come as a file for each class, and only so many may wait for a worker. Another poll takes the rest. */
const OBJECTS_PER_POLL = 500;
/** A failing poll has one receipt, which goes when a poll works. */
const FAILED_POLL = { source: "s3", digest: "failed poll" } as const;

type Location = Settings["coverage"]["s3"];

/** Takes in the bucket's new reports, of coverage and of test results. What keeps it from doing so is shown as the last report's state. */
export async function pollBucket(
  repository: Repository,
  location: Location,
  signal?: AbortSignal,
  count = OBJECTS_PER_POLL,
): Promise<void> {
  const repositoryId = repository.id;
  const { polledTo } = await db().repository.update({ where: { id: repositoryId }, data: { lastPollAt: new Date() } });
  let bucket: Bucket | undefined;
  try {
    if (!location.bucket) throw new CoverloopError("setup", "No bucket is named.", "Set coverage.s3.bucket.");
    bucket = new Bucket(location.bucket, signal);
    await receiveNextObjects({ ...repository, polledTo }, bucket, location, count);
    await db().receivedReport.deleteMany({ where: { repositoryId, digest: FAILED_POLL.digest } });
  } catch (error) {
    signal?.throwIfAborted();
    await noteRefusal(repository, FAILED_POLL, messageOf(error));
  } finally {
    bucket?.close();
  }
}

/** Goes on where the last poll ended. It looks back too, since a slow upload is dated by its start. */
async function receiveNextObjects(
  repository: Repository,
  bucket: Bucket,
  location: Location,
  count: number,
): Promise<void> {
  const repositoryId = repository.id;
  const keys = { prefix: location.prefix.replace(/^\/+/, ""), suffix: location.suffix };
  const dayBeforeNewest = async (): Promise<Date> =>
    new Date(Number((await bucket.newest(1, keys))[0]?.modifiedAt ?? Date.now()) - DAY_MS);
  const since = repository.polledTo ?? (await dayBeforeNewest());
  const { before, after } = await bucket.around(since, count, keys);
  if (before.length + after.length === 0) {
    const cause = `Nothing in the bucket ${bucket.name} matches ${keys.prefix}*${keys.suffix}.`;
    throw new CoverloopError("setup", cause, "Check coverage.s3.prefix and coverage.s3.suffix.");
  }
  await receiveObjects(repository, bucket, [...after, ...before], since);
  await db().repository.update({ where: { id: repositoryId }, data: { polledTo: after[0]?.modifiedAt ?? since } });
  if (after.length >= count) await enqueue(db(), repository, "poll-reports", { repositoryId }, { priority: 1 });
}

/** The objects are newest first. No poll has looked at those from after `since`. */
async function receiveObjects(
  repository: Repository,
  bucket: Bucket,
  objects: StoredObject[],
  since: Date,
): Promise<void> {
  const digestFor = ({ key, version }: StoredObject): string => digestOf(bucket.name, key, version);
  const receipts = await db().receivedReport.findMany({
    where: { repositoryId: repository.id, digest: { in: objects.map(digestFor) } },
    select: { digest: true },
  });
  const seen = new Set(receipts.map(({ digest }) => digest));
  const results = await takenResults(repository.id, objects.map(digestFor));

  const [reports, newResults]: [StoredObject[], StoredObject[]] = [[], []];
  for (const object of objects.filter((each) => !results.has(digestFor(each)))) {
    const hasRoom = reports.length < NEWEST_REPORTS;
    if (!hasRoom && object.modifiedAt <= since) break;
    if (!seen.has(digestFor(object)) && (await holdsResults(bucket, object))) newResults.push(object);
    else if (hasRoom) reports.push(object);
  }

  const unseen = [];
  for (const object of reports.filter((other) => !seen.has(digestFor(other)))) {
    const { commit, branch, date } = await bucket.labels(object.key);
    unseen.push({ object, labels: ReportLabels.safeParse({ commit, branch, date }) });
  }
  const isUnlabelled = (labels: ReportLabels): boolean =>
    !labels.commit && !labels.date && !isForOtherBranch(repository, labels);
  const newestUnlabelled = unseen.find(({ labels }) => labels.data && isUnlabelled(labels.data))?.object;

  for (const { object, labels } of unseen.reverse()) {
    const name = `s3://${bucket.name}/${object.key}`;
    const delivery = { source: "s3", digest: digestFor(object), ...labels.data } as const;
    if (labels.error) {
      await noteRefusal(repository, delivery, `The metadata of ${name} is not valid:\n${listProblems(labels.error)}`);
    } else if (isUnlabelled(labels.data) && object !== newestUnlabelled) {
      // Placed by time alone, it could land on the newer one's commit and be merged with it.
      await saveReceipt(db(), repository.id, delivery, {
        state: "ignored",
        reason: `${name} names no commit, and is not the newest.`,
      });
    } else if (object.sizeBytes > MAX_REPORT_BYTES) {
      await noteRefusal(repository, delivery, refusalOf(new ReportTooLarge(), name).message);
    } else {
      const date = delivery.date ?? (delivery.commit ? undefined : object.modifiedAt);
      await receiveReport(repository, { ...delivery, date }, await bucket.bytes(object.key), name).catch((error) => {
        if (!isRefusal(error)) throw error;
      });
    }
  }
  for (const object of newResults.reverse()) await receiveStoredResults(repository, bucket, object, digestFor(object));
}
