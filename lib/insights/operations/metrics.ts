import { Counter, Gauge, Registry } from "prom-client";
import { db } from "@/lib/platform/database";
import { listServedRepositories } from "@/lib/platform/served-repositories";
import { haltOf } from "@/lib/records/operations/halts";
import { readStuck } from "./stuck";
import { readFleet, readWorkers } from "./workers";

const secondsSince = (date: Date): number => Math.max(0, (Date.now() - date.getTime()) / 1000);

/** Reads the database at each scrape, so that every web process gives the same figures for the whole fleet. */
export async function collectMetrics(): Promise<Registry> {
  const registry = new Registry();
  const options = (name: string, help: string, labelNames: string[]) => ({
    name: `coverloop_${name}`,
    help,
    labelNames,
    registers: [registry],
  });
  const gauge = (name: string, help: string, ...labels: string[]): Gauge => new Gauge(options(name, help, labels));

  const jobs = gauge("queue_jobs", "Jobs in the queue.", "repository", "job", "state");
  const jobAge = gauge("queue_age_seconds", "How long the oldest due job has waited.", "repository", "job");
  const runs = gauge("runs", "Runs so far, by outcome or present status.", "repository", "task", "status");
  const pullRequests = gauge("pull_requests", "Pull requests so far.", "repository", "state");
  const overdue = gauge(
    "overdue",
    "Runs, claims and pull requests that are past their deadline.",
    "repository",
    "kind",
  );
  const needsPerson = gauge(
    "needing_a_person",
    "Runs, claims, pull requests and jobs that cannot go on alone.",
    "repository",
    "kind",
  );
  const pullsNeedingPerson = gauge(
    "pull_requests_needing_a_person",
    "Open pull requests that cannot go on alone.",
    "repository",
  );
  const cost = new Counter(options("cost_usd_total", "What agents have cost.", ["repository"]));
  const stopped = gauge("agents_stopped", "1 while the repository is paused or its agents are halted.", "repository");
  const reportAge = gauge("coverage_age_seconds", "Age of the newest coverage.", "repository");
  const workers = gauge("workers", "Live workers.");
  const unconfined = gauge("workers_without_sandbox", "Live workers that run agents and commands with no sandbox.");

  const alive = (await readWorkers()).filter((worker) => worker.alive);
  workers.set(alive.length);
  unconfined.set(alive.filter(({ noSandbox }) => noSandbox).length);

  for (const record of await listServedRepositories()) {
    const { id: repositoryId, name: repository } = record;
    const where = { repositoryId };
    for (const depth of (await readFleet(repositoryId)).queue) {
      for (const state of ["running", "waiting", "scheduled", "failed"] as const)
        jobs.inc({ repository, job: depth.job, state }, depth[state]);
      if (depth.waitingSince) jobAge.set({ repository, job: depth.job }, secondsSince(depth.waitingSince));
    }
    for (const { task, status, _count } of await db().run.groupBy({ by: ["task", "status"], where, _count: true }))
      runs.inc({ repository, task, status }, _count);
    for (const { state, _count } of await db().pullRequest.groupBy({ by: ["state"], where, _count: true }))
      pullRequests.inc({ repository, state }, _count);
    const stuck = await readStuck(repositoryId);
    for (const [kind, counts] of Object.entries({
      run: stuck.runs,
      claim: stuck.claims,
      pull_request: stuck.pullRequests,
    })) {
      overdue.inc({ repository, kind }, counts.overdue);
      needsPerson.inc({ repository, kind }, counts.needsPerson);
    }
    needsPerson.inc({ repository, kind: "job" }, stuck.jobsNeedingPerson);
    needsPerson.inc({ repository, kind: "flake" }, stuck.flakesNeedingPerson);
    pullsNeedingPerson.inc({ repository }, stuck.pullRequests.needsPerson);
    cost.inc(
      { repository },
      (await db().dailySpending.aggregate({ where, _sum: { costUsd: true } }))._sum.costUsd ?? 0,
    );
    stopped.set({ repository }, record.pausedAt || haltOf(record) ? 1 : 0);
    const { takenAt } = (await db().coverageSnapshot.aggregate({ where, _max: { takenAt: true } }))._max;
    if (takenAt) reportAge.set({ repository }, secondsSince(takenAt));
  }
  return registry;
}
