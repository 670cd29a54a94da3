export const PRESET_NAMES = ["snapshot-tests", "mvvm", "swiftui", "kotlin-coroutines", "dead-code"] as const;

export type PresetName = (typeof PRESET_NAMES)[number];

/** The campaign whose runs refactor the app to clear a blocker. Only the first of their files gets tests. */
export const UNBLOCK_CAMPAIGN = "unblock";
/** Its pull requests carry this label in the place of `labels.generated`. */
export const APP_CHANGE_LABEL = "app-change";

export const FIX_FLAKE_CAMPAIGN = "fix-flaky-test";
export const REMOVE_FLAKE_CAMPAIGN = "remove-flaky-test";

/** They look after merged tests and add none, so no figure for new tests counts them. */
export const FLAKE_CAMPAIGNS = [FIX_FLAKE_CAMPAIGN, REMOVE_FLAKE_CAMPAIGN];

/** No declared campaign may take one of these. */
export const BUILT_IN_NAMES = ["unit-tests", "lessons-to-skill", UNBLOCK_CAMPAIGN, ...FLAKE_CAMPAIGNS];
