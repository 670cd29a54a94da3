import type { Gaps } from "@/lib/coverage/report";
import { db } from "@/lib/platform/database";
import { paragraphs } from "@/lib/platform/text";
import { recordVersions } from "@/lib/records/lessons/prompt-versions";
import { targetOf } from "@/lib/records/runs/runs";
import type { Settings } from "@/lib/settings/settings";
import { describeFailures, type Failure } from "@/lib/verification/verdict";
import { describeIntended, describeLastAttempt, describeReported } from "./last-attempt";
import { describeCommands } from "./prompt-commands";
import { OPENING, PARENT_CHANGE, TASKS } from "./prompt-text";
import { knownBlockers, mayReport, reportingInstructions } from "./reports";
import type { RunContext } from "./run-context";
import { describeTakenTypes } from "./shared-types";

/** What a round starts from. */
export interface Start {
  /** The commit that every round's patch applies to. */
  start: string;
  /** The commit whose files are in the working tree. */
  from: string;
  /** Why the last round was turned down. */
  failures: Failure[];
  /** After a pass: what could be better. */
  weaknesses?: string;
  /** The prompt is only shown, so nothing is recorded. */
  isPreview?: boolean;
}

/**
 * Builds a round's prompt, and records the prompt and lessons versions on the run. Each round is a fresh agent session,
 * so the prompt must be complete.
 */
export async function promptFor(
  context: RunContext,
  { start: commit, from, failures, weaknesses, isPreview }: Start,
): Promise<string> {
  const { run, campaign, config, mirror, tip, lessons, settings } = context;
  const files = await db().sourceFile.findMany({ where: { repositoryId: run.repositoryId, path: { in: run.paths } } });
  const sources = run.paths.map((path) => ({
    ...targetOf(run)?.find((file) => file.path === path),
    path,
    // The tests that have passed have closed most of the report's gaps, and an engineer's change has moved its lines.
    gaps:
      weaknesses || run.parentChange ? null : ((files.find((file) => file.path === path)?.gaps ?? null) as Gaps | null),
  }));
  const task = TASKS[run.task];
  const assignment = { git: mirror.git, commit, config, trustedCommit: tip, sources, brief: task ? "" : run.brief };
  if (!isPreview)
    await recordVersions(
      run,
      paragraphs(OPENING, await campaign.wording(assignment), reportingInstructions(context)),
      lessons.version,
    );
  return paragraphs(
    OPENING,
    task && `## Your task\n\n${task}\n\n${run.brief}`,
    run.parentChange && `## The pull request that needs tests\n\n${PARENT_CHANGE}\n\n${run.parentChange}`,
    weaknesses,
    failures.length > 0 &&
      `## Your last round was turned down\n\nIts changes are still in the working tree. Mend this:\n\n${describeFailures(failures)}`,
    await campaign.instructions(assignment),
    lessons.writer.length > 0 &&
      `## Lessons from earlier reviews\n\n${lessons.writer.map((rule) => `- ${rule}`).join("\n")}`,
    run.pullRequestId === null && (await describeLastAttempt(run)),
    await describeIntended(run),
    await describeReported(run),
    await describeTakenTypes(context, commit),
    !weaknesses && campaign.measuresStrength && describeThreshold(settings),
    await describeCommands(context, assignment, from),
    "End with two or three sentences on what you did.",
    mayReport(context) && reportingInstructions(context, { mayBeBlocked: !weaknesses }),
    mayReport(context) && !weaknesses && (await knownBlockers(context)),
  );
}

function describeThreshold({ verification: { level, minCaughtPercent } }: Settings): string | false {
  return (
    level === "full" &&
    paragraphs(
      "## What counts as proven",
      `The tests must catch at least ${minCaughtPercent}% of the planted faults, and one that the old tests miss. ` +
        "They must also pass in any order, time zone and locale, and on any date.",
    )
  );
}
