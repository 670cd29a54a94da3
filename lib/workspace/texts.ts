import type { Git } from "./git";

/**
 * The texts of several blobs, from one git process. Each is named by its id, or as `commit:path`. Those that git does
 * not have are left out.
 */
export async function textsOf(git: Git, blobs: string[]): Promise<Map<string, string>> {
  const texts = new Map<string, string>();
  const names = [...new Set(blobs)].filter((name) => !name.includes("\n"));
  if (names.length === 0) return texts;
  const output = await git.bytes(["cat-file", "--batch=%(objectsize)"], { input: `${names.join("\n")}\n` });
  let offset = 0;
  for (const name of names) {
    const start = output.indexOf("\n", offset) + 1;
    const size = Number(output.toString("latin1", offset, start));
    if (!Number.isNaN(size)) texts.set(name, new TextDecoder().decode(output.subarray(start, start + size)));
    offset = Number.isNaN(size) ? start : start + size + 1;
  }
  return texts;
}
