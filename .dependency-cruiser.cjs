// Imports point down this list, never up and never in a circle. docs/architecture.md explains the floors.
const floors = [
  ["app", "components", "worker", "cli"],
  ["lib/github", "lib/demo"],
  ["lib/selection", "lib/generation", "lib/lifecycle", "lib/after-merge", "lib/lessons", "lib/insights"],
  ["lib/verification", "lib/reviewers", "lib/campaigns", "lib/records"],
  ["lib/forge", "lib/slack", "lib/agents", "lib/coverage", "lib/test-results"],
  ["lib/layers", "lib/languages", "lib/toolchains"],
  ["lib/workspace", "lib/settings", "lib/auth", "lib/queue", "lib/platform"],
];
const anyOf = (folders) => `^(${folders.join("|")})/`;
// Every folder in lib/languages is one language, except for these two, which all languages share.
const aLanguage = "^lib/languages/(?!code/|faults/)([^/]+)/";
// Every folder in lib/toolchains is one toolchain, except for these three, which several toolchains share.
const aToolchain = "^lib/toolchains/(?!npm/|python/|swift/)([^/]+)/";
const aForge = "^lib/forge/([^/]+)/";
const forbid = (name, from, to) => ({ name, severity: "error", from, to });

module.exports = {
  forbidden: [
    forbid("no-circles", {}, { circular: true }),
    forbid("no-unresolved", {}, { couldNotResolve: true }),
    forbid("no-folder-without-a-floor", {}, { path: "^lib/", pathNot: anyOf(floors.flat()) }),
    ...floors
      .slice(1)
      .map((floor, index) =>
        forbid("imports-point-down", { path: anyOf(floor) }, { path: anyOf(floors.slice(0, index + 1).flat()) }),
      ),
    forbid(
      "steps-start-each-other-by-jobs",
      { path: "^lib/(selection|generation|lifecycle|after-merge|lessons)/" },
      { path: "^lib/(selection|generation|lifecycle|after-merge|lessons)/", pathNot: "^lib/$1/" },
    ),
    forbid(
      "languages-come-from-the-registry",
      { pathNot: ["^lib/languages/index\\.ts$", aLanguage] },
      { path: aLanguage },
    ),
    forbid(
      "languages-do-not-import-each-other",
      { path: aLanguage },
      { path: aLanguage, pathNot: "^lib/languages/$1/" },
    ),
    forbid(
      "toolchains-come-from-the-registry",
      { pathNot: ["^lib/toolchains/index\\.ts$", aToolchain] },
      { path: aToolchain },
    ),
    forbid("what-toolchains-share-is-theirs", { pathNot: "^lib/toolchains/" }, { path: "^lib/toolchains/[^/]+/" }),
    forbid(
      "toolchains-do-not-import-each-other",
      { path: aToolchain },
      { path: aToolchain, pathNot: "^lib/toolchains/$1/" },
    ),
    // Routes and commands may import a forge, because each forge has its own way to be connected.
    forbid(
      "forges-come-from-the-registry",
      { path: "^(lib|worker)/", pathNot: ["^lib/forge/index\\.ts$", "^lib/github/", aForge] },
      { path: [aForge, "^lib/github/"] },
    ),
    forbid("forges-do-not-import-each-other", { path: aForge }, { path: aForge, pathNot: "^lib/forge/$1/" }),
    forbid(
      "only-the-queue-knows-graphile-worker",
      { pathNot: "^lib/queue/" },
      { path: "node_modules/graphile-worker/" },
    ),
    // It would bring in TypeScript, which Next.js leaves out of its bundle and an install does not have.
    forbid(
      "the-dashboard-does-not-load-graphile-worker",
      { path: "^app/" },
      { path: "^lib/queue/(internal-retries|logger|migrate|pools)\\.ts$", reachable: true },
    ),
    forbid(
      "verification-has-no-database",
      { path: "^lib/verification/" },
      { path: "^lib/platform/database\\.ts$", reachable: true },
    ),
  ],
  options: {
    doNotFollow: { path: "node_modules|^lib/platform/prisma/" },
    exclude: { path: "\\.test\\.tsx?$|/fixtures/" },
    tsConfig: { fileName: "tsconfig.json" },
    tsPreCompilationDeps: true,
    enhancedResolveOptions: { exportsFields: ["exports"], conditionNames: ["import", "require", "node", "default"] },
  },
};
