import type { Clone } from "@/lib/coverage/history/survey";
import { forgeOf } from "@/lib/forge";
import { db, type ReceivedResults, type Repository } from "@/lib/platform/database";
import { recordFlakes, withdrawFlakes } from "@/lib/records/after-merge/new-flakes";
import { forgetOldCommits, recordDurations, saveTestedCommit } from "@/lib/records/after-merge/tested-commits";
import type { Observation } from "@/lib/test-results/observations";
import { unpackContent } from "@/lib/test-results/receive";
import type { Mirror } from "@/lib/workspace/mirror";
import { withoutDoubtfulFailures } from "./confirm-failures";
import { followFailures } from "./follow-failures";
import { endMendedFlakes } from "./mended-flakes";
import { disprovedFlakes, newFlakes } from "./notice-flakes";
import { type FailedRow, NO_OUTCOMES, type RunOutcomes, withObservations } from "./outcomes";

/** Well below the number of tested commits that are kept, so that none is deleted before it has been looked at. */
const BATCH = 50;

/** Records the test results that wait, in the order in which they came. Doing so twice changes nothing. */
export async function recordWaitingResults(
  repository: Repository,
  fetchClone: () => Promise<Clone>,
  signal?: AbortSignal,
): Promise<void> {
  const repositoryId = repository.id;
  // Listed before the fetch, so that the clone has every commit that was pushed before its results were sent.
  const waiting = await db().receivedResults.findMany({
    where: { repositoryId, state: "waiting" },
    select: { id: true },
    orderBy: [{ receivedAt: "asc" }, { id: "asc" }],
  });
  if (waiting.length === 0) return;
  const clone = await fetchClone();
  const { mirror } = forgeOf(repository);

  for (let from = 0; from < waiting.length; from += BATCH) {
    const reports = await db().receivedResults.findMany({
      where: { id: { in: waiting.slice(from, from + BATCH).map(({ id }) => id) } },
      orderBy: [{ receivedAt: "asc" }, { id: "asc" }],
    });
    const commits = await findCommits(mirror, reports);
    for (const report of reports) {
      const commit = commits.get(report.commit);
      if (commit) await recordReport(repository, clone, report, commit);
      signal?.throwIfAborted();
    }
    await followFailures(repositoryId, mirror, clone.config.testPaths, new Set(commits.values()));
    await endMendedFlakes(repositoryId, clone);
    await forgetOldCommits(repositoryId);
    for (const report of reports) await settleReceipt(report, commits.get(report.commit));
  }
}

/** No branch holds a commit that was pushed over, or the merge on which GitHub tests a pull request. Those are asked for. */
async function findCommits(mirror: Mirror, reports: ReceivedResults[]): Promise<Map<string | null, string>> {
  const named = [...new Set(reports.flatMap(({ commit }) => commit ?? []))];
  const found = await mirror.git.commitsOf(named);
  const commits = new Map<string | null, string>();
  for (const [index, name] of named.entries()) {
    if (!found[index] && name.length >= 40) await mirror.fetchIfThere(name);
    const commit = found[index] ?? (await mirror.git.commitOf(name));
    if (commit) commits.set(name, commit);
  }
  return commits;
}

async function recordReport(
  repository: Repository,
  clone: Clone,
  report: ReceivedResults,
  commit: string,
): Promise<void> {
  const { repositoryId, variant, branch, content, receivedAt } = report;
  if (!content) return;
  const unpacked = unpackContent(content);
  const observations = await withoutDoubtfulFailures(clone.git, commit, unpacked);
  const key = { repositoryId, commit, variant };
  const tested = await db().testedCommit.findUnique({ where: { repositoryId_commit_variant: key } });
  const before = tested
    ? { ...tested, failures: tested.failures as FailedRow[], runs: tested.runs as RunOutcomes[] }
    : NO_OUTCOMES;
  const after = withObservations(before, observations, unpacked.run);
  const flakes = await newFlakes(clone, commit, before, after);
  const disproved = await disprovedFlakes(before, after);
  await db().$transaction(async (tx) => {
    await saveTestedCommit(tx, { ...key, ...after, branch: tested?.branch ?? branch, testedAt: receivedAt });
    await recordDurations(tx, durationsOf(observations));
    await withdrawFlakes(tx, commit, disproved);
    await recordFlakes(tx, repository, flakes, receivedAt);
  });
}

/** A case that failed may have ended early or run out of time, so only those count that passed in every row. */
function durationsOf(observations: Observation[]): Map<number, number> {
  const durations = new Map<number, number>();
  for (const { caseId, durationMs } of observations)
    if (durationMs !== undefined) durations.set(caseId, (durations.get(caseId) ?? 0) + durationMs);
  for (const { caseId, failure } of observations) if (failure) durations.delete(caseId);
  return durations;
}

/** A report that was sent again meanwhile goes on waiting, for the job that came with it. */
async function settleReceipt(
  { id, receivedAt, commit: named }: ReceivedResults,
  commit: string | undefined,
): Promise<void> {
  const reason = `The repository has no commit ${named}. Push it, and send the results again.`;
  await db().receivedResults.updateMany({
    where: { id, receivedAt },
    data: { content: null, ...(commit ? { state: "recorded", commit } : { state: "refused", reason }) },
  });
}
