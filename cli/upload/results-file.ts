import { createReadStream, createWriteStream } from "node:fs";
import { stat } from "node:fs/promises";
import path from "node:path";
import { pipeline } from "node:stream/promises";
import { createGzip } from "node:zlib";
import { CoverloopError } from "@/lib/platform/errors";
import { MAX_RESULTS_BYTES, pastSizeLimit } from "@/lib/test-results/limits";
import { asRefusal, textOfResults } from "@/lib/test-results/read-results";
import { exportFromBundle } from "./report-file";

/** Writes the files into the scratch folder as one gzipped report. */
export async function prepareResults(name: string, files: string[], scratch: string): Promise<string> {
  if (files.length === 0)
    throw new CoverloopError(
      "bad-input",
      `The folder ${name} holds no JUnit XML.`,
      "Check that the tests ran, or name the report itself.",
    );
  let sizeBytes = 0;
  for (const file of files) sizeBytes += (await stat(file)).size;
  if (sizeBytes > MAX_RESULTS_BYTES) throw asRefusal(pastSizeLimit(), name);

  async function* joined(): AsyncGenerator<string> {
    for (const file of files) yield* textOfResults(createReadStream(file));
  }
  const packed = path.join(scratch, "results.gz");
  await pipeline(joined, createGzip(), createWriteStream(packed)).catch((error) => {
    throw asRefusal(error, name);
  });
  return packed;
}

export async function prepareBundleResults(bundle: string, scratch: string): Promise<string> {
  const command = ["xcresulttool", "get", "test-results", "tests", "--path"];
  const file = await exportFromBundle(
    command,
    bundle,
    path.join(scratch, "tests.json"),
    "Its test results need Xcode 16 or later.",
  );
  return prepareResults(bundle, [file], scratch);
}
