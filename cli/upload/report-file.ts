import { createReadStream, createWriteStream } from "node:fs";
import { stat } from "node:fs/promises";
import path from "node:path";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { createGzip } from "node:zlib";
import { execa } from "execa";
import { refusalOf } from "@/lib/coverage/read-report";
import { MAX_REPORT_BYTES, ReportTooLarge } from "@/lib/coverage/report-size";
import { CoverloopError, messageOf } from "@/lib/platform/errors";

/** Has one of Xcode's tools write what it reads from the bundle to `target`. */
export async function exportFromBundle(
  command: string[],
  bundle: string,
  target: string,
  fix: string,
): Promise<string> {
  const { failed, code, stderr } = await execa("xcrun", [...command, path.resolve(bundle)], {
    stdout: { file: target },
    buffer: { stdout: false },
    reject: false,
  });
  if (!failed) return target;
  if (code === "ENOENT")
    throw new CoverloopError(
      "setup",
      `Converting ${bundle} needs xcrun, which this machine lacks.`,
      "Upload it from a Mac with Xcode.",
    );
  throw new CoverloopError("bad-input", `${command[0]} cannot read ${bundle}:\n${stderr.trim()}`, fix);
}

async function* gzipOnce(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  const rest = chunks[Symbol.asyncIterator]();
  const { value: first = Buffer.alloc(0) } = await rest.next();
  async function* whole(): AsyncGenerator<Buffer> {
    yield first;
    yield* { [Symbol.asyncIterator]: () => rest };
  }
  yield* first[0] === 0x1f && first[1] === 0x8b ? whole() : Readable.from(whole()).compose(createGzip());
}

/** Writes the report into the scratch folder, gzipped: a tenth to send, and it can be sent again. */
export async function prepareReport(report: string, scratch: string): Promise<string> {
  const file = /\.xcresult[\\/]*$/.test(report)
    ? await exportFromBundle(
        ["xccov", "view", "--report", "--json"],
        report,
        path.join(scratch, "xccov.json"),
        "Run the tests with -enableCodeCoverage YES.",
      )
    : report;
  // Packing it would take long, only for the server to refuse it.
  const sizeBytes = (await stat(file).catch(() => null))?.size ?? 0;
  if (sizeBytes > MAX_REPORT_BYTES) throw refusalOf(new ReportTooLarge(), report);
  const packed = path.join(scratch, "report.gz");
  await pipeline(createReadStream(file), gzipOnce, createWriteStream(packed)).catch((error) => {
    throw new CoverloopError(
      "bad-input",
      `Cannot read ${report}: ${messageOf(error)}.`,
      "Give a coverage report, test results, or an .xcresult bundle.",
    );
  });
  return packed;
}
