import { lstat } from "node:fs/promises";
import { type Blob, describeBlobs, parseRawDiff, type RawChange, rawDiff, readablePath } from "./blobs";
import type { Git } from "./git";

const MB = 1_000_000;

const CHANGE_LIMITS = {
  files: 1000,
  /** New files, and the new lines of edited ones. */
  addedBytes: 10 * MB,
  /** The part of that which is source code. A syntax tree takes several hundred times the memory of its text. */
  addedCodeBytes: 0.5 * MB,
  /** The files that are edited or deleted, as they were. A diff has to read them. */
  touchedBytes: 50 * MB,
};

type AddedLimit = "addedBytes" | "addedCodeBytes";

export class ChangeTooLarge extends Error {
  constructor(
    cause: string,
    /** The file that weighs most, or one of too many. */
    readonly path: string,
  ) {
    super(`The change is too large: ${cause}. Keep it small, and let tests build large data when they run.`);
  }
}

/** 0 for a side on which there is no file. */
interface Sizes {
  rawPath: string;
  before: number;
  after: number;
}

const megabytes = (bytes: number): string => `${(Math.ceil(bytes / (MB / 10)) / 10).toLocaleString("en-US")} MB`;
const sum = (numbers: number[]): number => numbers.reduce((total, number) => total + number, 0);

function tooManyFiles(rawPath: string): ChangeTooLarge {
  const limit = CHANGE_LIMITS.files.toLocaleString("en-US");
  return new ChangeTooLarge(`it has more files than the limit of ${limit}`, readablePath(rawPath));
}

/** The entry at this index of git's -z output, found without splitting a list that may have millions. */
function entryAt(output: Buffer, index: number): string | undefined {
  let start = 0;
  for (let passed = 0; passed < index && start < output.length; passed++) start = output.indexOf(0, start) + 1;
  return start < output.length ? output.toString("latin1", start, output.indexOf(0, start)) : undefined;
}

function heaviest(files: Sizes[], weigh: (file: Sizes) => number): string {
  return readablePath(files.reduce((most, file) => (weigh(file) > weigh(most) ? file : most)).rawPath);
}

function tooMuchAdded(bytes: number, limit: AddedLimit, path: string): ChangeTooLarge {
  const added = `${megabytes(bytes)}${limit === "addedCodeBytes" ? " of source code" : ""}`;
  return new ChangeTooLarge(`it adds ${added}, and the limit is ${megabytes(CHANGE_LIMITS[limit])}`, path);
}

/** What sizes alone can tell: a file gains at least as much as it grows. */
function checkSizes(files: Sizes[]): void {
  const growth = ({ before, after }: Sizes): number => Math.max(0, after - before);
  const grown = sum(files.map(growth));
  if (grown > CHANGE_LIMITS.addedBytes) throw tooMuchAdded(grown, "addedBytes", heaviest(files, growth));
  const touched = sum(files.map(({ before }) => before));
  if (touched > CHANGE_LIMITS.touchedBytes)
    throw new ChangeTooLarge(
      `it edits or deletes files of ${megabytes(touched)}, and the limit is ${megabytes(CHANGE_LIMITS.touchedBytes)}`,
      heaviest(files, ({ before }) => before),
    );
}

/**
 * Throws if the checkout's edits are past the limits, from names and sizes alone, so before git hashes or stores any.
 * With `accept`, only the tracked files that it takes are counted. Returns the raw paths of the files that it counted.
 */
export async function checkUnstagedSize(git: Git, accept?: (path: string) => boolean): Promise<string[]> {
  const [untracked, edits] = await Promise.all([
    accept ? Buffer.alloc(0) : git.bytes(["ls-files", "-z", "--others", "--exclude-standard"]),
    git.bytes(["diff-files", "--ignore-submodules", "-z"]),
  ]);
  const surplus = entryAt(untracked, CHANGE_LIMITS.files);
  if (surplus) throw tooManyFiles(surplus);

  const tracked = parseRawDiff(edits).filter(({ rawPath }) => accept?.(readablePath(rawPath)) ?? true);
  const blobs = await describeBlobs(git, tracked);
  const measure = async ({ rawPath, oldId }: Pick<RawChange, "rawPath" | "oldId">): Promise<Sizes> => {
    const file = Buffer.concat([Buffer.from(`${git.cwd}/`), Buffer.from(rawPath, "latin1")]);
    const stats = await lstat(file).catch(() => null);
    return { rawPath, before: blobs.get(oldId)?.size ?? 0, after: stats && !stats.isDirectory() ? stats.size : 0 };
  };
  const added = untracked.toString("latin1").split("\0").slice(0, -1);
  const files = await Promise.all([...tracked, ...added.map((rawPath) => ({ rawPath }))].map(measure));
  // A formatter may write every file again as it was. Only its hash tells, so `measureChange` counts those.
  checkSizes(files.filter(({ before, after }) => before !== after));
  return files.map(({ rawPath }) => rawPath);
}

export interface MeasuredFile {
  rawPath: string;
  before?: Blob;
  after?: Blob;
}

/** The files that differ between two commits or trees. Throws if the change is past the limits, before it is read. */
export async function measureChange(
  git: Git,
  from: string,
  to: string,
  isCode: (path: string) => unknown,
): Promise<MeasuredFile[]> {
  const diff = await rawDiff(git, from, to);
  // Each file has two entries: its modes and ids, and its path.
  const surplus = entryAt(diff, 2 * CHANGE_LIMITS.files + 1);
  if (surplus) throw tooManyFiles(surplus);

  const changes = parseRawDiff(diff);
  const blobs = await describeBlobs(git, changes);
  const files = changes.map(({ rawPath, oldId, newId }) => ({
    rawPath,
    before: blobs.get(oldId),
    after: blobs.get(newId),
  }));
  checkSizes(files.map(sizesOf));
  await checkAdded(git, files, "addedBytes");
  await checkAdded(
    git,
    files.filter(({ rawPath }) => isCode(readablePath(rawPath))),
    "addedCodeBytes",
  );
  return files;
}

function sizesOf({ rawPath, before, after }: MeasuredFile): Sizes {
  return { rawPath, before: before?.size ?? 0, after: after?.size ?? 0 };
}

/** Each file counts whole, until its diff shows that it gains less. The largest are looked at first. */
async function checkAdded(git: Git, files: MeasuredFile[], limit: AddedLimit): Promise<void> {
  const counted = files.map((file) => ({ file, ...sizesOf(file) })).sort((one, other) => other.after - one.after);
  const total = (): number => sum(counted.map(({ after }) => after));
  for (const entry of counted) if (total() > CHANGE_LIMITS[limit]) entry.after = await bytesAdded(git, entry.file);
  if (total() > CHANGE_LIMITS[limit])
    throw tooMuchAdded(
      total(),
      limit,
      heaviest(counted, ({ after }) => after),
    );
}

async function bytesAdded(git: Git, { before, after }: MeasuredFile): Promise<number> {
  if (!before || !after || before.largeFileId || after.largeFileId) return after?.size ?? 0;
  // As text whatever its attributes, since teams often mark an Xcode project as binary.
  const options = ["--text", "-U0", "--no-ext-diff", "--no-textconv", "--no-color"];
  const patch = await git.bytes(["diff", ...options, before.id, after.id]);
  let bytes = 0;
  const firstHunk = patch.indexOf("\n@@");
  for (let start = patch.indexOf("\n+", firstHunk); start >= 0; start = patch.indexOf("\n+", start + 1))
    bytes += patch.indexOf("\n", start + 1) - start - 1;
  return bytes;
}
