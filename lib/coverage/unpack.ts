import { pipeline, Readable } from "node:stream";
import { finished } from "node:stream/promises";
import { StringDecoder } from "node:string_decoder";
import { createGunzip } from "node:zlib";
import { InvalidReport, truncated } from "./formats/errors";
import { withinLimit } from "./report-size";
import { Spool } from "./spool";

/** V8 allocates strings of 128 KiB and more in a slower way. */
const CHUNK_BYTES = 120 * 1024;
/** Bytes that are only counted never become strings, and larger chunks of them are quicker. */
const COUNTED_CHUNK_BYTES = 2 ** 20;

/** The text of plain or gzipped bytes. */
export async function* unpackText(bytes: AsyncIterable<Uint8Array>): AsyncGenerator<string> {
  const decoder = new StringDecoder();
  for await (const chunk of unpack(bytes)) {
    for (let at = 0; at < chunk.length; at += CHUNK_BYTES) yield decoder.write(chunk.subarray(at, at + CHUNK_BYTES));
  }
  yield decoder.end();
}

export function isGzip(start: Uint8Array): boolean {
  return start[0] === 0x1f && start[1] === 0x8b;
}

/** The bytes, unpacked if they are gzipped. Past the limit, it throws `ReportTooLarge`. */
export async function* unpack(bytes: AsyncIterable<Uint8Array>, maxBytes?: number): AsyncGenerator<Uint8Array> {
  const rest = bytes[Symbol.asyncIterator]();
  async function* whole(start: Uint8Array): AsyncGenerator<Uint8Array> {
    yield start;
    yield* { [Symbol.asyncIterator]: () => rest };
  }
  try {
    let start = Buffer.alloc(0);
    while (start.length < 2) {
      const { value, done } = await rest.next();
      if (done) break;
      start = Buffer.concat([start, value]);
    }
    const sent = withinLimit(whole(start), maxBytes);
    yield* isGzip(start) ? gunzipWithinLimit(sent, maxBytes) : sent;
  } finally {
    await rest.return?.();
  }
}

/**
 * Unpacks twice, first only to count: that is many times quicker than parsing up to the limit, and gzip's own note of
 * the size cannot be relied on.
 */
async function* gunzipWithinLimit(bytes: AsyncIterable<Uint8Array>, maxBytes?: number): AsyncGenerator<Uint8Array> {
  const spool = new Spool();
  try {
    await finished(Readable.from(withinLimit(gunzip(spool.record(bytes), COUNTED_CHUNK_BYTES), maxBytes)).resume());
    yield* gunzip(spool.replay(), CHUNK_BYTES);
  } finally {
    await spool.close();
  }
}

async function* gunzip(bytes: AsyncIterable<Uint8Array>, chunkSize: number): AsyncGenerator<Uint8Array> {
  try {
    // The pipeline's errors reach the reader of its last stream.
    yield* pipeline(Readable.from(bytes, { objectMode: false }), createGunzip({ chunkSize }), () => {});
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (code === "Z_BUF_ERROR") throw truncated("inside its gzip data");
    throw code?.startsWith("Z_") ? new InvalidReport(`its gzip data is damaged: ${message}`) : error;
  }
}
