import { createReadStream } from "node:fs";
import { readdir, stat } from "node:fs/promises";
import path from "node:path";
import { buffer } from "node:stream/consumers";
import { HEAD_BYTES, startsLikeResults } from "@/lib/test-results/read-results";

export type Input = { kind: "coverage" | "bundle"; path: string } | { kind: "results"; path: string; files: string[] };

/** A file that cannot be read counts as a coverage report, whose upload then says what is wrong with it. */
export async function classify(given: string): Promise<Input> {
  if (/\.xcresult[\\/]*$/.test(given)) return { kind: "bundle", path: given };
  const stats = await stat(given).catch(() => null);
  if (stats?.isDirectory()) return { kind: "results", path: given, files: await resultsIn(given) };
  // A pipe can be read only once.
  const isResults = stats?.isFile() && (await holdsResults(given));
  return isResults ? { kind: "results", path: given, files: [given] } : { kind: "coverage", path: given };
}

/** Gradle writes a file for each class, in a folder for each task. */
async function resultsIn(folder: string): Promise<string[]> {
  const files = [];
  for (const name of (await readdir(folder, { recursive: true })).filter((each) => each.endsWith(".xml")).sort())
    if (await holdsResults(path.join(folder, name))) files.push(path.join(folder, name));
  return files;
}

function holdsResults(file: string): Promise<boolean> {
  return buffer(createReadStream(file, { end: HEAD_BYTES - 1 })).then(startsLikeResults, () => false);
}
