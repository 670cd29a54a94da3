import { constants, gunzipSync } from "node:zlib";
import { InvalidReport, quote } from "@/lib/coverage/formats/errors";
import { ReportTooLarge } from "@/lib/coverage/report-size";
import { isGzip, unpack } from "@/lib/coverage/unpack";
import { CoverloopError } from "@/lib/platform/errors";
import { type TestResults, UnreadableResults } from "@/lib/toolchains/results";
import { FORMATS } from "./formats";
import { MAX_RESULTS, MAX_RESULTS_BYTES, pastSizeLimit } from "./limits";

/** This much of a file's start tells whether it holds test results. */
export const HEAD_BYTES = 8192;

const WHAT_TO_SEND =
  "Send JUnit XML, the output of `xcresulttool get test-results tests`, Jest's or Vitest's JSON, or AVA's TAP.";

/** PowerShell's `>` writes UTF-16, with a byte order mark. */
function decoderFor([first]: Uint8Array): InstanceType<typeof TextDecoder> {
  return new TextDecoder(first === 0xff ? "utf-16le" : first === 0xfe ? "utf-16be" : "utf-8");
}

export function startsLikeResults(head: Uint8Array): boolean {
  try {
    const bytes = isGzip(head) ? gunzipSync(head, { finishFlush: constants.Z_SYNC_FLUSH }) : head;
    const text = decoderFor(bytes).decode(bytes.subarray(0, HEAD_BYTES));
    return FORMATS.some(({ start }) => start.test(text));
  } catch {
    return false;
  }
}

/** The text of plain or gzipped bytes. */
export async function* textOfResults(bytes: AsyncIterable<Uint8Array>): AsyncGenerator<string> {
  let decoder: ReturnType<typeof decoderFor> | undefined;
  for await (const chunk of unpack(bytes, MAX_RESULTS_BYTES)) {
    decoder ??= decoderFor(chunk);
    yield decoder.decode(chunk, { stream: true });
  }
}

/**
 * Reads test results of any format. Bad ones are a refusal that calls them `name`. An error of the stream itself, such as
 * a lost connection, passes through.
 */
export async function readResults(
  bytes: AsyncIterable<Uint8Array>,
  name?: string,
): Promise<TestResults & { format: string }> {
  const text = textOfResults(bytes);
  try {
    let head = "";
    for (let next = await text.next(); !next.done; next = await text.next()) {
      head += next.value;
      if (head.length >= HEAD_BYTES) break;
    }
    const format = FORMATS.find(({ start }) => start.test(head.slice(0, HEAD_BYTES)));
    if (!format) throw describeOther(head.trim());
    async function* whole(): AsyncGenerator<string> {
      yield head;
      yield* text;
    }
    const results = await format.read(whole());
    if (results.cases.length > MAX_RESULTS) throw UnreadableResults.tooMany(MAX_RESULTS);
    return { format: format.name, ...results };
  } catch (error) {
    throw asRefusal(error, name);
  } finally {
    await text.return(undefined);
  }
}

/** Any error that is not the report's fault comes back as it is. */
export function asRefusal(error: unknown, name?: string): unknown {
  const fault = error instanceof ReportTooLarge ? pastSizeLimit() : error;
  if (!(fault instanceof UnreadableResults || fault instanceof InvalidReport)) return error;
  const code = fault instanceof UnreadableResults && fault.isTooLarge ? "too-large" : "bad-input";
  const subject = name ? `the report of test results ${name}` : "the report of test results";
  return new CoverloopError(code, `Cannot read ${subject}: ${fault.message}.`, fault.fix);
}

function describeOther(head: string): UnreadableResults {
  if (!head) return new UnreadableResults("it is empty", "Check that the tests ran, and wrote it.");
  if (head.includes("\0")) return new UnreadableResults("it is an archive or another binary file", WHAT_TO_SEND);
  if (/^<\?xml[^<]*(<[\w]*)?$/.test(head)) return UnreadableResults.truncated("before its first element");
  const [start] = head.replace(/^<\?xml.*?\?>\s*/, "").split("\n", 1);
  return new UnreadableResults(`it is in no known format: it starts with ${quote(start)}`, WHAT_TO_SEND);
}
