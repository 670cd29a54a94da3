import { createHash } from "node:crypto";
import { gunzipSync, gzipSync } from "node:zlib";
import { digestOf, readDelivered } from "@/lib/coverage/intake/receive";
import { isRefusal } from "@/lib/coverage/read-report";
import { db, type Prisma, type ReportSource, type Repository } from "@/lib/platform/database";
import { CoverloopError } from "@/lib/platform/errors";
import { abridge, storable } from "@/lib/platform/text";
import { enqueue } from "@/lib/queue/jobs";
import type { ResultsLabels } from "./labels";
import { type Observation, type Observed, observe } from "./observations";
import { loadOurCases } from "./our-cases";
import { readResults } from "./read-results";
import { type ResultsReceipt, receiptOf } from "./receipts";

export interface ResultsDelivery extends Partial<ResultsLabels> {
  source: ReportSource;
  /** Tells it from other reports, if something other than its content does. */
  digest?: string;
}

/** What waits in a receipt for a worker. */
export interface Content {
  observations: Observation[];
  folder?: string;
  run?: string;
}

export type Received = ResultsReceipt & { duplicate: boolean };
type Outcome = Omit<Prisma.ReceivedResultsCreateManyInput, "repositoryId" | "source" | "digest">;

/** Older receipts are deleted, and no more than this many wait. */
export const KEPT_RECEIPTS = 1000;

/** Reads test results, and leaves what they say about our cases for a worker. Bad ones are noted, and their error thrown. */
export async function receiveResults(
  repository: Repository,
  delivery: ResultsDelivery & ResultsLabels,
  bytes: AsyncIterable<Uint8Array>,
  name?: string,
): Promise<Received> {
  if (
    (await db().receivedResults.count({ where: { repositoryId: repository.id, state: "waiting" } })) >= KEPT_RECEIPTS
  ) {
    const cause = `${KEPT_RECEIPTS} reports of test results are already waiting for a worker.`;
    throw new CoverloopError(
      "outage",
      cause,
      "Check that a worker runs and can fetch the repository, then send it again.",
    );
  }
  const hash = createHash("sha256");
  async function* hashed(): AsyncGenerator<Uint8Array> {
    for await (const chunk of bytes) {
      hash.update(chunk);
      yield chunk;
    }
  }
  const { format, cases: results } = await readDelivered(hashed(), (body) => readResults(body, name)).catch(
    async (error) => {
      if (isRefusal(error)) await noteUnused(repository, delivery, "refused", error.message);
      throw error;
    },
  );
  const { commit, branch, variant, run, folder } = delivery;
  const digest = delivery.digest ?? digestOf(hash.digest(), commit, branch, variant, run, folder);
  const labelled = { ...delivery, digest };
  const report = { format, results: results.length };
  const cases = await loadOurCases(repository.id);
  if (cases.length > 0) return saveObserved(repository, labelled, report, observe(results, cases, folder));
  return save(repository, labelled, { ...report, state: "ignored", reason: "No test of Coverloop's has merged yet." });
}

/** Results without a case of ours wait too: their commit may be the one that removed a failing case. */
export function saveObserved(
  repository: Repository,
  delivery: ResultsDelivery & { digest: string },
  report: Pick<Outcome, "format" | "results">,
  { observations, ambiguous }: Observed,
): Promise<Received> {
  const countCases = (some: Observation[]): number => new Set(some.map(({ caseId }) => caseId)).size;
  const content: Content = { observations, folder: delivery.folder, run: delivery.run };
  return save(repository, delivery, {
    ...report,
    state: "waiting",
    cases: countCases(observations),
    failed: countCases(observations.filter(({ failure }) => failure)),
    ambiguous,
    content: new Uint8Array(gzipSync(JSON.stringify(content), { level: 1 })),
  });
}

export function unpackContent(content: Uint8Array): Content {
  return JSON.parse(gunzipSync(content).toString());
}

export async function noteUnused(
  repository: Repository,
  delivery: ResultsDelivery,
  state: "refused" | "ignored",
  cause: string,
): Promise<void> {
  const reason = storable(abridge(cause, 4000));
  await save(
    repository,
    { ...delivery, digest: delivery.digest ?? digestOf(reason, delivery.commit) },
    { state, reason },
  );
}

/** A duplicate is recorded again, which changes nothing unless its commit or our cases were not known the first time. */
function save(
  repository: Repository,
  delivery: ResultsDelivery & { digest: string },
  outcome: Outcome,
): Promise<Received> {
  const repositoryId = repository.id;
  const { source, digest, commit, branch, variant } = delivery;
  const values = { source, commit, branch, variant, reason: null, content: null, receivedAt: new Date(), ...outcome };
  return db().$transaction(async (tx) => {
    const duplicate = (await tx.receivedResults.count({ where: { repositoryId, digest } })) > 0;
    const row = await tx.receivedResults.upsert({
      where: { repositoryId_digest: { repositoryId, digest } },
      create: { repositoryId, digest, ...values },
      update: values,
      omit: { content: true },
    });
    await tx.$executeRaw`
      delete from "ReceivedResults" where id = any(array(
        select id from "ReceivedResults" where state <> 'waiting' and id = any(array(
          select id from "ReceivedResults" where "repositoryId" = ${repositoryId}
          order by "receivedAt" desc, id desc offset ${KEPT_RECEIPTS}))
        for update skip locked))`;
    if (row.state === "waiting") await enqueue(tx, repository, "record-results", { repositoryId });
    return { ...receiptOf(row), duplicate };
  });
}
