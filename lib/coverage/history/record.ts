import type { Transaction } from "@/lib/platform/database";
import { mergeFiles } from "../merge";
import type { FileCoverage } from "../report";
import type { LayerTotals } from "../snapshots";
import { coverageOf, differingPaths, rewriteChanges, type State, stateAt, versionOf } from "./changes";
import { sumModules } from "./module-totals";
import type { StoredPath } from "./paths";
import { dropFromPresent, dropUnreported, presentFunctions, savePresent } from "./present";
import { classifyPaths } from "./reclassify";
import { applySurvey, type Survey } from "./survey";
import { addToTotals } from "./totals";

export interface MeasuredCommit {
  commit: string;
  position: bigint;
  takenAt: Date;
  /** With tracked paths, each once. */
  files: FileCoverage[];
}

/**
 * Merges a report into its commit's snapshot, wherever in the history that lies. Only the commit's own changes and
 * the next commit's are rewritten, so the history is the same in whatever order reports arrive.
 * Call it within `changeCoverage`, with a survey that includes the report's paths.
 */
export async function recordSnapshot(
  tx: Transaction,
  repositoryId: string,
  measured: MeasuredCommit,
  survey: Survey,
): Promise<void> {
  const { commit } = measured;
  const paths = await applySurvey(tx, repositoryId, survey);
  const storedPath = (path: string): StoredPath => paths.get(path) as StoredPath;
  const existing = await tx.coverageSnapshot.findUnique({ where: { repositoryId_commit: { repositoryId, commit } } });
  const position = existing?.position ?? (await freePosition(tx, repositoryId, measured.position));
  const next = await tx.coverageSnapshot.findFirst({
    where: { repositoryId, position: { gt: position } },
    orderBy: { position: "asc" },
  });

  const old = await stateAt(tx, repositoryId, position);
  const oldFiles = [...paths.values()].flatMap(({ id, path }) => {
    const version = old.get(id);
    return version ? [{ path, version }] : [];
  });
  const functions = existing && !next ? await presentFunctions(tx, repositoryId) : undefined;
  const earlierReports = existing
    ? oldFiles.map(({ path, version }) => ({ ...coverageOf(path, version), uncoveredFunctions: functions?.get(path) }))
    : [];
  const files = mergeFiles([...earlierReports, ...measured.files]).filter((file) => file.executableLines > 0);
  const state: State = new Map(files.map((file) => [storedPath(file.path).id, versionOf(file)]));

  const touched = differingPaths(old, state);
  const before = existing ? await stateAt(tx, repositoryId, position - 1n) : old;
  if (next) {
    const after = await stateAt(tx, repositoryId, next.position);
    await rewriteChanges(tx, next.position, touched, { before: state, after });
  }
  await rewriteChanges(tx, position, touched, { before, after: state });
  await sumModules(tx, repositoryId, position);

  const sums: LayerTotals = {};
  for (const file of files) addToTotals(sums, storedPath(file.path).layer, file);
  const totals = sums as object;
  const takenAt = existing && existing.takenAt < measured.takenAt ? existing.takenAt : measured.takenAt;
  if (existing) await tx.coverageSnapshot.update({ where: { id: existing.id }, data: { takenAt, totals } });
  else await tx.coverageSnapshot.create({ data: { repositoryId, commit, position, takenAt, totals } });
  if (next) return;

  const gone = oldFiles.map(({ path }) => path).filter((path) => !state.has(storedPath(path).id));
  await dropFromPresent(tx, repositoryId, gone);
  // A summary's uncovered functions can change while its counts stay.
  const isTouched = new Set(touched);
  const changed = files.filter(({ path, lines }) => !lines || isTouched.has(storedPath(path).id));
  const present = changed.map((file) => ({ ...file, layer: storedPath(file.path).layer, reported: true }));
  await savePresent(tx, repositoryId, present, survey.factsOf);
  const withoutLines = measured.files.filter(({ executableLines }) => executableLines === 0);
  await recordUnreported(tx, repositoryId, survey, [...files, ...withoutLines]);
}

/** They are ranked, but stay out of the history and its totals, which must agree with the reports. */
async function recordUnreported(
  tx: Transaction,
  repositoryId: string,
  survey: Survey,
  reported: FileCoverage[],
): Promise<void> {
  const files = survey.unreported(reported);
  await dropUnreported(
    tx,
    repositoryId,
    files.map(({ path }) => path),
  );
  if (files.length === 0) return;
  const paths = await classifyPaths(tx, repositoryId, files);
  const present = files.map((file) => ({
    ...file,
    layer: (paths.get(file.path) as StoredPath).layer,
    reported: false,
  }));
  await savePresent(tx, repositoryId, present, survey.factsOf);
}

/** Two commits of the same second and depth rarely share a position too. */
async function freePosition(tx: Transaction, repositoryId: string, position: bigint): Promise<bigint> {
  const isTaken = await tx.coverageSnapshot.count({ where: { repositoryId, position } });
  return isTaken ? freePosition(tx, repositoryId, position + 1n) : position;
}
