import { randomUUID } from "node:crypto";
import { layerClassifier } from "@/lib/layers/classify";
import { db, lock, type Transaction } from "@/lib/platform/database";
import { loadVersionedSettings } from "@/lib/settings/settings-store";
import { loadPaths, type StoredPath, savePaths } from "./paths";
import { recomputeTotals } from "./totals";

export type PathContent = Pick<StoredPath, "path" | "hint">;

/** Every write to a repository's coverage happens in here, one at a time. */
export function changeCoverage<Result>(
  repositoryId: string,
  work: (tx: Transaction) => Promise<Result>,
): Promise<Result> {
  return db().$transaction(
    async (tx) => {
      await lock(tx, `coverage:${repositoryId}`);
      const result = await work(tx);
      await tx.repositoryLayout.updateMany({ where: { repositoryId }, data: { revision: randomUUID() } });
      return result;
    },
    { timeout: 600_000 },
  );
}

/** Stores these new or edited paths, and gives every path the layer that the settings now give it, past and present. */
export async function classifyPaths(
  tx: Transaction,
  repositoryId: string,
  contents: PathContent[] = [],
): Promise<Map<string, StoredPath>> {
  const layerPatterns = (await loadVersionedSettings(repositoryId, tx)).settings.layers;
  const { testPaths } = await tx.repositoryLayout.upsert({
    where: { repositoryId },
    create: { repositoryId, layerPatterns },
    update: { layerPatterns },
  });
  const layerOf = layerClassifier(layerPatterns, testPaths);
  const stored = await loadPaths(tx, repositoryId);
  const wanted = new Map<string, PathContent>([...stored, ...contents.map((file) => [file.path, file] as const)]);
  const differing = [...wanted.values()]
    .map(({ path, hint }) => ({ path, hint, layer: layerOf(path, hint) }))
    .filter(({ path, layer, hint }) => {
      const before = stored.get(path);
      return before?.layer !== layer || before.hint !== hint;
    });
  if (differing.length === 0) return stored;

  await savePaths(tx, repositoryId, differing);
  if (differing.some(({ path, layer }) => (stored.get(path)?.layer ?? layer) !== layer)) {
    await tx.$executeRaw`
      update "SourceFile" file set layer = reported.layer from "ReportedPath" reported
      where file."repositoryId" = ${repositoryId} and reported."repositoryId" = ${repositoryId}
        and file.path = reported.path and file.layer <> reported.layer`;
    await recomputeTotals(tx, repositoryId);
  }
  return loadPaths(tx, repositoryId);
}

/** Brings the stored layers in line with the settings. Needs no clone. */
export async function reclassify(repositoryId: string): Promise<void> {
  await changeCoverage(repositoryId, async (tx) => {
    await classifyPaths(tx, repositoryId);
    // Files that could not be ranked before have not been parsed, so the next sweep or backfill must look again.
    await tx.repositoryLayout.update({ where: { repositoryId }, data: { commit: null } });
  });
}
