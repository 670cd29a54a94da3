import { InvalidReport } from "./formats/errors";

/** Holds for a report as it is sent, and again once it is unpacked. */
export const MAX_REPORT_BYTES = 2 ** 30;

export class ReportTooLarge extends InvalidReport {
  constructor() {
    super("it is larger than 1 GiB unpacked", "Send it in parts, such as one for each target: they merge.");
  }
}

export async function* withinLimit(
  bytes: AsyncIterable<Uint8Array>,
  maxBytes = MAX_REPORT_BYTES,
): AsyncGenerator<Uint8Array> {
  let size = 0;
  for await (const chunk of bytes) {
    size += chunk.length;
    if (size > maxBytes) throw new ReportTooLarge();
    yield chunk;
  }
}
