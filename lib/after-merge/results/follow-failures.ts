import { groupBy } from "@/lib/languages/code/code";
import { type CaseFailure, db, type Flake, type MergedCase } from "@/lib/platform/database";
import { shortened, storable } from "@/lib/platform/text";
import { DAY_MS, fromNow } from "@/lib/platform/time";
import { dropAbandonedFailures, type FailureValues, replaceFailures } from "@/lib/records/after-merge/case-failures";
import { type FlakeWithCase, WITH_CASE } from "@/lib/records/after-merge/flake-work";
import { loadRecentCommits } from "@/lib/records/after-merge/tested-commits";
import { COMMITTER } from "@/lib/workspace/changes";
import type { Mirror } from "@/lib/workspace/mirror";
import { historiesOf, type IndexedCommit, type VariantHistory } from "./case-history";
import { CommitGraph } from "./commit-graph";
import { FailureJudge, type Verdict } from "./failure-judge";
import { endedAt, failureSpans, type Span } from "./failure-spans";
import type { FailedRow } from "./outcomes";

/** A failure can change, or be carried on by a branch, for at least this long after results last showed it. */
const FOLLOWED_DAYS = 30;
const CHECKED_FOR_REMOVAL = 10;
const MERGE_OF_PULL_REQUEST = /^Merge pull request #(\d{1,9}) |\(#(\d{1,9})\)$/;

type FollowedCase = FlakeWithCase["case"] & { flakes: Flake[] };

interface Context {
  repositoryId: string;
  graph: CommitGraph;
  judge: FailureJudge;
  /** The commits whose results have just arrived. */
  arrived: Set<string>;
  isByCoverloop(commit: string): Promise<boolean>;
}

/**
 * Works out the recent failures of our cases afresh from the recent results, and stores those that differ. So results may
 * come in any order, and any number of times.
 */
export async function followFailures(
  repositoryId: string,
  mirror: Mirror,
  testPaths: string[],
  arrived: Set<string>,
): Promise<void> {
  const tested = await loadRecentCommits(repositoryId);
  const since = new Date(Math.min(+fromNow(-FOLLOWED_DAYS * DAY_MS), ...tested.map(({ testedAt }) => +testedAt)));
  await dropAbandonedFailures(repositoryId, since);
  const stored = await db().caseFailure.findMany({
    where: { repositoryId, seenAt: { gte: since } },
    orderBy: { id: "asc" },
  });
  const indexed = tested.map(
    (each): IndexedCommit => ({ ...each, failures: groupBy(each.failures as FailedRow[], ({ caseId }) => caseId) }),
  );
  const ids = new Set([
    ...stored.map(({ caseId }) => caseId),
    ...indexed.flatMap(({ failures }) => [...failures.keys()]),
  ]);
  if (ids.size === 0) return;

  const graph = await loadGraph(mirror, indexed, stored, arrived);
  const recent = indexed.filter(({ commit }) => graph.has(commit));
  const cases = await db().mergedCase.findMany({
    where: { id: { in: [...ids] } },
    include: { ...WITH_CASE.case.include, flakes: true },
  });
  const judge = new FailureJudge(mirror.git, cases, testPaths);
  const context = { repositoryId, graph, judge, arrived, isByCoverloop: ownCommits(repositoryId, graph) };
  const storedByCase = groupBy(stored, ({ caseId }) => caseId);
  for (const testCase of cases) {
    // A failure whose commits this worker cannot get stays as it is.
    const [known = [], unknown = []] = [true, false].map((wanted) =>
      storedByCase.get(testCase.id)?.filter((failure) => commitsOf(failure).every((id) => graph.has(id)) === wanted),
    );
    const failures: FailureValues[] = [];
    for (const history of historiesOf(testCase.id, recent, known))
      for (const span of failureSpans(history, graph))
        if (!(await context.isByCoverloop(span.start)))
          failures.push(await failureOf(context, testCase, history, span, known));
    await replaceFailures(known, withoutRepeats(failures, unknown, graph));
  }
}

function commitsOf({ failedOn, lastFailedOn, passedOn }: CaseFailure): string[] {
  return [failedOn, lastFailedOn ?? [], passedOn ?? []].flat();
}

async function loadGraph(
  mirror: Mirror,
  tested: IndexedCommit[],
  stored: CaseFailure[],
  arrived: Set<string>,
): Promise<CommitGraph> {
  const branches = new Map<string, string | null>();
  const isTested = new Set(tested.map(({ commit }) => commit));
  const older = stored.flatMap((failure) => commitsOf(failure).map((commit) => ({ commit, branch: failure.branch })));
  for (const { commit, branch } of [...older.filter((each) => !isTested.has(each.commit)), ...tested])
    branches.set(commit, branches.get(commit) ?? branch);

  // After a force-push, only the worker that took a commit's results is sure to have it.
  const active = new Set([...arrived].map((commit) => branches.get(commit)));
  const open = stored.filter(({ passedOn, branch }) => !passedOn && active.has(branch));
  const wanted = [...new Set(open.flatMap(commitsOf))];
  const found = wanted.length > 0 ? await mirror.git.commitsOf(wanted) : [];
  for (const commit of wanted.filter((_, index) => !found[index])) await mirror.fetchIfThere(commit);
  return CommitGraph.load(mirror.git, branches);
}

