import { z } from "zod";
import { db, type Prisma, type Run, type RunStatus } from "@/lib/platform/database";
import { CoverloopError } from "@/lib/platform/errors";
import { dueTimeOf } from "@/lib/queue/status";
import { deadlineOf } from "@/lib/records/runs/deadlines";
import type { RunKey } from "@/lib/records/runs/run-controls";
import { whyNotRetried } from "@/lib/records/runs/run-controls";
import { LIVE } from "@/lib/records/runs/runs";
import { verdictOf } from "@/lib/records/runs/verifications";
import type { FaultProgress } from "@/lib/verification/proof/request";
import type { Page, Paging } from "../page";
import { EvidenceView, FailureView } from "../pulls/evidence";

const Task = z.enum(["write", "repair", "resolve_comments", "revise", "fix", "replay", "verify"]);
const Status = z.enum(["queued", "running", "waiting", "succeeded", "rejected", "blocked", "failed", "cancelled"]);

const WaitsFor = z.enum([
  "outage",
  "person",
  "rate_limit",
  "halt",
  "workflow",
  "merge_queue",
  "restart",
  "pause",
  "worker",
  "slot",
]);

export const RunSummary = z.object({
  id: z.string(),
  task: Task,
  status: Status,
  reason: z.string().nullable().describe("Why it ended as it did, or what it waits for."),
  waitsFor: WaitsFor.nullable(),
  needsPerson: z
    .boolean()
    .describe("It cannot go on until a person does what `reason` says. It then goes on by itself."),
  paths: z.array(z.string()),
  pullRequest: z.object({ number: z.int() }).nullable(),
  inputTokens: z.int(),
  outputTokens: z.int(),
  costUsd: z.number().nullable(),
  createdAt: z.date(),
  startedAt: z.date().nullable(),
  endedAt: z.date().nullable(),
});
export type RunSummary = z.infer<typeof RunSummary>;

export const RUN_SUMMARY = {
  id: true,
  task: true,
  status: true,
  reason: true,
  waitsFor: true,
  needsPerson: true,
  paths: true,
  pullRequest: { select: { number: true } },
  inputTokens: true,
  outputTokens: true,
  costUsd: true,
  createdAt: true,
  startedAt: true,
  endedAt: true,
} as const satisfies Prisma.RunSelect;

export const RunFilter = z.object({
  status: z
    .enum(["live", "needs-person", ...Status.options])
    .optional()
    .describe("`live` is queued, running or waiting."),
  task: Task.optional(),
  search: z.string().trim().max(1000).default("").describe("Part of a path."),
});

export const FaultProgressView = z
  .object({ tried: z.int(), caught: z.int(), total: z.int(), areOldTests: z.boolean() })
  .nullable()
  .describe("How far it has got, while it tries faults.");

export function faultProgressOf({
  status,
  faultProgress,
}: Pick<Run, "status" | "faultProgress">): FaultProgress | null {
  return status === "running" ? FaultProgressView.parse(faultProgress) : null;
}

export const RunDetail = RunSummary.extend({
  faultProgress: FaultProgressView,
  campaign: z.string(),
  brief: z.string(),
  baseBranch: z.string(),
  agent: z.string().nullable(),
  model: z.string().nullable(),
  promptVersion: z.string().nullable(),
  lessonsVersion: z.int().nullable(),
  outages: z.int(),
  nextTryAt: z.date().nullable().describe("For a run that is held up."),
  deadline: z
    .date()
    .nullable()
    .describe("By then it goes on, ends or needs a person. If it needs one already, it ends."),
  canRetry: z.boolean().describe("False if a retry could never work, as when its pull request has ended."),
  retryOf: z.string().nullable(),
  retriedAs: z.string().nullable(),
  deliveredRound: z.int().nullable().describe("The best of its rounds, which its pull request holds."),
  rounds: z.array(
    z.object({
      number: z.int(),
      summary: z.string(),
      outcome: z.enum(["passed", "failed", "inconclusive"]).nullable(),
      failures: z.array(FailureView),
      strength: EvidenceView.shape.strength,
    }),
  ),
});
export type RunDetail = z.infer<typeof RunDetail>;

