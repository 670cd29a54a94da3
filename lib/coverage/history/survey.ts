import { isDeepStrictEqual } from "node:util";
import { languageOf } from "@/lib/languages";
import { existingTestsFinder } from "@/lib/languages/existing-tests";
import { layerClassifier } from "@/lib/layers/classify";
import { readContentHints } from "@/lib/layers/content-hints";
import { isMvvm, isTestable } from "@/lib/layers/layers";
import { db, type Transaction } from "@/lib/platform/database";
import { loadSettings } from "@/lib/settings/settings-store";
import { testableModules } from "@/lib/toolchains/testable-modules";
import type { Git } from "@/lib/workspace/git";
import type { Module } from "@/lib/workspace/modules";
import { logicFacts } from "../logic";
import type { FileCoverage } from "../report";
import { snapshotAt } from "../snapshots";
import { appSources, uncoveredFile, unreportedSources } from "../unreported";
import { sumModules } from "./module-totals";
import { outlinesAt } from "./outlines";
import { loadPaths, type StoredPath } from "./paths";
import { type FileFacts, type MeasuredFile, refreshFacts } from "./present";
import { changeCoverage, classifyPaths, type PathContent } from "./reclassify";

/** A worker's clone, at the tip of the default branch. */
export interface Clone {
  git: Git;
  tip: string;
  fetchedAt?: Date;
  config: { modules: Module[]; testPaths: string[] };
}

/** What only a clone can tell about the reported files. It is stored, so that the web process can rank them. */
export interface Survey {
  layout: { commit: string | null; fetchedAt?: Date; modules: string[]; testPaths: string[]; mvvmFile?: string | null };
  /** At least the paths that are new, or whose content may have changed. */
  contents: PathContent[];
  factsOf(file: MeasuredFile): FileFacts;
  /** The source files that these reported ones leave out because no test loads them. */
  unreported(reported: FileCoverage[]): (FileCoverage & PathContent)[];
}

export interface NewReport {
  /** The commit whose files it names. */
  commit: string;
  position: bigint;
  paths: string[];
}

/** Looks at the stored paths and a new report's. A new one that the tip has lost is read at the report's commit. */
export async function surveyClone(
  repositoryId: string,
  { git, tip, fetchedAt, config }: Clone,
  report?: NewReport,
): Promise<Survey> {
  const stored = await loadPaths(db(), repositoryId);
  const trackedFiles = await git.trackedFiles(tip);
  const tracked = new Set(trackedFiles);
  const added = report?.paths.filter((path) => !stored.has(path)) ?? [];
  const known = [...stored.keys(), ...added].filter((path) => tracked.has(path));
  const lost = added.filter((path) => !tracked.has(path));
  const hints = stored.size > 0 || report ? await readContentHints(git, tip) : undefined;
  const oldHints = report && lost.length > 0 ? await readContentHints(git, report.commit) : undefined;

  const layerOf = layerClassifier((await loadSettings(repositoryId)).layers, config.testPaths);
  const mayBeRanked = (path: string): boolean => !!languageOf(path) && isTestable(layerOf(path, hints?.get(path)));
  const sources = new Set([...known, ...(report ? appSources(trackedFiles, [...known, ...lost]) : [])]);
  const outlines = await outlinesAt(repositoryId, git, tip, [...sources].filter(mayBeRanked));

  const modules = await testableModules(git, tip, config.modules);
  const testsOf = existingTestsFinder(trackedFiles);
  const changed = await changedSinceNewestReport(repositoryId, git, tip, report);
  // A file that is newer than the report may well have tests.
  const trackedThen = report ? await git.trackedFiles(report.commit) : [];
  const mvvmFile = trackedFiles.find((path) => languageOf(path) && isMvvm(layerOf(path, hints?.get(path)))) ?? null;
  return {
    layout: { commit: tip, fetchedAt, modules, testPaths: config.testPaths, mvvmFile },
    contents: [
      ...known.map((path) => ({ path, hint: hints?.get(path) ?? null })),
      ...lost.map((path) => ({ path, hint: oldHints?.get(path) ?? null })),
    ],
    factsOf(file) {
      const tests = testsOf(file.path);
      return {
        tracked: tracked.has(file.path),
        hasTests: tests.length > 0,
        hasNewerTests: tests.some((test) => changed.has(test)),
        ...logicFacts(outlines.get(file.path), file),
      };
    },
    unreported: (reported) =>
      unreportedSources(reported, trackedThen, modules)
        .filter(mayBeRanked)
        .flatMap((path) => uncoveredFile(path, outlines.get(path)))
        .map((file) => ({ ...file, hint: hints?.get(file.path) ?? null })),
  };
}

async function changedSinceNewestReport(
  repositoryId: string,
  git: Git,
  tip: string,
  report?: NewReport,
): Promise<Set<string>> {
  const newest = await snapshotAt(repositoryId);
  const measured = newest && (!report || newest.position > report.position) ? newest.commit : report?.commit;
  if (!measured || measured === tip) return new Set();
  // A force-push may have dropped that commit. The branch as it was at the report's time then stands for it.
  const before = `--before=${(newest?.takenAt ?? new Date()).toISOString()}`;
  const start =
    (await git.commitOf(measured)) ?? (await git.run(["rev-list", "-1", "--first-parent", before, tip, "--"]));
  if (!start) return new Set(await git.trackedFiles(tip));
  return new Set(await git.list(["diff-tree", "-r", "-z", "--no-renames", "--name-only", start, tip]));
}

export async function applySurvey(
  tx: Transaction,
  repositoryId: string,
  { layout, contents, factsOf }: Survey,
): Promise<Map<string, StoredPath>> {
  const before = await tx.repositoryLayout.findUnique({ where: { repositoryId }, select: { modules: true } });
  await tx.repositoryLayout.upsert({ where: { repositoryId }, create: { repositoryId, ...layout }, update: layout });
  if (before && !isDeepStrictEqual(before.modules, layout.modules)) await sumModules(tx, repositoryId);
  const paths = await classifyPaths(tx, repositoryId, contents);
  await refreshFacts(tx, repositoryId, factsOf);
  return paths;
}

/** Between reports, files gain tests or go, and .coverloop.yml changes. */
export async function followTip(repositoryId: string, clone: Clone): Promise<void> {
  const { git, tip, config } = clone;
  const modules = await testableModules(git, tip, config.modules);
  const where = { repositoryId, commit: tip, modules: { equals: modules }, testPaths: { equals: config.testPaths } };
  if (await db().repositoryLayout.count({ where })) return;
  const survey = await surveyClone(repositoryId, clone);
  await changeCoverage(repositoryId, (tx) => applySurvey(tx, repositoryId, survey));
}
