import type { Transaction } from "@/lib/platform/database";
import { storable } from "@/lib/platform/text";
import { FLAKE_CAMPAIGNS, UNBLOCK_CAMPAIGN } from "@/lib/settings/campaign-names";

export interface CampaignFiles {
  repositoryId: string;
  campaign: string;
  paths: string[];
}

export interface CooldownTerms {
  until: Date;
  reason: string;
  /** The person who started the cooldown. Absent if Coverloop did. */
  author?: string;
}

export async function startCooldown(
  tx: Transaction,
  files: CampaignFiles,
  { until, reason, author }: CooldownTerms,
): Promise<void> {
  const { repositoryId, campaign, paths } = files;
  // A flake keeps its own record of what was turned down, and the next flaky case of the file need not wait.
  if (FLAKE_CAMPAIGNS.includes(campaign)) return;
  // Only an admin starts a refactoring, and may ask again at once.
  if (campaign === UNBLOCK_CAMPAIGN) return;
  await liftCooldown(tx, files);
  await tx.$executeRaw`
    insert into "Cooldown" ("repositoryId", campaign, path, until, reason, author)
    select ${repositoryId}, ${campaign}, unnest(${paths}::text[]), ${until}, ${storable(reason)}, ${author ?? null}
    on conflict do nothing`;
}

/**
 * Returns the cooldowns that it removed. The paths are sent as one array parameter, because a filter may match
 * thousands.
 */
export function liftCooldown(
  tx: Transaction,
  { repositoryId, campaign, paths }: CampaignFiles,
): Promise<{ path: string; until: Date }[]> {
  return tx.$queryRaw`
    delete from "Cooldown"
    where "repositoryId" = ${repositoryId} and campaign = ${campaign} and path = any(${paths}) returning path, until`;
}
