import { testCodeMatcher } from "@/lib/languages/test-files";
import { db, type PullRequestDigest } from "@/lib/platform/database";
import { type Digest, provenFigures, saveDigest } from "@/lib/records/pulls/digests";
import { type ReviewToRecord, recordChangesSince, recordReviews } from "@/lib/records/pulls/reviews";
import { lastPass, type StoredVerdict } from "@/lib/records/runs/verifications";
import { UNBLOCK_CAMPAIGN } from "@/lib/settings/campaign-names";
import { contentId, mergedTree } from "@/lib/workspace/changes";
import { type ChangedLines, changedLines } from "@/lib/workspace/line-counts";
import type { PullRequestFacts } from "../decisions/facts";
import type { Observation } from "./observe";

const MAX_SOURCE_LENGTH = 500_000;

type Measures = Omit<Digest, "facts" | "checks" | "seenAt" | "greenAtFirstTry" | "everGreen" | "measuredFor">;

/** Stores what the dashboard shows of a pull request. It runs git only when the head or the verdict is new. */
export async function updateDigest(observation: Observation, facts: PullRequestFacts): Promise<void> {
  const { pullRequest, seen, now } = observation;
  const pullRequestId = pullRequest.id;
  await recordReviews(pullRequestId, verdictsIn(observation), now);

  const last = await db().pullRequestDigest.findUnique({ where: { pullRequestId } });
  const verdict = await lastPass(pullRequest);
  const measuredFor = [pullRequest.head, pullRequest.baseBranch, verdict?.head, verdict?.sourceId].join(":");
  // After a merge the branch no longer differs from the base, so the last measurements are kept.
  const isCurrent = last && (last.measuredFor === measuredFor || seen.state !== "open");
  const measures = isCurrent ? storedMeasures(last) : await measure(observation, verdict);
  if (!measures) return;
  const green = facts.ci === "green";
  await saveDigest(pullRequestId, {
    ...measures,
    measuredFor,
    facts: { ...facts },
    checks: seen.checks.map(({ name, state }) => ({ name, state })),
    seenAt: now,
    greenAtFirstTry: last?.greenAtFirstTry ?? (green || (facts.ci === "red" && !facts.excuse) ? green : null),
    everGreen: green || (last?.everGreen ?? false),
  });
}

function verdictsIn({ pullRequest, seen, now }: Observation): ReviewToRecord[] {
  const { reviews, state, closedBy: author, closeComment } = seen;
  // Only the reviews that stand have been checked for a head that the forge has moved.
  const verdicts = seen.verdicts.map((given) => ({
    ...given,
    head: (reviews.find(({ id }) => id === given.id) ?? given).head,
  }));
  if (state !== "closed" || !author) return verdicts;
  const { head } = pullRequest;
  return [...verdicts, { id: null, author, verdict: "rejected", head, body: closeComment ?? "", givenAt: now }];
}

function storedMeasures({ pullRequestId: _, sources, measuredFiles, ...rest }: PullRequestDigest): Measures {
  return { ...rest, sources: sources ?? [], measuredFiles: measuredFiles ?? [] };
}

/** Returns null if this worker's clone lacks the head or the base, or if they share no history. */
async function measure(observation: Observation, verdict: StoredVerdict | null): Promise<Measures | null> {
  const { pullRequest, mirror, config, base } = observation;
  const { git } = mirror;
  const { head, paths } = pullRequest;
  if (!base || !(await git.commitOf(head))) return null;
  const fork = await git.ask(["merge-base", base, head]);
  if (!fork) return null;
  const files = await changedLines(git, fork, head);
  await noteChangesSinceReviews(observation, files);

  // The evidence's line numbers refer to the source that the proof ran on, which may be the base's newer version.
  const isOnBase = verdict?.sourceId === (await contentId(git, base, paths));
  // A refactoring was proven on that version as its own head changes it, and tests only its first file.
  const isRefactoring = pullRequest.campaign === UNBLOCK_CAMPAIGN;
  const refactored = isRefactoring && isOnBase && verdict?.head === head && (await mergedTree(git, base, head));
  const provenOn = isOnBase && (!isRefactoring || refactored) ? base : head;
  const tested = isRefactoring ? paths.slice(0, 1) : paths;
  const texts = await Promise.all(tested.map((path) => git.readFile(refactored || provenOn, path)));
  const isTestCode = testCodeMatcher(config.testPaths);
  const tests = files.filter(({ path }) => isTestCode(path));
  return {
    ...provenFigures(verdict?.evidence),
    sources: tested.map((path, index) => {
      const text = texts[index] ?? null;
      return { path, text: text !== null && text.length <= MAX_SOURCE_LENGTH ? text : null };
    }),
    sourceId: await contentId(git, provenOn, paths),
    additions: sum(files, "additions"),
    deletions: sum(files, "deletions"),
    otherFiles: files.filter(({ path }) => !isTestCode(path)).map(({ path }) => path),
    testFiles: tests.length,
    testLines: sum(tests, "additions"),
  };
}

/**
 * Stores the diff from each reviewed head to the current one. It covers only the files that either head changes, so
 * that an update from the base adds no noise.
 */
async function noteChangesSinceReviews({ pullRequest, mirror }: Observation, files: ChangedLines[]): Promise<void> {
  const { git } = mirror;
  const { id: pullRequestId, head, baseBranch } = pullRequest;
  const reviewed = await db().seenReview.findMany({
    where: { pullRequestId, head: { not: head } },
    select: { head: true },
    distinct: "head",
  });
  for (const { head: earlier } of reviewed) {
    const start = await git.ask(["merge-base", `refs/heads/${baseBranch}`, earlier]);
    const paths = start ? [...files, ...(await changedLines(git, start, earlier))].map(({ path }) => path) : [];
    const diff =
      paths.length > 0 ? await git.run(["diff-tree", "-p", "--no-renames", earlier, head, "--", ...paths]) : null;
    await recordChangesSince(pullRequestId, earlier, diff);
  }
}

function sum(files: ChangedLines[], count: "additions" | "deletions"): number {
  return files.reduce((total, file) => total + file[count], 0);
}
