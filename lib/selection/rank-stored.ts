import { isDeepStrictEqual } from "node:util";
import { DEFAULT_CAMPAIGN } from "@/lib/campaigns";
import { layerClassifier } from "@/lib/layers/classify";
import type { ContentHint } from "@/lib/layers/content-hints";
import { pathMatcher } from "@/lib/layers/patterns";
import { db, type Repository, type RepositoryLayout, type Transaction } from "@/lib/platform/database";
import { unfinishedFiles } from "@/lib/records/files/unfinished";
import { filesWithFullReviewers } from "@/lib/reviewers/reviewable-files";
import { UNBLOCK_CAMPAIGN } from "@/lib/settings/campaign-names";
import type { Settings } from "@/lib/settings/settings";
import { rankAgain } from "./last-ranking";
import { type Candidate, type Hold, inLayer, type Ranking, withChangedFiles } from "./rank";
import { loadCandidates } from "./stored-candidates";

type Ranked = Pick<Repository, "id" | "defaultBranch">;

export interface RankOptions {
  campaign?: string;
  tx?: Transaction;
}

export async function loadHolds(
  tx: Transaction,
  { id: repositoryId, defaultBranch }: Ranked,
  campaign: string,
): Promise<Map<string, Hold>> {
  const [{ holds }] = await tx.$queryRaw<[{ holds: string | null }]>`
    select json_agg(array[path, hold] order by precedence, path)::text as holds from (
      select file.path, 'blocked' as hold, 1 as precedence
      from "BlockedFile" file join "Blocker" blocker on blocker.id = file."blockerId"
      where blocker."repositoryId" = ${repositoryId} and file.campaign = ${campaign} and blocker."clearedAt" is null
      union all
      select path, 'cooldown', 2 from "Cooldown"
      where "repositoryId" = ${repositoryId} and campaign = ${campaign} and until > ${new Date()}
      union all
      select path, 'excluded', 3 from "Exclusion" where "repositoryId" = ${repositoryId} and campaign = ${campaign}
      union all
      select path, case when "pullRequestId" is null then 'in-progress' else 'open-pr' end, 4 from "Claim"
      where "repositoryId" = ${repositoryId} and "baseBranch" = ${defaultBranch}
    ) held`;
  // A later entry replaces an earlier one, so the reason that counts first comes last.
  return new Map<string, Hold>([
    ...(await filesWithFullReviewers(repositoryId)).map((path) => [path, "reviewers-full"]),
    ...JSON.parse(holds ?? "[]"),
  ]);
}

async function loadHints(tx: Transaction, repositoryId: string, paths: string[]): Promise<Map<string, ContentHint>> {
  const [row] = await tx.$queryRaw<{ hints: string | null }[]>`
    select json_agg(array[path, hint])::text as hints
    from "ReportedPath" where "repositoryId" = ${repositoryId} and hint is not null
      and path in (select json_array_elements_text(${JSON.stringify(paths)}::json))`;
  return new Map(JSON.parse(row?.hints ?? "[]"));
}

/** A pull request that has merged since the last look at the repository has given its files tests that are not on record. */
async function withMergesSince(
  tx: Transaction,
  { repositoryId, fetchedAt }: RepositoryLayout,
  files: Candidate[],
): Promise<Candidate[]> {
  if (!fetchedAt) return files;
  const merged = await tx.pullRequest.findMany({
    where: {
      repositoryId,
      campaign: { in: [DEFAULT_CAMPAIGN, UNBLOCK_CAMPAIGN] },
      parentNumber: null,
      state: "merged",
      endedAt: { gte: fetchedAt },
    },
    select: { paths: true, campaign: true },
  });
  const tested = new Set(
    merged.flatMap(({ paths, campaign }) => (campaign === UNBLOCK_CAMPAIGN ? paths.slice(0, 1) : paths)),
  );
  return tested.size === 0
    ? files
    : files.map((file) => (tested.has(file.path) ? { ...file, hasNewerTests: true } : file));
}

/** Only such a file can change its layer, and classifying all the others again is most of a preview's time. */
function matchedDifferently(before: Partial<Settings["layers"]>, after: Settings["layers"]): (path: string) => boolean {
  const pairs = (Object.keys(after) as (keyof Settings["layers"])[])
    .filter((layer) => !isDeepStrictEqual(before[layer] ?? [], after[layer]))
    .map((layer) => ({ was: pathMatcher(before[layer] ?? []), is: pathMatcher(after[layer]) }));
  return (path) => pairs.some(({ was, is }) => was(path) !== is(path) || was(path, true) !== is(path, true));
}

/** Loads a repository's files and holds once, to rank them under any settings, saved or not. Needs no clone. */
export async function storedRanker(
  repository: Ranked,
  { campaign = DEFAULT_CAMPAIGN, tx = db() }: RankOptions = {},
): Promise<(settings: Settings, options?: { isPreview: boolean }) => Promise<Ranking>> {
  const layout = await tx.repositoryLayout.findUnique({ where: { repositoryId: repository.id } });
  const holds = await loadHolds(tx, repository, campaign);
  const files = layout ? await withMergesSince(tx, layout, await loadCandidates(tx, layout)) : [];
  const unfinished = await unfinishedFiles(tx, repository);
  const modules = (layout?.modules ?? []).map((path) => ({ path }));

  return async (settings, options) => {
    const rules = { settings, modules, holds, unfinished };
    const ranking = rankAgain(files, rules, options);
    if (!layout || isDeepStrictEqual(settings.layers, layout.layerPatterns)) return ranking;
    return withChangedFiles(ranking, await movedFiles(tx, layout, files, settings.layers), rules);
  };
}

/** The files to which these patterns give another layer than the stored one, each in its new layer. */
async function movedFiles(
  tx: Transaction,
  { repositoryId, layerPatterns, testPaths }: RepositoryLayout,
  files: Candidate[],
  patterns: Settings["layers"],
): Promise<Candidate[]> {
  const mayMove = matchedDifferently(layerPatterns as Partial<Settings["layers"]>, patterns);
  const affected = files.filter(({ path }) => mayMove(path));
  const hints = await loadHints(
    tx,
    repositoryId,
    affected.map(({ path }) => path),
  );
  const layerOf = layerClassifier(patterns, testPaths);
  return affected
    .map((file) => inLayer(file, layerOf(file.path, hints.get(file.path))))
    .filter(({ layer }, index) => layer !== affected[index]?.layer);
}

/** The ranking that the backfill would use under these settings. */
export async function rankStored(repository: Ranked, settings: Settings, options?: RankOptions): Promise<Ranking> {
  return (await storedRanker(repository, options))(settings);
}
