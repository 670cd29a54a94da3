import { readFileSync } from "node:fs";
import path from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { POST as receiveWebhook } from "@/app/api/webhooks/github/route";
import { Chance } from "@/cli/history/chance";
import { db } from "@/lib/platform/database";
import { LIVE } from "@/lib/records/runs/runs";
import { WEBHOOK_FATES } from "../github/stand-in";
import { makeJobsDue } from "../queue";
import { CART } from "../tiny-app";
import { endingsOf, leftOverBranches, problemsOf } from "./accounts";
import { act, installAgent, sourcesFor } from "./cast";
import { FAULTS } from "./faults";
import { Fleet } from "./fleet";

const WORKERS = 3;
const FILES_FOR_EACH_FAULT = 20;
const STUCK_AFTER_MS = 240_000;
/** A sweep reads every open pull request. Without this pause for each, the workers would do little else. */
const SWEEP_GAP_FOR_EACH_PULL_MS = 400;
const ORDER = [
  ...["failedWrites", "kills", "cancellations", "postgresRestarts", "forcePushes", "freezes"],
  ...["revocations", "rateLimits", "kills", "renames", "fullDisks"],
];

/**
 * Takes the files through three workers under seeded faults, each kind at least once. Returns what happened, and all
 * that is wrong at the end.
 */
export function weatherStorm({ files, seed, onProgress = () => {} }) {
  return Fleet.during(async (fleet) => {
    const hasSmallDisk = await fleet.canMakeSmallDisk();
    const order = ORDER.filter((fault) => hasSmallDisk || fault !== "fullDisks");
    const length = Math.max(order.length, Math.ceil(files / FILES_FOR_EACH_FAULT));
    const storm = new Storm(
      fleet,
      sourcesFor(files),
      Array.from({ length }, (_, index) => order[index % order.length]),
    );
    Object.assign(storm, { chance: new Chance(seed), hasSmallDisk, onProgress });
    await storm.connect();
    await storm.blow();

    const { counts, takeoversMs, askedForPerson, workersThatGaveUp, sources } = storm;
    return {
      ...{ counts, takeoversMs, askedForPerson, workersThatGaveUp, hasSmallDisk },
      endings: await endingsOf(sources),
      cancelledRuns: await db().run.count({ where: { status: "cancelled" } }),
      writtenAgain: readFileSync(path.join(fleet.folder, "calls"), "utf8").match(/^write /gm).length - files,
      problems: [...storm.problems, ...(await problemsOf(fleet, sources))],
      branchesLeft: leftOverBranches(fleet).length,
      logs: fleet.logs,
    };
  });
}

class Storm {
  counts = Object.fromEntries(ORDER.map((fault) => [fault, 0]));
  takeoversMs = { SIGKILL: [], SIGSTOP: [] };
  askedForPerson = {};
  workersThatGaveUp = 0;
  problems = [];
  struck = 0;
  isStriking = false;
  sweptAt = 0;

  constructor(fleet, sources, faults) {
    Object.assign(this, { fleet, sources, faults, share: sources.length / faults.length });
  }

  async connect() {
    const { fleet, sources } = this;
    const config = { ".coverloop.yml": "commands:\n  test: node --test {tests}\n" };
    await fleet.connect({
      prepare: (remote) =>
        remote.push("main", { ...config, ...Object.fromEntries(sources.map((source) => [source, CART])) }),
      untested: sources,
      agentCommand: installAgent(fleet.folder),
      settings: {
        // The guard and the judge still run. The proof would take most of the time, and no fault here is about it.
        verification: { level: "ci-only" },
        backfill: { files: Math.min(16, Math.ceil(this.share)), maxOpen: sources.length },
        reviewers: { maxOpen: sources.length },
        budget: { failuresInARow: sources.length },
      },
    });
    // A force-push amends the newest commit. If that were the first, the whole history would be replaced.
    fleet.remote.push("main", { "README.md": "Shop\n" });
    fleet.hub.onMerge = (remote, pull) => {
      const isApproved = remote
        .opinions(pull)
        .some(({ state, seenCommit }) => state === "APPROVED" && seenCommit === pull.head);
      if (!isApproved || !remote.hasPassed(pull.head, "test"))
        this.problems.push(`#${pull.number} was merged unapproved or red.`);
    };
  }

