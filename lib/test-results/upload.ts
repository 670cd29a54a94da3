import { Readable } from "node:stream";
import type { ReadableStream } from "node:stream/web";
import { isForm, SENT_AS_FORM, takerOfReports } from "@/lib/coverage/intake/upload";
import { CoverloopError } from "@/lib/platform/errors";
import type { ResultsLabels } from "./labels";
import { noteUnused, type Received, receiveResults } from "./receive";

export async function receiveResultsUpload(
  repositoryId: string,
  labels: ResultsLabels,
  request: Request,
): Promise<Received> {
  const repository = await takerOfReports(repositoryId);
  const delivery = { source: "upload", ...labels } as const;
  if (isForm(request)) {
    await noteUnused(repository, delivery, "refused", SENT_AS_FORM);
    throw new CoverloopError("bad-input", SENT_AS_FORM);
  }
  return receiveResults(repository, delivery, (request.body as ReadableStream<Uint8Array> | null) ?? Readable.from([]));
}
