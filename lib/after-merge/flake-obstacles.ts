import { DEFAULT_CAMPAIGN } from "@/lib/campaigns";
import { isDryRun } from "@/lib/forge";
import { db, type Flake, type Repository } from "@/lib/platform/database";
import { codeSpan, plural } from "@/lib/platform/text";
import { DAY_MS, fromNow } from "@/lib/platform/time";
import type { FlakeChange } from "@/lib/records/after-merge/flake-work";
import { workInFlight } from "@/lib/records/campaigns/batches";
import { haltOf, spentBudget } from "@/lib/records/operations/halts";
import { FLAKE_CAMPAIGNS } from "@/lib/settings/campaign-names";
import type { Settings } from "@/lib/settings/settings";

export const DRY_RUN = "The dry run is on, so no run starts.";

export interface Site {
  repository: Repository;
  settings: Settings;
}

/** How the flake is to wait, if no work on these files may start now. */
export async function obstacleFor(site: Site, flake: Flake, paths: string[]): Promise<FlakeChange | undefined> {
  const waits = (reason: string, needsPerson: boolean): FlakeChange => ({ stage: "waiting", reason, needsPerson });
  const chosen = whatPeopleChose(site);
  if (chosen) return waits(chosen, false);
  const missing = await whatPersonMustDo(site, paths);
  if (missing) return waits(missing, true);
  const passing = await whatShouldPass(site, flake, paths);
  const isOverdue = flake.stageSince < fromNow(-site.settings.lifecycle.staleDays * DAY_MS);
  return passing ? waits(passing, isOverdue) : undefined;
}

function whatPeopleChose(site: Site): string | undefined {
  if (!site.settings.flakes.fix) return "Fixing flaky tests is turned off. The setting `flakes.fix` turns it on.";
  if (site.repository.pausedAt) return "The repository is paused.";
  return isDryRun(site) ? DRY_RUN : undefined;
}

async function whatPersonMustDo({ repository, settings }: Site, paths: string[]): Promise<string | undefined> {
  if (!settings.agent.kind) return "No agent is chosen. Choose one in the settings.";
  const excluded = await db().exclusion.findFirst({
    where: {
      repositoryId: repository.id,
      campaign: { in: [DEFAULT_CAMPAIGN, ...FLAKE_CAMPAIGNS] },
      path: { in: paths },
    },
    orderBy: { path: "asc" },
  });
  return excluded ? `${codeSpan(excluded.path)} is excluded. Include it again under Files.` : undefined;
}

async function whatShouldPass(
  { repository, settings }: Site,
  flake: Flake,
  paths: string[],
): Promise<string | undefined> {
  const { id: repositoryId, defaultBranch: baseBranch } = repository;
  const halt = haltOf(repository) ?? (await spentBudget(repositoryId, settings.budget));
  if (halt) return `The agents are halted. ${halt}`;

  const claim = await db().claim.findFirst({
    where: { repositoryId, baseBranch, path: { in: paths } },
    select: { path: true, pullRequest: { select: { number: true } } },
    orderBy: { path: "asc" },
  });
  if (claim?.pullRequest)
    return `Pull request #${claim.pullRequest.number} has ${codeSpan(claim.path)}. This starts once that is merged or closed.`;
  if (claim) return `Another run has ${codeSpan(claim.path)}. This starts once that has ended.`;

  const others = await db().flake.findMany({
    where: { repositoryId, id: { not: flake.id }, stage: { in: ["reproducing", "fixing", "removing"] } },
    select: { stage: true, case: { select: { path: true } } },
  });
  if (others.some((other) => other.stage === "reproducing" && paths.includes(other.case.path)))
    return "Another flaky case of its file goes first.";
  if (others.length >= settings.flakes.maxOpen)
    return `Coverloop works on ${plural(settings.flakes.maxOpen, "flake")} at a time. Review their pull requests, or raise \`flakes.maxOpen\`.`;
  const { maxOpen } = settings.backfill;
  if ((await workInFlight(repositoryId)).length >= maxOpen)
    return `The limit of ${plural(maxOpen, "open pull request")} is reached. Review some, or raise \`backfill.maxOpen\`.`;
  return undefined;
}
