import { z } from "zod";
import { isMvvm, LAYERS } from "@/lib/layers/layers";
import { db } from "@/lib/platform/database";
import type { Candidate, Ranking } from "@/lib/selection/rank";
import { storedRanker } from "@/lib/selection/rank-stored";
import { differences, withChanges } from "@/lib/settings/fields";
import { Settings, type SettingsInput } from "@/lib/settings/settings";
import { loadSettings } from "@/lib/settings/settings-store";
import { FileRow, filterFiles, rowIn, rowOf, rowsOf, Signals } from "../files/files";
import { type Page, type Paging, paginate } from "../page";

const MovedFile = FileRow.extend({
  savedRank: z.int().nullable().describe("Its place under the saved settings."),
  savedLayer: FileRow.shape.layer,
});
export type MovedFile = z.infer<typeof MovedFile>;

export const RankingView = z.object({
  items: z.array(MovedFile).describe("The ranked files. A search also finds those that are passed over."),
  total: z.int(),
  weights: Signals,
  batch: z.int().describe("Files that one backfill starts."),
  leaving: z.array(MovedFile).describe("Files that the changes take out of the next batch."),
  moved: z.int().describe("Files whose place the changes move."),
  missingFromReport: z
    .string()
    .nullable()
    .describe("A view model, repository or data source of the repository, if the report has none at all."),
  layers: z.array(
    z.object({
      layer: FileRow.shape.layer,
      files: z.int(),
      savedFiles: z.int(),
      executableLines: z.int(),
      coveredLines: z.int(),
    }),
  ),
});
export type RankingView = z.infer<typeof RankingView>;

/**
 * Ranks the files as if these changes to the settings were saved, and says how the ranking would differ. It saves
 * nothing.
 */
export async function previewRanking(
  repositoryId: string,
  changes: SettingsInput,
  { search, ...paging }: Paging & { search?: string },
): Promise<RankingView> {
  const repository = await db().repository.findUniqueOrThrow({ where: { id: repositoryId } });
  const [saved, rank] = await Promise.all([loadSettings(repositoryId), storedRanker(repository)]);
  const settings = Settings.parse(withChanges(saved, changes));
  const before = await rank(saved);
  const after = differences(saved, settings).length > 0 ? await rank(settings, { isPreview: true }) : before;
  const compared = (row: FileRow): MovedFile => {
    const { rank, layer } = rowIn(before, row.path);
    return { ...row, savedRank: rank, savedLayer: layer };
  };
  const batch = settings.backfill.files;
  const nextOf = ({ selected }: Ranking): string[] => selected.slice(0, batch).map(({ path }) => path);
  const staying = new Set(nextOf(after));

  const { items, total } = search?.trim()
    ? paginate(filterFiles(rowsOf(after), { search }), paging)
    : rankedPage(after, paging);
  return {
    items: items.map(compared),
    total,
    weights: settings.selector.weights,
    batch,
    leaving: nextOf(before).flatMap((path) => (staying.has(path) ? [] : compared(rowIn(after, path)))),
    moved: countMoved(before, after),
    missingFromReport: await missingFromReport(repositoryId, filesOf(before)),
    layers: layerSums(filesOf(after), filesOf(before)),
  };
}

function rankedPage({ selected }: Ranking, paging: Paging): Page<FileRow> {
  const { items, total } = paginate(selected, paging);
  return { items: items.map((file, index) => rowOf(file, "ranked", paging.offset + index + 1)), total };
}

function filesOf({ selected, skipped }: Ranking): Candidate[] {
  return (selected as Candidate[]).concat(skipped);
}

/** Counts the files that have another place in line, have joined it, or have left it. */
function countMoved({ selected: before }: Ranking, { selected: after }: Ranking): number {
  const moved = new Set<string>();
  for (let place = 0; place < Math.max(before.length, after.length); place++) {
    const [was, is] = [before[place]?.path, after[place]?.path];
    if (was === is) continue;
    if (was) moved.add(was);
    if (is) moved.add(is);
  }
  return moved.size;
}

/** Tells a report that covers only part of the app from an app whose layers have other names. */
async function missingFromReport(repositoryId: string, files: Candidate[]): Promise<string | null> {
  if (files.length === 0 || files.some(({ layer, reported }) => reported && isMvvm(layer))) return null;
  const layout = await db().repositoryLayout.findUnique({ where: { repositoryId }, select: { mvvmFile: true } });
  // The patterns may have moved it to another layer since.
  return files.some(({ path, reported }) => reported && path === layout?.mvvmFile) ? null : (layout?.mvvmFile ?? null);
}

function layerSums(files: Candidate[], savedFiles: Candidate[]): RankingView["layers"] {
  const sums = LAYERS.map((layer) => ({ layer, files: 0, savedFiles: 0, executableLines: 0, coveredLines: 0 }));
  const byLayer = new Map(sums.map((sum) => [sum.layer, sum]));
  const sumOf = ({ layer }: Candidate): (typeof sums)[number] => byLayer.get(layer) as (typeof sums)[number];
  for (const file of savedFiles) sumOf(file).savedFiles++;
  for (const file of files) {
    const sum = sumOf(file);
    sum.files++;
    if (!file.reported) continue;
    sum.executableLines += file.executableLines;
    sum.coveredLines += file.coveredLines;
  }
  return sums;
}