/** A forge that squashes or merges one of our pull requests makes the commit in another's name. */
function ownCommits(repositoryId: string, graph: CommitGraph): Context["isByCoverloop"] {
  const answers = new Map<string, boolean>();
  return async (commit) => {
    const { email, subject } = graph.describe(commit);
    const [, merged, squashed] = subject.match(MERGE_OF_PULL_REQUEST) ?? [];
    const number = Number(merged ?? squashed);
    const isOurs =
      answers.get(commit) ??
      (email === COMMITTER.email ||
        (number > 0 && (await db().pullRequest.count({ where: { repositoryId, number, url: { not: null } } })) > 0));
    answers.set(commit, isOurs);
    return isOurs;
  };
}

async function failureOf(
  context: Context,
  testCase: FollowedCase,
  history: VariantHistory,
  found: Span,
  stored: CaseFailure[],
): Promise<FailureValues> {
  const { repositoryId, graph } = context;
  const before = stored.find(({ failedOn }) => failedOn === found.start);
  const span = found.end
    ? found
    : endedAt(found, await removalAfter(context, testCase, history, found.start, !before), graph);
  const { start, last, end } = span;
  const first = history.failures.get(start);
  const shownAt = span.failing.flatMap((commit) => history.failures.get(commit)?.testedAt ?? []);
  const [failing, passing] = [graph.describe(start), end ? graph.describe(end) : undefined];
  const text = (line: string): string => storable(shortened(line, 200));

  const isJudged = before && before.passedOn === (end ?? null) && (before.lastFailedOn ?? start) === last;
  const { outcome, changedFiles } = isJudged
    ? before
    : await verdictOn(context, testCase, history, span, first?.testedAt ?? failing.date);
  return {
    ...{ repositoryId, caseId: testCase.id, outcome, changedFiles, variant: history.variant },
    ...{
      failedOn: start,
      failedAt: failing.date,
      failedBy: text(failing.author),
      failedSubject: text(failing.subject),
    },
    branch: graph.branchOf(start),
    message: first?.message || before?.message || "",
    lastFailedOn: last === start ? null : last,
    seenAt: new Date(Math.max(...[...shownAt, before?.seenAt ?? shownAt[0] ?? new Date()].map(Number))),
    passedOn: end ?? null,
    passedAt: passing?.date ?? null,
    passedBy: passing ? text(passing.author) : null,
    passedSubject: passing ? text(passing.subject) : null,
  };
}

/** A case is missing from a shard's results too, so only git can say that it is gone. */
async function removalAfter(
  { graph, judge, arrived }: Context,
  testCase: MergedCase,
  { silent }: VariantHistory,
  start: string,
  isNewFailure: boolean,
): Promise<string | undefined> {
  const unchecked = silent.filter((commit) => (isNewFailure || arrived.has(commit)) && graph.precedes(start, commit));
  for (const commit of unchecked.sort(graph.compare).slice(-CHECKED_FOR_REMOVAL))
    if (await judge.isGone(testCase, commit)) return commit;
  return undefined;
}

async function verdictOn(
  { judge, graph }: Context,
  testCase: FollowedCase,
  { passed }: VariantHistory,
  span: Span,
  failedAt: Date,
): Promise<Verdict> {
  const { start, end } = span;
  if (!end) return { outcome: "failing", changedFiles: [] };
  // A test that is known to flake may have failed by chance.
  const wasFlaky = testCase.flakes.some(
    ({ seenAt, endedAt: over }) => seenAt <= failedAt && (!over || over > failedAt),
  );
  if (wasFlaky) return { outcome: "unexplained", changedFiles: [] };
  const lastPass = passed
    .filter((commit) => graph.precedes(commit, start))
    .sort(graph.compare)
    .at(-1);
  return judge.judge(testCase, { ...span, end }, lastPass ?? graph.describe(start).parents[0]);
}

/** One failure shows in every variant that runs the case, and the variants need not run on the same commits. */
function withoutRepeats(failures: FailureValues[], untouched: CaseFailure[], graph: CommitGraph): FailureValues[] {
  const kept: FailureValues[] = [];
  const endedFirst = failures.toSorted(
    (a, b) => Number(!a.passedOn) - Number(!b.passedOn) || +a.failedAt - +b.failedAt,
  );
  for (const failure of endedFirst) {
    const isRepeat = ({ failedOn, passedOn }: FailureValues): boolean =>
      failedOn === failure.failedOn || (passedOn !== null && passedOn === failure.passedOn);
    const holdsIt = ({ failedOn, passedOn }: FailureValues): boolean =>
      passedOn !== null &&
      graph.precedes(failedOn, failure.failedOn) &&
      graph.precedes(failure.lastFailedOn ?? failure.failedOn, passedOn);
    if (!kept.some(isRepeat) && !kept.some(holdsIt) && !untouched.some(isRepeat)) kept.push(failure);
  }
  return kept;
}
