import { Readable } from "node:stream";
import type { ReadableStream } from "node:stream/web";
import { db, type Repository } from "@/lib/platform/database";
import { CoverloopError } from "@/lib/platform/errors";
import type { ReportLabels } from "./labels";
import type { Receipt } from "./receipts";
import { noteRefusal, receiveReport } from "./receive";

export const SENT_AS_FORM =
  "The report was sent as a form. Send it as the whole body, as `curl --data-binary @FILE` does.";

/** Reads the request's body as it arrives, so memory follows the files in a report and not its bytes. */
export async function receiveUpload(
  repositoryId: string,
  labels: ReportLabels,
  request: Request,
): Promise<Receipt & { duplicate: boolean }> {
  const repository = await takerOfReports(repositoryId);
  const delivery = { source: "upload", ...labels } as const;
  if (isForm(request)) {
    await noteRefusal(repository, delivery, SENT_AS_FORM);
    throw new CoverloopError("bad-input", SENT_AS_FORM);
  }
  return receiveReport(repository, delivery, (request.body as ReadableStream<Uint8Array> | null) ?? Readable.from([]));
}

export async function takerOfReports(repositoryId: string): Promise<Repository> {
  const repository = await db().repository.findUniqueOrThrow({ where: { id: repositoryId } });
  if (repository.generated)
    throw new CoverloopError("conflict", "This repository is generated data, and takes no reports.");
  return repository;
}

export function isForm({ headers }: Request): boolean {
  return /^multipart\//i.test(headers.get("content-type") ?? "");
}
