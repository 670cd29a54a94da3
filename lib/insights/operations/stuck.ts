import { z } from "zod";
import { db } from "@/lib/platform/database";
import { SERVED } from "@/lib/platform/served-repositories";
import { listStuckPullRequests } from "@/lib/records/pulls/stuck";
import { ORPHANED_CLAIM } from "@/lib/records/runs/claims";
import { isOverdue } from "@/lib/records/runs/deadlines";
import { LIVE } from "@/lib/records/runs/runs";

const MAX_LISTED = 50;

const Counts = z.object({
  overdue: z.int().describe("Past its deadline. The next sweep moves it on, ends it or asks for a person."),
  needsPerson: z.int(),
});
type Counts = z.infer<typeof Counts>;

const StuckItem = z.object({
  kind: z.enum(["run", "pull-request", "job", "flake"]),
  id: z.string().describe("The run's or the flake's id, the pull request's number or the job's key."),
  title: z.string(),
  state: z.enum(["overdue", "needs-person"]),
  reason: z.string().nullable(),
});
type StuckItem = z.infer<typeof StuckItem>;

export const Stuck = z.object({
  runs: Counts,
  claims: Counts.describe("A claim counts as its run or pull request does. One that nothing holds is overdue."),
  pullRequests: Counts,
  jobsNeedingPerson: z.int(),
  flakesNeedingPerson: z.int(),
  items: z.array(StuckItem).describe(`The oldest ${MAX_LISTED} of each kind.`),
});
export type Stuck = z.infer<typeof Stuck>;

function countsOf(items: StuckItem[]): Counts {
  const needsPerson = items.filter(({ state }) => state === "needs-person").length;
  return { overdue: items.length - needsPerson, needsPerson };
}

/** Counts and lists what is past its deadline or needs a person. */
export async function readStuck(repositoryId: string): Promise<Stuck> {
  const [runs, stuckPulls, jobs, flakes] = await Promise.all([
    stuckRuns(repositoryId),
    listStuckPullRequests(repositoryId),
    stuckJobs(repositoryId),
    stuckFlakes(repositoryId),
  ]);
  const pulls = stuckPulls.map(
    ({ number, title, stuck, reason }): StuckItem => ({
      kind: "pull-request",
      id: String(number),
      title,
      state: stuck,
      reason,
    }),
  );
  const countClaims = (state: StuckItem["state"]): Promise<number> => {
    const holders = [
      { pullRequestId: null, runId: { in: runs.filter((run) => run.state === state).map(({ id }) => id) } },
      { pullRequestId: { in: stuckPulls.filter(({ stuck }) => stuck === state).map(({ id }) => id) } },
    ];
    return db().claim.count({
      where: { repositoryId, OR: state === "overdue" ? [...holders, ORPHANED_CLAIM] : holders },
    });
  };
  const [overdue, needsPerson] = await Promise.all([countClaims("overdue"), countClaims("needs-person")]);
  return {
    runs: countsOf(runs),
    claims: { overdue, needsPerson },
    pullRequests: countsOf(pulls),
    jobsNeedingPerson: jobs.length,
    flakesNeedingPerson: flakes.length,
    items: [jobs, runs, pulls, flakes].flatMap((items) => items.slice(0, MAX_LISTED)),
  };
}

/** How many runs, pull requests, jobs and flakes are stuck. */
export async function countStuck(repositoryId: string): Promise<number> {
  const kinds = await Promise.all(
    [stuckRuns, listStuckPullRequests, stuckJobs, stuckFlakes].map((list) => list(repositoryId)),
  );
  return kinds.flat().length;
}

async function stuckRuns(repositoryId: string): Promise<StuckItem[]> {
  const runs = await db().run.findMany({
    where: { repositoryId, status: { in: LIVE }, repository: { ...SERVED, pausedAt: null } },
    omit: { brief: true, parentChange: true },
    orderBy: { createdAt: "asc" },
  });
  return runs
    .filter((run) => run.needsPerson || isOverdue(run))
    .map(({ id, paths, needsPerson, reason }) => ({
      kind: "run",
      id,
      title: paths.join(", "),
      state: needsPerson ? "needs-person" : "overdue",
      reason,
    }));
}

async function stuckJobs(repositoryId: string): Promise<StuckItem[]> {
  const problems = await db().jobProblem.findMany({
    where: { repositoryId, needsPerson: true },
    orderBy: { since: "asc" },
  });
  return problems.map(({ key, message }) => ({
    kind: "job",
    id: key,
    title: key.split(":")[0] ?? key,
    state: "needs-person",
    reason: message,
  }));
}

function stuckFlakes(repositoryId: string): Promise<StuckItem[]> {
  return db().$queryRaw`
    select 'flake' as kind, flake.id::text, name as title, 'needs-person' as state, reason
    from "Flake" flake join "MergedCase" test on test.id = "caseId"
    where flake."repositoryId" = ${repositoryId} and "endedAt" is null and "needsPerson" order by flake.id`;
}
