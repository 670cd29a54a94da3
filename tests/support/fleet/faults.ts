// The faults that the storm deals. Each function returns once its fault is over.
import { setTimeout as delay } from "node:timers/promises";
import { db } from "@/lib/platform/database";
import { cancelRun } from "@/lib/records/runs/run-controls";
import { listJobs } from "../queue";

const WRITES = [/POST .*pulls$/, /POST .*comments$/, /receive-pack/, /merge$/, /requested_reviewers/, /POST .*labels/];

/** Asks until the answer is true or the time is up, and returns the last answer. */
async function until(limitMs, ask) {
  for (const end = Date.now() + limitMs; ; await delay(100)) {
    const answer = await ask().catch(() => null);
    if (answer || Date.now() > end) return answer;
  }
}

/** The running jobs of each worker process. */
async function runningJobs({ workers }) {
  const [rows, jobs] = [await db().worker.findMany(), await listJobs()];
  const poolsOf = (pid) => rows.filter((row) => row.pid === pid).flatMap(({ poolIds }) => poolIds);
  return workers.map(({ pid }) => jobs.filter(({ lockedBy }) => poolsOf(pid).includes(lockedBy)));
}

const isRun = ({ identifier }) => identifier.startsWith("perform-run");

/** Picks a worker that is in the middle of a run, if one soon is. */
async function busyWorker({ fleet, chance }) {
  const found = await until(10_000, async () => {
    const busy = (await runningJobs(fleet)).flatMap((jobs, index) => (jobs.some(isRun) ? [index] : []));
    return busy.length > 0 && { index: chance.pick(busy) };
  });
  return found?.index ?? 0;
}

/** Stops a worker, and notes how long it takes until other workers have taken all of its jobs. */
async function timeTakeover(storm, signal, meanwhile) {
  const index = await busyWorker(storm);
  const { pid } = storm.fleet.workers[index];
  const { poolIds } = (await db().worker.findFirst({ where: { pid } })) ?? { poolIds: [] };
  const held = (await listJobs()).filter(({ lockedBy }) => poolIds.includes(lockedBy)).map(({ id }) => id);
  const stoppedAt = performance.now();
  process.kill(pid, signal);
  await meanwhile?.(index);
  const isLeft = ({ id, lockedBy, isDue }) => poolIds.includes(lockedBy) || (held.includes(id) && isDue && !lockedBy);
  const hadJobs = (await listJobs()).some(isLeft);
  await until(120_000, async () => !(await listJobs()).some(isLeft) && !(await db().worker.count({ where: { pid } })));
  if (hadJobs) storm.takeoversMs[signal].push(performance.now() - stoppedAt);
  return pid;
}

/** Notes whether something asks for a person, in these words, while a lasting fault holds. */
async function awaitRequest(storm, fault, words) {
  const asks = await until(15_000, async () => {
    const runs = await db().run.findMany({ where: { needsPerson: true }, select: { reason: true } });
    const jobs = await db().jobProblem.findMany({ where: { needsPerson: true } });
    return [...runs.map(({ reason }) => reason), ...jobs.map(({ message }) => message)].some((text) =>
      words.test(text),
    );
  });
  if (asks) storm.askedForPerson[fault] = (storm.askedForPerson[fault] ?? 0) + 1;
}

async function cancelRuns(where) {
  // The run may have ended meanwhile.
  for (const { id: runId, repositoryId } of await db().run.findMany({ where: { status: "running", ...where } }))
    await cancelRun({ repositoryId, runId }, "alice").catch(() => {});
}

export const FAULTS = {
  kills: (storm) =>
    timeTakeover(storm, "SIGKILL", async (index) => {
      await storm.fleet.workers[index].ended;
      storm.start(index);
    }),

  /** To the others, a frozen worker looks like one whose machine has died. */
  freezes: async (storm) => process.kill(await timeTakeover(storm, "SIGSTOP"), "SIGCONT"),

  postgresRestarts: ({ fleet }) => fleet.restartPostgres(),

  failedWrites({ fleet: { hub } }) {
    for (const write of WRITES) hub.failAfterApplying(write);
  },

  rateLimits: ({ fleet: { hub }, chance }) =>
    hub.rateLimit(/^(query|POST)/, { kind: chance.int(0, 1) ? "primary" : "secondary", seconds: 2 }),

  async fullDisks(storm) {
    await until(60_000, async () => storm.fleet.workers[0].wasReady);
    const free = await storm.fleet.fillDisk(0);
    await awaitRequest(storm, "fullDisks", /disk .* is full/);
    // An agent that has just failed for want of room would otherwise seem to have failed by itself.
    await until(15_000, async () => !(await runningJobs(storm.fleet))[0].some(isRun));
    free();
  },

  async revocations(storm) {
    const { hub } = storm.fleet;
    hub.revoke(storm.chance.pick(["contents", "pull_requests"]));
    await awaitRequest(storm, "revocations", /permission|access|may write/i);
    hub.restore();
  },

  renames: ({ fleet: { remote }, counts }) => remote.renameDefaultBranch(`trunk-${counts.renames}`),

  /** Amends the newest commit of the default branch. */
  forcePushes({ fleet: { remote } }) {
    const { bare, defaultBranch, branches } = remote;
    const { tree, parents } = bare.objects.readCommit(branches.get(defaultBranch));
    remote.setBranch(defaultBranch, bare.commitTree(tree, parents, "alice@example.com", "Amended"), "alice");
  },

  /** Cancels whatever is running now, and the run that next opens a pull request, while it does so. */
  async cancellations(storm) {
    await busyWorker(storm);
    await cancelRuns({});
    storm.fleet.hub.intercept(/POST .*pulls$/, (proceed) =>
      cancelRuns({ publishing: { not: null } }).then(proceed, proceed),
    );
  },
};