  /** The first worker has the small disk. The agent is a script of the tests' own, so it needs no sandbox. */
  start(index) {
    this.fleet.start(
      index,
      { COVERLOOP_SANDBOX: "off", NODE_EXTRA_CA_CERTS: "" },
      { smallDisk: index === 0 && this.hasSmallDisk },
    );
  }

  async blow() {
    const { fleet, chance } = this;
    for (let index = 0; index < WORKERS; index++) this.start(index);
    let [progress, progressAt, steeredAt, tendedAt] = [0, Date.now(), 0, Date.now()];
    while (Date.now() - progressAt < STUCK_AFTER_MS) {
      await delay(chance.int(50, 300));
      act(fleet.remote);
      const { pulls } = fleet.remote;
      const now = this.struck + pulls.length + pulls.filter(({ state }) => state !== "OPEN").length;
      if (now > progress) [progress, progressAt] = [now, Date.now()];
      this.supervise();
      try {
        await fleet.hub.deliver(receiveWebhook, chance.pick(Object.keys(WEBHOOK_FATES)));
        if (Date.now() - steeredAt < 1000) continue;
        steeredAt = Date.now();
        await this.steer();
        const isIdle = Date.now() - progressAt > 2000;
        if (Date.now() - tendedAt < (isIdle ? 4000 : 15_000)) continue;
        tendedAt = Date.now();
        if (isIdle && (await this.isOver())) return;
        await this.letHoursPass();
      } catch {
        // This process has lost its connections too.
      }
    }
  }

  /** Restarts the workers that have ended, as a supervisor would. */
  supervise() {
    for (const [index, { hasEnded, wasReady }] of this.fleet.workers.entries()) {
      if (!hasEnded) continue;
      // One that is starting waits only briefly for Postgres, and is then right to say so and exit.
      if (wasReady) this.workersThatGaveUp++;
      this.start(index);
    }
  }

  /** Keeps the files and the faults in step. Each fault then finds work under way, however slow the machine is. */
  async steer() {
    const { sources, faults, share } = this;
    const [{ started }] = await db().$queryRaw`
      select count(distinct paths)::int as started from "Run"
      where task = 'write' and (status <> 'cancelled' or "pullRequestId" is not null)`;
    const queued = await db().run.count({
      where: { task: "write", status: { in: LIVE.filter((status) => status !== "running") } },
    });
    const isDue = this.struck < faults.length && started >= Math.min(sources.length, (this.struck + 0.5) * share);
    if (isDue && !this.isStriking) this.strike(faults[this.struck++], started);
    if (queued <= 4 && started < Math.min(sources.length, (this.struck + 0.5) * share))
      await this.fleet.enqueue("backfill");
  }

  async strike(fault, started) {
    this.isStriking = true;
    this.counts[fault]++;
    this.onProgress(`${started} files started; now ${fault}`);
    try {
      await FAULTS[fault](this);
    } catch (error) {
      this.problems.push(`The fault "${fault}" could not be dealt: ${error.stack}`);
    }
    this.isStriking = false;
  }

  async isOver() {
    if (this.struck < this.faults.length || this.isStriking) return false;
    return (await problemsOf(this.fleet, this.sources)).length === 0;
  }

  /** The sweep comes round, and what was put off is due. */
  async letHoursPass() {
    this.fleet.hub.traffic.length = 0;
    await db().repository.updateMany({ where: { haltedUntil: { not: null } }, data: { haltedUntil: new Date() } });
    await makeJobsDue(undefined, { except: "sweep" });
    const open = this.fleet.remote.pulls.filter(({ state }) => state === "OPEN").length;
    if (Date.now() - this.sweptAt < Math.min(open * SWEEP_GAP_FOR_EACH_PULL_MS, STUCK_AFTER_MS / 4)) return;
    this.sweptAt = Date.now();
    await this.fleet.enqueue("sweep");
  }
}
