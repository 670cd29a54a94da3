import { z } from "zod";
import { GUARD_RULES } from "./guard-rules";
import { LANGUAGE_IDS } from "./language-ids";

const count = (fallback: number, least = 1) => z.int().min(least).default(fallback);
const amount = (fallback: number) => z.number().positive().default(fallback);
const weight = (fallback: number) => z.number().min(0).max(100).default(fallback);
const label = (fallback: string) => z.string().min(1).max(50).default(fallback);
const goal = (what: string) =>
  z.number().positive().max(100).nullable().default(null).describe(`Percent of lines to be covered in ${what}.`);
const globs = z.array(z.string().min(1)).default([]);

/** What a team tunes in the dashboard. Nothing here is ever run as a command. */
export const Settings = z.strictObject({
  agent: z
    .strictObject({
      kind: z
        .enum(["claude", "codex", "command"])
        .nullable()
        .default(null)
        .describe("The agent that writes. None is chosen for you."),
      model: z
        .string()
        .regex(/^\w[\w.:/@[\]-]*$/)
        .nullable()
        .default(null)
        .describe("The model; the agent's own default unless set."),
      rounds: count(3).describe("Rounds an agent gets to pass verification."),
      strengtheningRounds: count(2, 0).describe("Further rounds after a pass, in which it makes the tests stronger."),
      aimPercent: z
        .number()
        .min(0)
        .max(100)
        .default(95)
        .describe("Strength at which the missed faults no longer go back to the agent."),
      instalmentFaults: count(200).describe("A file with more possible faults is done in several pull requests."),
      timeLimitMinutes: amount(30).describe("Time limit of one round."),
    })
    .prefault({}),

  backfill: z
    .strictObject({
      enabled: z.boolean().default(false).describe("Whether the backfill runs on its schedule."),
      everyHours: amount(2).describe("Hours between backfills."),
      files: count(5).describe("Files started by each backfill, for each campaign."),
      maxOpen: count(20).describe("Most pull requests open or being written."),
      pausedCampaigns: z
        .array(z.string().min(1))
        .default([])
        .describe("Names of campaigns that the backfill passes over."),
      extendTestedFiles: z
        .boolean()
        .default(false)
        .describe("Also pick files that their own tests cover to 80% or more."),
      smallFileLines: count(10, 0).describe(
        "Files of one folder with fewer uncovered lines than this share a pull request. With 0, none do.",
      ),
    })
    .prefault({}),

  selector: z
    .strictObject({
      weights: z
        .strictObject({
          type: weight(2.5).describe("Weight of the file's layer."),
          gap: weight(0.5).describe("Weight of its uncovered share."),
          module: weight(0.5).describe("Weight of its module's priority."),
          size: weight(0.3).describe("Penalty for a large file."),
          logic: weight(1).describe("Weight of its untested branches, comparisons and arithmetic."),
        })
        .prefault({}),
      modulePriorities: z
        .array(z.strictObject({ pattern: z.string().min(1), priority: z.number().min(0).max(1) }))
        .default([])
        .describe("Priorities from 0 to 1 by path pattern; the first match counts, else 0.5."),
    })
    .prefault({}),

  coverage: z
    .strictObject({
      source: z
        .enum(["upload", "s3", "command"])
        .nullable()
        .default(null)
        .describe("Where reports come from. Unless set: the coverage command for a local repository, else uploads."),
      s3: z
        .strictObject({
          bucket: z
            .string()
            .trim()
            .regex(/^[\w.-]+$/, "expected the bucket's name alone, without s3:// or a folder")
            .nullable()
            .default(null)
            .describe("The bucket to poll. Its keys and endpoint are set on the worker."),
          prefix: z.string().trim().default("").describe("How the reports' keys start, such as coverage/main/."),
          suffix: z.string().trim().default("").describe("How the reports' keys end, such as .json.gz."),
          everyMinutes: amount(15).describe("Minutes between polls."),
        })
        .prefault({}),
    })
    .prefault({}),

  goals: z
    .strictObject({
      app: goal("the whole app"),
      mvvm: goal("the three MVVM layers combined"),
      view_model: goal("view models"),
      repository: goal("repositories"),
      data_source: goal("data sources"),
      other: goal("the layer Other"),
      legacy: goal("legacy code"),
      ui: goal("UI code"),
    })
    .prefault({}),

  paths: z
    .strictObject({
      prefixes: z
        .array(z.strictObject({ from: z.string(), to: z.string() }))
        .default([])
        .describe("Maps a report's paths that start with the folder `from` into the repository's folder `to`."),
    })
    .prefault({}),

  layers: z
    .strictObject({
      view_model: globs.describe("More path patterns of view models."),
      repository: globs.describe("More path patterns of repositories."),
      data_source: globs.describe("More path patterns of data sources."),
      legacy: globs.describe("Path patterns of legacy code, which ranks last."),
      ui: globs.describe("More path patterns of UI code."),
      test: globs.describe("More path patterns of test code."),
      generated: globs.describe("More path patterns of generated code."),
      vendored: globs.describe("More path patterns of others' code."),
    })
    .prefault({}),

  guard: z
    .strictObject({
      off: z.array(z.enum(GUARD_RULES)).default([]).describe("Rules that are turned off."),
      patterns: z
        .array(
          z.strictObject({
            name: z.string().regex(/^[a-z][a-z\d-]*$/, "expected a name such as no-print"),
            language: z.enum(LANGUAGE_IDS),
            pattern: z.string().trim().min(1),
            message: z.string().trim().min(1),
          }),
        )
        .default([])
        .describe("The team's own rules: ast-grep patterns that new test code may not match."),
    })
    .prefault({}),

  judge: z
    .strictObject({
      checks: z.array(z.string().trim().min(1)).default([]).describe("The team's own checks, each in plain words."),
    })
    .prefault({}),

  lessons: z
    .strictObject({
      enabled: z
        .boolean()
        .default(true)
        .describe("Whether an agent drafts lessons on a schedule, while the backfill is on."),
      everyHours: amount(24).describe("Hours between looks at the rejections."),
      minCases: count(3, 2).describe("Attempts that must be turned down for one cause before it counts as recurring."),
    })
    .prefault({}),

  flakes: z
    .strictObject({
      fix: z.boolean().default(true).describe("Whether Coverloop fixes or removes a test of its own that flakes."),
      maxOpen: count(3).describe("Most flaky tests that are being worked on or have an open pull request."),
      reproductionRuns: count(60).describe("Most varied runs in which a flaky test is to fail again."),
    })
    .prefault({}),

  unblock: z
    .strictObject({
      enabled: z
        .boolean()
        .default(false)
        .describe("Whether an admin may ask an agent to refactor the app, so that tests get past a blocker."),
    })
    .prefault({}),

  verification: z
    .strictObject({
      level: z
        .enum(["full", "tests", "ci-only"])
        .default("full")
        .describe("How much is proven: everything, the tests without coverage or faults, or nothing before CI."),
      repeats: z
        .int()
        .min(1)
        .nullable()
        .default(null)
        .describe("Runs of the new tests, all of which must pass. Unless set, 5 to 30, as time allows."),
      mutants: z
        .int()
        .min(0)
        .nullable()
        .default(null)
        .describe("Most faults planted in the files under test. Unless set, all that are possible."),
      minCaughtPercent: z
        .number()
        .min(0)
        .max(100)
        .default(70)
        .describe("Share of the possible faults that the tests must catch."),
      mutantMinutes: amount(20).describe("Time for all the faults of one proof."),
      buildTimeLimitMinutes: amount(60).describe("Time limit of the setup and build commands."),
      commandTimeLimitMinutes: amount(30).describe("Time limit of the test command, and of each other one."),
    })
    .prefault({}),

  lifecycle: z
    .strictObject({
      sweepEveryMinutes: amount(60).describe("Minutes between sweeps."),
      staleDays: amount(14).describe("Days without a person's activity before an unapproved pull request is closed."),
      cooldownDays: amount(30).describe("Days for which a rejected file is passed over."),
      repairAttempts: count(5, 0).describe("Repairs before a red pull request is closed."),
      ciStartMinutes: amount(120).describe("Minutes to wait for CI to start before asking for a person."),
    })
    .prefault({}),

  classifier: z
    .strictObject({
      mode: z
        .enum(["off", "shadow", "active"])
        .default("off")
        .describe("Whether decisions are also put to Jev: only to compare, or to choose among the allowed actions."),
      model: z.string().trim().min(1).max(100).default("jev-latest").describe("The model that is asked."),
      minConfidencePercent: z.number().min(0).max(100).default(80).describe("Below this, the rules decide."),
      timeLimitSeconds: z.number().positive().max(30).default(2).describe("After this, the rules decide."),
    })
    .prefault({}),

  reviewers: z
    .strictObject({
      silentWorkingDays: amount(3).describe("Working days of silence before the next reviewer is asked."),
      maxOpen: count(3).describe("Most open pull requests that one person is asked to review."),
      fallbackTeam: z
        .string()
        .regex(/^@?([\w.-]+\/)?[\w.-]+$/, "expected a team such as acme/ios")
        .nullable()
        .default(null)
        .describe("The GitHub team whose members review when no author or code owner can."),
      machineAccounts: z
        .array(z.string().min(1))
        .default([])
        .describe("GitHub logins that are no people: they are never asked, and their approval does not count."),
    })
    .prefault({}),

  github: z
    .strictObject({
      dryRun: z.boolean().default(false).describe("Record decisions, start no runs and write nothing to GitHub."),
      ignoredChecks: z
        .array(z.string().min(1))
        .default([])
        .describe("Names of checks that are not CI, such as one that stays pending until someone approves."),
      reviewBots: z
        .array(z.strictObject({ login: z.string().min(1), marker: z.string().min(1) }))
        .default([])
        .describe("More review bots, each with the text that marks a P0 in the first line of its comments."),
    })
    .prefault({}),

  slack: z
    .strictObject({
      channel: z
        .string()
        .trim()
        .regex(/^[CG][A-Z\d]{6,}$/, "expected the channel's ID, such as C0123456789, not its name")
        .nullable()
        .default(null)
        .describe("The ID of the channel for messages and the slash command."),
      people: z
        .array(
          z.strictObject({
            login: z.string().trim().min(1),
            member: z
              .string()
              .trim()
              .regex(/^[UW][A-Z\d]{6,}$/, "expected a member ID such as U0123456789"),
          }),
        )
        .default([])
        .describe("Reviewers' logins with their Slack member IDs, so that a request mentions them."),
    })
    .prefault({}),

  budget: z
    .strictObject({
      perRunUsd: amount(10).describe("Dollars after which a run gets no further call to its agent."),
      perRunTokens: count(20_000_000).describe("Tokens, cached ones included, at which a run is ended."),
      perDayUsd: amount(200).describe("Dollars in a UTC day after which no agent starts."),
      codexInputUsd: z
        .number()
        .min(0)
        .nullable()
        .default(null)
        .describe("Price of a million input tokens; Codex reports no cost."),
      codexCachedInputUsd: z
        .number()
        .min(0)
        .nullable()
        .default(null)
        .describe("Price of a million input tokens read from the cache. Unless set, a tenth of the input price."),
      codexOutputUsd: z.number().min(0).nullable().default(null).describe("Price of a million output tokens."),
      failuresInARow: count(10).describe("Runs in a row without a pull request after which agents halt."),
    })
    .prefault({}),

  retention: z
    .strictObject({
      transcriptDays: amount(90).describe("Days for which a run's events are kept."),
    })
    .prefault({}),

  labels: z
    .strictObject({
      generated: label("generated-test").describe("Marks every generated pull request but a refactoring."),
      trigger: label("trigger:write-tests").describe("Asks for tests on an engineer's pull request."),
      repair: label("fix-ci").describe("Marks an agent's repair."),
      fix: label("apply-pre-commit").describe("Marks a deterministic fix."),
      hold: label("do-not-merge").describe("Puts a pull request on hold: it is not merged, repaired or closed."),
    })
    .prefault({}),
});

export type Settings = z.infer<typeof Settings>;
export type SettingsInput = z.input<typeof Settings>;

export const DEFAULT_SETTINGS: Settings = Settings.parse({});
