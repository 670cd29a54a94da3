// A person holds files back from the backfill, or lets them go again.
import { z } from "zod";
import { DEFAULT_CAMPAIGN } from "@/lib/campaigns";
import type { Transaction } from "@/lib/platform/database";
import { CoverloopError } from "@/lib/platform/errors";
import { plural } from "@/lib/platform/text";
import { FLAKE_CAMPAIGNS, UNBLOCK_CAMPAIGN } from "@/lib/settings/campaign-names";
import { endRun } from "../runs/runs";
import { liftCooldown, startCooldown } from "./cooldowns";
import { audited, changesOf, FileOutcome, type FileRequest, fileOutcome, knownAmong, nameFiles } from "./file-outcome";

export const HoldOutcome = FileOutcome.extend({
  replaced: z.array(z.string()).describe("The changed paths that had such a hold already, which this one replaces."),
});
export type HoldOutcome = z.infer<typeof HoldOutcome>;

const HOLDS = { excluded: "Still excluded", cooldown: "Still cooling down", blocked: "Still blocked" };

/** Returns those of the paths that are held back in each way. */
async function holdsOn(
  tx: Transaction,
  { repositoryId, campaign }: FileRequest,
  paths: string[],
): Promise<Record<keyof typeof HOLDS, string[]>> {
  const rows = await tx.$queryRaw<{ path: string; hold: string }[]>`
    select path, hold from (
      select "repositoryId", campaign, path, 'excluded' as hold from "Exclusion"
      union all select "repositoryId", campaign, path, 'cooldown' from "Cooldown" where until > now()
      union all select "repositoryId", campaign, path, 'blocked'
        from "BlockedFile" join "Blocker" on id = "blockerId" where "clearedAt" is null) holds
    where "repositoryId" = ${repositoryId} and campaign = ${campaign} and path = any(${paths}) order by path`;
  const held = (hold: string): string[] => rows.filter((row) => row.hold === hold).map(({ path }) => path);
  return { excluded: held("excluded"), cooldown: held("cooldown"), blocked: held("blocked") };
}

function describeHolds(holds: Partial<Record<keyof typeof HOLDS, string[]>>): string {
  return Object.entries(holds)
    .filter(([, paths]) => paths.length > 0)
    .map(([hold, paths]) => `${HOLDS[hold as keyof typeof HOLDS]}: ${nameFiles(paths)}.`)
    .join(" ");
}

/**
 * Cancels the runs that are writing for these files, or with `onlyQueued` those that have not begun. Says what it
 * cancelled, and what goes on. Tests that an engineer asked for are left alone.
 */
async function stopWork(
  tx: Transaction,
  { repositoryId, campaign }: FileRequest,
  paths: string[],
  {
    reason,
    onlyQueued = false,
    campaigns = [campaign],
  }: { reason: string; onlyQueued?: boolean; campaigns?: string[] },
): Promise<string> {
  const held = new Set(paths);
  const claims = await tx.claim.findMany({
    where: { repositoryId, run: { campaign: { in: campaigns }, parentNumber: null } },
    include: { run: { select: { id: true, startedAt: true, campaign: true, paths: true } } },
  });
  // A refactoring tests only its first file.
  const isHeld = ({ path, run }: (typeof claims)[number]): boolean =>
    held.has(path) && (run.campaign !== UNBLOCK_CAMPAIGN || path === run.paths[0]);
  const work = new Map(claims.filter(isHeld).map((claim) => [claim.runId, claim]));
  const counts = { cancelled: 0, begun: 0, open: 0 };
  for (const { run, pullRequestId } of work.values()) {
    if (pullRequestId) counts.open++;
    else if (onlyQueued && run.startedAt) counts.begun++;
    else if (await endRun(tx, run.id, "cancelled", reason)) counts.cancelled++;
  }
  return [
    counts.cancelled > 0 && `Cancelled ${plural(counts.cancelled, "run")}.`,
    counts.begun > 0 && `${plural(counts.begun, "run")} under way will go on.`,
    counts.open > 0 && `${plural(counts.open, "pull request")} will stay open.`,
  ]
    .filter(Boolean)
    .join(" ");
}

export function coolDownFiles(request: FileRequest, terms: { until: Date; reason: string }): Promise<HoldOutcome> {
  if (terms.until <= new Date()) throw new CoverloopError("bad-input", "That date has passed.", "Choose a later one.");
  return audited(request, "cooled-down", `${terms.reason}\nUntil ${terms.until.toISOString()}`, async (tx) => {
    const changes = await knownAmong(tx, request);
    const paths = changes.changed;
    const { cooldown: replaced, excluded } = await holdsOn(tx, request, paths);
    await startCooldown(tx, { ...request, paths }, { ...terms, author: request.actor });
    const reason = `${request.actor} cooled its file down: ${terms.reason}`;
    const stopped = await stopWork(tx, request, paths, { reason, onlyQueued: true });
    return { ...fileOutcome("Cooled down", changes, stopped, describeHolds({ excluded })), replaced };
  });
}

export function liftCooldowns(request: FileRequest): Promise<FileOutcome> {
  return audited(request, "lifted-cooldown", "", async (tx) => {
    const lifted = (await liftCooldown(tx, request)).filter(({ until }) => until > new Date());
    const changes = changesOf(request.paths, lifted, "It is not cooling down.");
    return fileOutcome("Lifted the cooldown of", changes, describeHolds(await holdsOn(tx, request, changes.changed)));
  });
}

export function excludeFiles(request: FileRequest, reason: string): Promise<HoldOutcome> {
  const { repositoryId, campaign, actor } = request;
  return audited(request, "excluded", reason, async (tx) => {
    const changes = await knownAmong(tx, request);
    const paths = changes.changed;
    const { excluded: replaced } = await holdsOn(tx, request, paths);
    await tx.$executeRaw`
      insert into "Exclusion" ("repositoryId", campaign, path, reason, author)
      select ${repositoryId}, ${campaign}, unnest(${paths}::text[]), ${reason}, ${actor}
      on conflict ("repositoryId", campaign, path)
      do update set reason = excluded.reason, author = excluded.author, "createdAt" = now()`;
    // Refactorings and the work on flakes also keep off a file that is to get no tests.
    const campaigns = campaign === DEFAULT_CAMPAIGN ? [campaign, UNBLOCK_CAMPAIGN, ...FLAKE_CAMPAIGNS] : [campaign];
    const stopped = await stopWork(tx, request, paths, { reason: `${actor} excluded its file: ${reason}`, campaigns });
    return { ...fileOutcome("Excluded", changes, stopped), replaced };
  });
}

export function includeFiles(request: FileRequest): Promise<FileOutcome> {
  const { repositoryId, campaign, paths } = request;
  return audited(request, "included", "", async (tx) => {
    const included = await tx.$queryRaw<{ path: string }[]>`
      delete from "Exclusion"
      where "repositoryId" = ${repositoryId} and campaign = ${campaign} and path = any(${paths}) returning path`;
    const changes = changesOf(paths, included, "It is not excluded.");
    return fileOutcome("Included", changes, describeHolds(await holdsOn(tx, request, changes.changed)));
  });
}
