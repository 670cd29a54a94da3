import { DEFAULT_CAMPAIGN } from "@/lib/campaigns";
import { loadHistory } from "@/lib/coverage/history/load-history";
import { hasSnapshot } from "@/lib/coverage/snapshots";
import { db, type Repository } from "@/lib/platform/database";
import { DAY_MS } from "@/lib/platform/time";
import { repositoryIdOf } from "@/lib/records/repositories";
import { withChanges } from "@/lib/settings/fields";
import { Settings, type SettingsInput } from "@/lib/settings/settings";
import { appFiles, untestedLogicOf } from "./app-files";
import { BASE_BRANCH } from "./attempt";
import { Chance } from "./chance";
import { coverageSteps } from "./coverage-steps";
import { writeLearning } from "./learning";
import { Ledger } from "./ledger";
import { playLoop } from "./play-loop";
import { NOTICE } from "./pull-request-story";

export interface HistorySize {
  files?: number;
  pullRequests?: number;
}

const LOCATION = "generated:example-ios";
const DAYS = 243;
const LOOP_DAYS = 200;
const SEED = 20_000;

const VERSIONS: { daysAgo: number; note: string; changes: SettingsInput }[] = [
  { daysAgo: LOOP_DAYS + 2, note: "Rank the old managers last", changes: { layers: { legacy: ["**/Legacy/**"] } } },
  {
    daysAgo: LOOP_DAYS,
    note: "Switched on",
    changes: { agent: { kind: "command" }, backfill: { enabled: true, everyHours: 24 }, goals: { mvvm: 70 } },
  },
  {
    daysAgo: LOOP_DAYS - 1,
    note: "Money first",
    changes: {
      selector: {
        modulePriorities: [
          { pattern: "Modules/Checkout/**", priority: 0.6 },
          { pattern: "Modules/Payments/**", priority: 0.6 },
          { pattern: "Modules/Recipes/**", priority: 0.2 },
        ],
      },
    },
  },
  { daysAgo: 40, note: "Reviewers keep up, so write more", changes: { backfill: { files: 8 } } },
];

/** A whole history is kept, with what the user did in it. One that a kill left without its coverage is made again. */
export async function needsGeneratedHistory({ isAskedFor = false }): Promise<boolean> {
  const id = repositoryIdOf(LOCATION);
  return (await db().repository.count({ where: { id } })) > 0 ? !(await hasSnapshot(id)) : isAskedFor;
}

/** Adds a made-up iOS repository with eight months behind it, in the place of any earlier one. No worker touches it. */
export async function addGeneratedHistory({
  files = 20_000,
  pullRequests = 1000,
}: HistorySize = {}): Promise<Repository> {
  const repositoryId = repositoryIdOf(LOCATION);
  const now = Date.now();
  const daysAgo = (days: number): Date => new Date(now - days * DAY_MS);
  const chance = new Chance(SEED);
  const ledger = new Ledger(repositoryId, chance, now);

  const author = "example-otter";
  let values: SettingsInput = {};
  const versions = VERSIONS.map(({ changes, note, daysAgo: days }, index) => {
    values = withChanges(values, changes);
    return { repositoryId, version: index + 1, values, note, author, createdAt: daysAgo(days) };
  });
  const all = appFiles(chance, files);
  const first = all.slice(0, Math.round(files * 0.93));
  const start = daysAgo(LOOP_DAYS).getTime();
  const merges = playLoop(ledger, first, { settings: Settings.parse(values), start, pullRequests });
  const later = all.slice(first.length);
  const steps = coverageSteps(chance, { first, later, merges, days: DAYS, now });
  const excluded = later.filter(({ layer, hasTests }) => layer === "data_source" && !hasTests).slice(0, 3);
  const reason = "Only wraps a vendor's SDK.";
  const exclusion = { repositoryId, campaign: DEFAULT_CAMPAIGN, author, reason, createdAt: daysAgo(3) };
  const exclusions = excluded.map(({ path }) => ({ ...exclusion, path }));
  const changes = [
    ...versions.map(({ version, note, createdAt }) => ({
      action: "changed-settings",
      subject: `version ${version}`,
      detail: note,
      createdAt,
    })),
    ...exclusions.map(({ path, createdAt }) => ({ action: "excluded", subject: path, detail: reason, createdAt })),
  ];

  const repository = await db().$transaction(
    async (tx) => {
      await tx.run.deleteMany({ where: { repositoryId } });
      await tx.repository.deleteMany({ where: { id: repositoryId } });
      const created = await tx.repository.create({
        data: {
          id: repositoryId,
          name: "example-ios",
          forge: "local",
          location: LOCATION,
          defaultBranch: BASE_BRANCH,
          generated: true,
          notice: NOTICE,
        },
      });
      await tx.settingsVersion.createMany({ data: versions });
      await tx.exclusion.createMany({ data: exclusions });
      await tx.auditEntry.createMany({ data: changes.map((change) => ({ ...change, repositoryId, actor: author })) });
      await ledger.write(tx);
      await writeLearning(
        tx,
        ledger,
        later.filter(({ layer, hasTests }) => layer === "view_model" && !hasTests),
        author,
      );
      return created;
    },
    { timeout: 600_000 },
  );

  const tested = new Set(all.filter(({ hasTests }) => hasTests).map(({ path }) => path));
  await loadHistory(repositoryId, {
    steps,
    factsOf: (file) => ({ hasTests: tested.has(file.path), untestedLogic: untestedLogicOf(file) }),
  });
  // Until autovacuum comes by, the planner would take the tables for empty, and could not read from an index alone.
  await db().$executeRaw`vacuum analyze`;
  return repository;
}
