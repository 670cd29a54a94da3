import { fixFlakyTest } from "@/lib/campaigns/flaky-tests";
import { db, type Flake, type PullRequest } from "@/lib/platform/database";
import { DAY_MS, fromNow } from "@/lib/platform/time";
import { enqueue } from "@/lib/queue/jobs";
import {
  type FlakeChange,
  type FlakeWithCase,
  moveFlake,
  UNSETTLED,
  WITH_CASE,
} from "@/lib/records/after-merge/flake-work";
import { audit } from "@/lib/records/operations/audit";
import { whyJobWaits } from "@/lib/records/operations/obstacles";
import { endRun } from "@/lib/records/runs/runs";
import { loadSettings } from "@/lib/settings/settings-store";
import { DRY_RUN, obstacleFor, type Site } from "./flake-obstacles";
import { afterRun, CASE_CHANGED, stopped } from "./flake-steps";

export const PERSONS_CASE = "A person has edited this case, so it is theirs. Coverloop fixes it only if an admin asks.";
const NOT_TAKEN = "No worker has run the case in a day. Read the workers' logs, or add a worker.";

/** Takes each flake one step on: it notes what became of its run, and has a worker reproduce one that may start. */
export async function fixFlakes(repositoryId: string): Promise<void> {
  const repository = await db().repository.findUniqueOrThrow({ where: { id: repositoryId } });
  const site = { repository, settings: await loadSettings(repositoryId) };
  await settleRuns(repositoryId);
  // The one that has waited longest goes first, so one that keeps failing holds up no other.
  for (const flake of await db().flake.findMany({
    where: { repositoryId, stage: { in: ["waiting", "reproducing"] } },
    include: WITH_CASE,
    orderBy: [{ stageSince: "asc" }, { id: "asc" }],
  }))
    await start(site, flake);
}

async function settleRuns(repositoryId: string): Promise<void> {
  for (const flake of await db().flake.findMany({
    where: { repositoryId, runId: { not: null }, ...UNSETTLED },
    include: { run: { include: { pullRequest: { omit: { diff: true, body: true } } } } },
  })) {
    const { run } = flake;
    if (!run) continue;
    await db().$transaction(async (tx) => {
      // An open pull request is left to the lifecycle, which closes it once it no longer verifies.
      const isMoot = flake.endedAt && !run.pullRequest && (await endRun(tx, run.id, "cancelled", CASE_CHANGED));
      const change = isMoot ? stopped(CASE_CHANGED, { needsPerson: false }) : afterRun(flake, run);
      if (change) await moveFlake(tx, flake, change);
    });
  }
}

async function start(site: Site, flake: FlakeWithCase): Promise<void> {
  const { repository } = site;
  const repositoryId = repository.id;
  const { path, name } = flake.case;
  const held = await whyHeld(site, flake);
  const change = held ?? (await reproducing(site, flake));
  await db().$transaction(async (tx) => {
    if (!(await moveFlake(tx, flake, change))) return;
    if (!held) await enqueue(tx, repository, "reproduce-flake", { repositoryId, flakeId: flake.id });
    if (change.reason !== DRY_RUN || flake.reason === DRY_RUN) return;
    const detail = `Dry run: ${name}`;
    await audit(tx, { repositoryId, actor: "Coverloop", action: fixFlakyTest.dryRunAction, subject: path, detail });
  });
}

async function whyHeld(site: Site, flake: FlakeWithCase): Promise<FlakeChange | undefined> {
  const { path, state, isAwaited, afterMerge } = flake.case;
  if (flake.endedAt || state === "removed") return stopped(CASE_CHANGED, { needsPerson: false });
  if (state === "edited" && !flake.askedBy) return stopped(PERSONS_CASE);
  if (isAwaited) return stopped("The case is not on the default branch. Ask for a fix once it is.");
  const refused = flake.askedBy ? null : await refusedRemedy(flake);
  if (refused)
    return stopped(`${refused.closedBy} closed #${refused.number}, so Coverloop proposes no more.`, {
      needsPerson: false,
    });
  // A worker may be running it, and checks again when it is done.
  if (flake.stage === "reproducing") return undefined;
  return obstacleFor(site, flake, [...afterMerge.pullRequest.paths, path]);
}

/** A flake that has ended may come back, and a person's no still stands then. */
async function refusedRemedy({ id, caseId }: Flake): Promise<Pick<PullRequest, "number" | "closedBy"> | null> {
  const earlier = await db().flake.findFirst({
    where: { caseId, id: { not: id }, run: { pullRequest: { state: "closed", closedBy: { not: null } } } },
    select: { run: { select: { pullRequest: { select: { number: true, closedBy: true } } } } },
    orderBy: { id: "desc" },
  });
  return earlier?.run?.pullRequest ?? null;
}

async function reproducing({ repository }: Site, { stage, stageSince }: Flake): Promise<FlakeChange> {
  const isOverdue = stage === "reproducing" && stageSince < fromNow(-DAY_MS);
  const trouble = (await whyJobWaits(repository, "reproduce-flake")) ?? (isOverdue ? NOT_TAKEN : null);
  return { stage: "reproducing", reason: trouble, needsPerson: trouble !== null };
}
