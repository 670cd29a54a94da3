import { z } from "zod";
import { db } from "@/lib/platform/database";
import { LIVE } from "@/lib/records/runs/runs";
import { loadSettings } from "@/lib/settings/settings-store";
import { readSchedule, Schedule } from "../operations/schedule";
import { listMyReviews, PullRequestSummary } from "../pulls/pull-requests";
import { FaultProgressView, faultProgressOf, RUN_SUMMARY, RunSummary } from "../runs/runs";

const MAX_LISTED = 5;

const LiveRun = RunSummary.extend({
  step: z.string().nullable().describe("The step that it is at, while it runs."),
  faultProgress: FaultProgressView,
});

export const Home = z.object({
  nextStep: z
    .enum(["report", "agent", "backfill", "first-run"])
    .nullable()
    .describe("What a repository still lacks. Null once it has had a run."),
  myReviews: z.array(PullRequestSummary).describe(`The oldest ${MAX_LISTED} that wait for the caller.`),
  mySuspectedBugs: z.int(),
  liveRuns: z.array(LiveRun).describe(`At most ${MAX_LISTED}, the running ones first.`),
  backfill: Schedule.shape.backfill,
});
export type Home = z.infer<typeof Home>;

/** What the home screen shows besides the counts, the stuck work and the results, which have routes of their own. */
export async function readHome(repositoryId: string, me: string): Promise<Home> {
  const [schedule, mine, mySuspectedBugs, liveRuns] = await Promise.all([
    readSchedule(repositoryId),
    listMyReviews(repositoryId, me),
    db().suspectedBug.count({ where: { repositoryId, reviewer: me, status: "open" } }),
    listLiveRuns(repositoryId),
  ]);
  return {
    nextStep: liveRuns.length > 0 ? null : await nextStepOf(repositoryId, schedule),
    myReviews: mine.slice(0, MAX_LISTED),
    mySuspectedBugs,
    liveRuns,
    backfill: schedule.backfill,
  };
}

async function nextStepOf(repositoryId: string, { hasCoverage, backfill }: Schedule): Promise<Home["nextStep"]> {
  if (await db().run.findFirst({ where: { repositoryId }, select: { id: true } })) return null;
  if (!hasCoverage) return "report";
  if (!(await loadSettings(repositoryId)).agent.kind) return "agent";
  return backfill.enabled ? "first-run" : "backfill";
}

async function listLiveRuns(repositoryId: string): Promise<Home["liveRuns"]> {
  const runs = await db().run.findMany({
    where: { repositoryId, status: { in: LIVE } },
    select: { ...RUN_SUMMARY, faultProgress: true },
    orderBy: [{ createdAt: "asc" }, { id: "asc" }],
  });
  const listed = runs
    .sort((a, b) => Number(b.status === "running") - Number(a.status === "running"))
    .slice(0, MAX_LISTED);
  const steps = await lastStepsOf(listed.filter(({ status }) => status === "running").map(({ id }) => id));
  return listed.map((run) => ({ ...run, step: steps.get(run.id) ?? null, faultProgress: faultProgressOf(run) }));
}

async function lastStepsOf(runIds: string[]): Promise<Map<string, string>> {
  if (runIds.length === 0) return new Map();
  const steps = await db().$queryRaw<{ run: string; text: string }[]>`
    select run, text from unnest(${runIds}::text[]) run, lateral (
      select text from "RunEvent" where "runId" = run and kind = 'step' order by id desc limit 1
    ) step`;
  return new Map(steps.map(({ run, text }) => [run, text]));
}