export const RunEventView = z.object({
  id: z.int(),
  kind: z.string().describe("`step`, `command` and `problem` are Coverloop's; the rest are the agent's."),
  text: z.string(),
  detail: z.string().nullable(),
  createdAt: z.date(),
});
export type RunEventView = z.infer<typeof RunEventView>;

/** Newest first. */
export async function listRuns(
  repositoryId: string,
  { status, task, search, offset, limit }: z.infer<typeof RunFilter> & Paging,
): Promise<Page<RunSummary>> {
  const statuses: RunStatus[] =
    status === "live" || status === "needs-person" ? LIVE : status ? [status] : Status.options;
  const [{ ids, total }] = await db().$queryRaw<[{ ids: string[]; total: number }]>`
    with match as not materialized (
      select id, "createdAt" from "Run"
      where "repositoryId" = ${repositoryId} and status = any(${statuses}::"RunStatus"[])
        and task = any(${task ? [task] : Task.options}::"RunTask"[])
        and ("needsPerson" or ${status !== "needs-person"})
        and (${search} = '' or strpos(lower(array_to_string(paths, E'\n')), lower(${search})) > 0)
    )
    select array(select id from match order by "createdAt" desc, id offset ${offset} limit ${limit}) as ids,
      (select count(*)::int from match) as total`;
  const items = await db().run.findMany({
    where: { id: { in: ids } },
    select: RUN_SUMMARY,
    orderBy: [{ createdAt: "desc" }, { id: "asc" }],
  });
  return { items, total };
}

export async function readRun({ repositoryId, runId }: RunKey): Promise<RunDetail> {
  const run = await db().run.findFirst({
    where: { id: runId, repositoryId },
    include: {
      pullRequest: { select: { number: true, state: true, ownership: true, headSince: true } },
      rounds: { omit: { patch: true }, orderBy: { number: "asc" } },
      verifications: { orderBy: { id: "asc" } },
    },
  });
  if (!run) throw new CoverloopError("not-found", "There is no such run.");
  const retry = await db().run.findFirst({
    where: { retryOf: runId },
    select: { id: true },
    orderBy: { createdAt: "desc" },
  });
  return {
    ...run,
    nextTryAt: run.status === "waiting" ? await dueTimeOf("perform-run", { runId }) : null,
    deadline: deadlineOf(run),
    faultProgress: faultProgressOf(run),
    canRetry: !whyNotRetried(run, run.pullRequest),
    retriedAs: retry?.id ?? null,
    rounds: run.rounds.map((round) => {
      const verification = run.verifications.findLast((candidate) => candidate.round === round.number);
      return {
        ...round,
        outcome: verification?.outcome ?? null,
        failures: verification ? verdictOf(verification).failures : [],
        strength: verification && verdictOf(verification).evidence.strength,
      };
    }),
  };
}

/** Oldest first. Events are only ever added, so an offset of those already read gives the new ones. */
export async function listRunEvents(
  { repositoryId, runId }: RunKey,
  { offset, limit }: Paging,
): Promise<Page<RunEventView>> {
  if (!(await db().run.count({ where: { id: runId, repositoryId } })))
    throw new CoverloopError("not-found", "There is no such run.");
  const items = await db().runEvent.findMany({ where: { runId }, orderBy: { id: "asc" }, skip: offset, take: limit });
  return { items, total: await db().runEvent.count({ where: { runId } }) };
}

export async function readRoundDiff({ repositoryId, runId }: RunKey, number: number): Promise<string> {
  const round = await db().round.findFirst({ where: { runId, number, run: { repositoryId } } });
  if (!round) throw new CoverloopError("not-found", `The run has no round ${number}.`);
  return new TextDecoder().decode(round.patch);
}
