import { createHash } from "node:crypto";
import { db, type Prisma, type ReportSource, type Repository, type Transaction } from "@/lib/platform/database";
import { CoverloopError, messageOf } from "@/lib/platform/errors";
import { abridge, storable } from "@/lib/platform/text";
import { enqueue } from "@/lib/queue/jobs";
import { isRefusal, readReportStream } from "../read-report";
import { packContent } from "./content";
import type { ReportLabels } from "./labels";
import { type Receipt, receiptOf } from "./receipts";

export interface Delivery extends ReportLabels {
  source: ReportSource;
  /** Tells it from other reports, if something other than its content does. */
  digest?: string;
}

type Outcome = Pick<Prisma.ReceivedReportCreateManyInput, "state" | "reason" | "format" | "content" | "files">;

export function digestOf(...parts: (string | Uint8Array | undefined)[]): string {
  return parts.reduce((hash, part) => hash.update(part ?? "").update("\0"), createHash("sha256")).digest("hex");
}

/** Reads a report and leaves it for a worker. A bad one is recorded as refused, and its error thrown. */
export async function receiveReport(
  repository: Repository,
  delivery: Delivery,
  bytes: AsyncIterable<Uint8Array>,
  name?: string,
): Promise<Receipt & { duplicate: boolean }> {
  const { format, files } = await readDelivered(bytes, (body) => readReportStream(body, name)).catch(async (error) => {
    if (isRefusal(error)) await noteRefusal(repository, delivery, error.message);
    throw error;
  });
  const { commit, branch, date, folder } = delivery;
  // Two modules may each report a src/index.ts.
  const content = await packContent(folder ? files.map((file) => ({ sourceRoots: [folder], ...file })) : files);
  const digest = delivery.digest ?? digestOf(content, commit, branch, date?.toISOString());
  const outcome: Outcome = isForOtherBranch(repository, delivery)
    ? { state: "ignored", reason: `It is for ${branch}; only ${repository.defaultBranch} counts.` }
    : { state: "waiting", content };

  return db().$transaction(async (tx) => {
    const repositoryId = repository.id;
    const earlier = await tx.receivedReport.findFirst({ where: { repositoryId, digest }, omit: { content: true } });
    // Sent again without a commit, it is a retry, unless other reports came between: coverage can return to what it was.
    const isRetry =
      earlier !== null &&
      !(await tx.receivedReport.count({
        where: { repositoryId, state: { in: ["waiting", "recorded"] }, receivedAt: { gt: earlier.receivedAt } },
      }));
    const placed = { ...delivery, digest, commit: commit ?? ((isRetry && earlier.commit) || undefined) };
    // A duplicate is recorded again, which changes nothing unless the path prefixes have.
    const receipt = await saveReceipt(tx, repositoryId, placed, { ...outcome, format, files: files.length });
    if (receipt.state === "waiting") await enqueue(tx, repository, "record-reports", { repositoryId });
    return { ...receipt, duplicate: earlier !== null };
  });
}

export function isForOtherBranch({ defaultBranch }: Repository, { branch }: ReportLabels): boolean {
  return branch !== undefined && branch !== defaultBranch && branch !== `origin/${defaultBranch}`;
}

/** A connection that breaks says nothing about the report, so it is no refusal. */
export async function readDelivered<Report>(
  bytes: AsyncIterable<Uint8Array>,
  read: (bytes: AsyncIterable<Uint8Array>) => Promise<Report>,
): Promise<Report> {
  let broken: CoverloopError | undefined;
  const chunks = bytes[Symbol.asyncIterator]();
  const next = (): Promise<IteratorResult<Uint8Array>> =>
    chunks.next().catch((error) => {
      broken = new CoverloopError("outage", `The report did not arrive whole: ${messageOf(error)}.`, "Send it again.");
      throw broken;
    });
  // Without `return`, a refusal leaves the connection open for the answer.
  return read({ [Symbol.asyncIterator]: () => ({ next }) }).catch((error) => {
    throw broken ?? error;
  });
}

/** Shown as the last report's state. Another branch's bad report is not. */
export async function noteRefusal(repository: Repository, delivery: Delivery, cause: string): Promise<void> {
  const state = isForOtherBranch(repository, delivery) ? "ignored" : "refused";
  const reason = storable(abridge(cause, 4000));
  const digest = delivery.digest ?? digestOf(state, reason, delivery.commit);
  await saveReceipt(db(), repository.id, { ...delivery, digest }, { state, reason });
}

export async function saveReceipt(
  tx: Transaction,
  repositoryId: string,
  { source, digest, commit, branch, date }: Delivery & { digest: string },
  outcome: Outcome,
): Promise<Receipt> {
  const fresh = {
    reason: null,
    content: null,
    unmatchedCount: 0,
    ambiguousCount: 0,
    unmapped: {},
    receivedAt: new Date(),
  };
  const values = { ...fresh, source, commit: commit ?? null, branch: branch ?? null, date: date ?? null, ...outcome };
  return receiptOf(
    await tx.receivedReport.upsert({
      where: { repositoryId_digest: { repositoryId, digest } },
      create: { repositoryId, digest, ...values },
      update: values,
      omit: { content: true },
    }),
  );
}
