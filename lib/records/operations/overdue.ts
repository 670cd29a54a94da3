import { db, type Repository, type Run } from "@/lib/platform/database";
import { SERVED } from "@/lib/platform/served-repositories";
import { enqueue, jobKey } from "@/lib/queue/jobs";
import { readPendingJobs } from "@/lib/queue/status";
import { ORPHANED_CLAIM, restoreClaims } from "../runs/claims";
import { nextStep, type OverdueStep } from "../runs/deadlines";
import { abandonRun, LIVE } from "../runs/runs";
import { forgetOldDeaths } from "./job-deaths";
import { forgetOldProblems } from "./job-problems";
import { releaseStrayJobs } from "./stray-jobs";

type SweptRun = Omit<Run, "brief" | "parentChange"> & { repository: Repository };

/** Finds the runs and claims that nothing would move on. Each then goes on, ends or needs a person. */
export async function sweepOverdue(now = new Date()): Promise<void> {
  await releaseStrayJobs();
  await sweepRuns(now);
  await db().claim.deleteMany({ where: ORPHANED_CLAIM });
  await restoreClaims();
  await forgetOldProblems();
  await forgetOldDeaths();
}

async function sweepRuns(now: Date): Promise<void> {
  const runs = await db().run.findMany({
    where: {
      repository: { ...SERVED, pausedAt: null },
      OR: [{ status: { in: LIVE } }, { publishing: { not: null } }],
    },
    omit: { brief: true, parentChange: true },
    include: { repository: true },
  });
  // The jobs are read after the runs, so that a run that was just queued is seen with its job.
  const jobs = await readPendingJobs("perform-run");
  const workers = await db().worker.findMany();
  for (const run of runs) {
    const job = jobs.get(jobKey("perform-run", { runId: run.id }));
    const hasWorker = workers.some(({ labels }) => !job?.runner || labels.includes(job.runner));
    if (LIVE.includes(run.status)) await takeStep(run, nextStep(run, job, hasWorker, now));
    else if (!job) await takeStep(run, { action: "enqueue" });
  }
}

async function takeStep(run: SweptRun, step: OverdueStep): Promise<void> {
  if (step.action === "none") return;
  const { id, lease, status, repository, pullRequestId } = run;
  if (step.action === "enqueue") return enqueue(db(), repository, "perform-run", { runId: id });
  const data =
    step.action === "ask-person"
      ? { needsPerson: true, waitsFor: step.waitsFor, reason: step.reason }
      : { needsPerson: false, waitsFor: null, reason: null, statusSince: new Date(), heldUpSince: null };
  await db().$transaction(async (tx) => {
    // A worker may have taken the run since it was read.
    if ((await tx.run.updateMany({ where: { id, lease, status }, data })).count === 0) return;
    if (step.action === "end") await abandonRun(tx, run, step.reason);
    else if (pullRequestId) await enqueue(tx, repository, "reconcile", { pullRequestId });
  });
}
