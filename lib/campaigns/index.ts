import { CoverloopError } from "@/lib/platform/errors";
import { PRESET_NAMES } from "@/lib/settings/campaign-names";
import type { RepositoryConfig } from "@/lib/settings/repository-config";
import type { Campaign } from "./campaign";
import { declaredCampaign } from "./declared";
import { fixFlakyTest, removeFlakyTest } from "./flaky-tests";
import { lessonsToSkill } from "./lessons-to-skill";
import { unblock } from "./unblock";
import { unitTests } from "./unit-tests";

type Declarations = Pick<RepositoryConfig, "campaigns">;

/** Every repository has these. */
export const BUILT_IN_CAMPAIGNS: Campaign[] = [unitTests];

export const DEFAULT_CAMPAIGN = unitTests.name;

/** The campaigns that the backfill works through. */
export function campaignsOf({ campaigns }: Declarations): Campaign[] {
  return [...BUILT_IN_CAMPAIGNS, ...Object.entries(campaigns).map(([name, keys]) => declaredCampaign(name, keys))];
}

/** A preset can be run by its name without being declared. */
export function campaignNamed(name: string, config: Declarations = { campaigns: {} }): Campaign {
  const known = [...campaignsOf(config), ...PRESET_NAMES.map((preset) => declaredCampaign(preset, { preset }))];
  const startedElsewhere = [lessonsToSkill, fixFlakyTest, removeFlakyTest, unblock];
  const campaign = [...known, ...startedElsewhere].find((each) => each.name === name);
  if (campaign) return campaign;
  throw new CoverloopError(
    "bad-input",
    `There is no campaign ${name}.`,
    `Declare it in .coverloop.yml, or choose one of: ${[...new Set(known.map((other) => other.name))].join(", ")}.`,
  );
}

/** The config with the campaign's commands in place of the repository's and its modules'. */
export function configFor({ commands }: Campaign, config: RepositoryConfig): RepositoryConfig {
  return {
    ...config,
    commands: { ...config.commands, ...commands },
    modules: config.modules.map((module) => ({ ...module, commands: { ...module.commands, ...commands } })),
  };
}
