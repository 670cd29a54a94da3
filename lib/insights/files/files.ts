import { z } from "zod";
import { LAYERS } from "@/lib/layers/layers";
import { db } from "@/lib/platform/database";
import type { Candidate, RankedFile, Ranking, SkippedFile } from "@/lib/selection/rank";
import { rankStored } from "@/lib/selection/rank-stored";
import { loadSettings } from "@/lib/settings/settings-store";
import { type Paging, paginate } from "../page";
import { FILE_STATUS_NAMES } from "./file-status";

export const Signals = z.object({
  type: z.number(),
  gap: z.number(),
  module: z.number(),
  size: z.number(),
  logic: z.number(),
});

export const FileRow = z.object({
  path: z.string(),
  layer: z.enum(LAYERS),
  executableLines: z.int(),
  coveredLines: z.int(),
  untestedLogic: z.int().describe("Its branches, comparisons and pieces of arithmetic that hold an uncovered line."),
  reported: z
    .boolean()
    .describe("False if the report lacks it because no test loads it. Its lines are then an estimate."),
  status: z.enum(FILE_STATUS_NAMES),
  rank: z.int().nullable().describe("Its place in line, from 1. Null unless it is ranked, as are score and signals."),
  score: z.number().nullable(),
  signals: Signals.nullable(),
});
export type FileRow = z.infer<typeof FileRow>;

export const FileFilter = z.strictObject({
  search: z.string().max(500).optional().describe("Words that the path holds, in any order and case."),
  layer: z.enum(LAYERS).optional(),
  status: z.enum(FILE_STATUS_NAMES).optional(),
});
export type FileFilter = z.infer<typeof FileFilter>;

export const FileOrder = z.enum(["rank", "uncovered", "path"]);
export type FileOrder = z.infer<typeof FileOrder>;

export const FileList = z.object({
  items: z.array(FileRow),
  total: z.int(),
  statuses: z
    .array(z.object({ status: FileRow.shape.status, files: z.int() }))
    .describe("What the search and the layer match, by status."),
});
export type FileList = z.infer<typeof FileList>;

/** Returns the ranked files in order, then the skipped ones. */
export function rowsOf({ selected, skipped }: Ranking): FileRow[] {
  return [
    ...selected.map((file, index) => rowOf(file, "ranked", index + 1)),
    ...skipped.map((file) => rowOf(file, file.reason, null)),
  ];
}

/** Returns the row of one file that the ranking holds. */
export function rowIn({ selected, skipped }: Ranking, path: string): FileRow {
  const index = selected.findIndex((file) => file.path === path);
  const ranked = selected[index];
  if (ranked) return rowOf(ranked, "ranked", index + 1);
  const file = skipped.find((file) => file.path === path) as SkippedFile;
  return rowOf(file, file.reason, null);
}

/** Field by field, because spreading 20,000 objects is slow. */
export function rowOf(file: Candidate & Partial<RankedFile>, status: FileRow["status"], rank: number | null): FileRow {
  const { path, layer, executableLines, coveredLines, untestedLogic, reported, score = null, signals = null } = file;
  return { path, layer, executableLines, coveredLines, untestedLogic, reported, status, rank, score, signals };
}

export async function loadFileRows(repositoryId: string): Promise<FileRow[]> {
  const repository = await db().repository.findUniqueOrThrow({ where: { id: repositoryId } });
  return rowsOf(await rankStored(repository, await loadSettings(repositoryId)));
}

export function filterFiles<Row extends FileRow>(rows: Row[], { search = "", layer, status }: FileFilter): Row[] {
  const words = search.normalize().toLowerCase().split(/\s+/).filter(Boolean);
  const holdsWords = (path: string): boolean => words.every((word) => path.includes(word));
  return rows.filter(
    (row) =>
      (!layer || row.layer === layer) &&
      (!status || row.status === status) &&
      (words.length === 0 || holdsWords(row.path.normalize().toLowerCase())),
  );
}

const byPath = (a: FileRow, b: FileRow): number => (a.path < b.path ? -1 : 1);
const uncovered = (row: FileRow): number => row.executableLines - row.coveredLines;
const UNRANKED = Number.MAX_SAFE_INTEGER;

const ORDERS: Record<FileOrder, (a: FileRow, b: FileRow) => number> = {
  rank: (a, b) => (a.rank ?? UNRANKED) - (b.rank ?? UNRANKED) || byPath(a, b),
  uncovered: (a, b) => uncovered(b) - uncovered(a) || byPath(a, b),
  path: byPath,
};

export async function listFiles(
  repositoryId: string,
  { sort, status, ...query }: FileFilter & Paging & { sort: FileOrder },
): Promise<FileList> {
  const found = filterFiles(await loadFileRows(repositoryId), query);
  const counts = new Map<string, number>();
  for (const row of found) counts.set(row.status, (counts.get(row.status) ?? 0) + 1);
  return {
    ...paginate(filterFiles(found, { status }).sort(ORDERS[sort]), query),
    statuses: FILE_STATUS_NAMES.map((name) => ({ status: name, files: counts.get(name) ?? 0 })).filter(
      ({ files }) => files > 0,
    ),
  };
}
