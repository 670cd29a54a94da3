import { z } from "zod";
import { explain } from "@/lib/lifecycle/decisions/causes";
import { classifierAnswerOf, situationOf } from "@/lib/lifecycle/decisions/classifier/choose";
import { advanceClock, idleDays } from "@/lib/lifecycle/decisions/clocks";
import type { Decision } from "@/lib/lifecycle/decisions/decide";
import type { PullRequestFacts } from "@/lib/lifecycle/decisions/facts";
import { db } from "@/lib/platform/database";
import { withChanges } from "@/lib/settings/fields";
import { Settings, type SettingsInput } from "@/lib/settings/settings";
import { loadSettings } from "@/lib/settings/settings-store";
import { type Paging, paginate } from "../page";
import { type Period, periodOf, type RangeQuery } from "../range";
import { type Difference, firstDifference, type Situation } from "./first-difference";
import { loadDecisions } from "./stored-decisions";

export const MAX_REPLAYED = 10_000;

const Step = z.object({ action: z.string(), reason: z.string() });

export const Replay = z.object({
  replayed: z.int().describe(`The newest decisions that stood during the range, ${MAX_REPLAYED} at most.`),
  total: z.int().describe("How many would have been another action, at once or before the next decision."),
  items: z.array(
    z.object({
      id: z.int(),
      number: z.int(),
      decidedAt: z.date().describe("When the two would first have differed."),
      before: Step,
      after: Step,
    }),
  ),
});
export type Replay = z.infer<typeof Replay>;

type StoredSituation = Situation & { id: number; number: number };

/**
 * Decides each stored situation twice, with the current settings and with the changed ones. It uses the classifier's
 * stored answers and does not ask it again.
 */
export async function replayDecisions(
  repositoryId: string,
  changes: SettingsInput,
  query: RangeQuery & Paging,
): Promise<Replay> {
  const period = periodOf(query);
  const [from, until] = [period.from.getTime(), period.until.getTime()];
  const current = await loadSettings(repositoryId);
  const changed = Settings.parse(withChanges(current, changes));
  const followsClassifier = [current, changed].some(({ classifier }) => classifier.mode === "active");
  const [stored, answers] = await Promise.all([
    storedSituations(repositoryId, period),
    followsClassifier ? storedAnswers(repositoryId, period) : undefined,
  ]);
  const situations = stored.filter((situation) => situation.since < until && situation.until >= from);

  const differences: (Difference & Pick<StoredSituation, "id" | "number">)[] = [];
  for (const situation of situations) {
    const { id, number, facts } = situation;
    const answer = answers?.get(number + situationOf(facts));
    const found = firstDifference(answer ? { ...situation, answer } : situation, current, changed);
    if (found && found.at >= from && found.at < until) differences.push({ ...found, id, number });
  }
  const { items, total } = paginate(
    differences.sort((a, b) => b.at - a.at),
    query,
  );
  const stepOf = ({ action, cause }: Decision): z.infer<typeof Step> => ({ action, reason: explain(cause) });
  return {
    replayed: situations.length,
    total,
    items: items.map(({ id, number, at, before, after }) => ({
      ...{ id, number, decidedAt: new Date(at) },
      ...{ before: stepOf(before), after: stepOf(after) },
    })),
  };
}

/** The decisions about the pull requests that were open during the period, newest first. Each stood until the next. */
async function storedSituations(repositoryId: string, period: Period): Promise<StoredSituation[]> {
  const now = new Date();
  const [open, decisions] = await Promise.all([
    db().pullRequest.findMany({
      where: { repositoryId, state: "open" },
      select: { number: true, clockStartedAt: true, clockStoppedAt: true, clockStoppedMs: true },
    }),
    loadDecisions(repositoryId, period, MAX_REPLAYED),
  ]);
  const ends = new Map<number, Pick<Situation, "until" | "idleDaysAtEnd">>(
    open.map((pull) => [
      pull.number,
      { until: now.getTime(), idleDaysAtEnd: idleDays(advanceClock(pull, null, now), now) },
    ]),
  );
  return decisions.map(({ id, number, action, facts, since }) => {
    const start = { until: since, idleDaysAtEnd: facts.idleDays };
    const { until, idleDaysAtEnd } = ends.get(number) ?? start;
    ends.set(number, start);
    return { id, number, action, facts, since, until, idleDaysAtEnd };
  });
}

/** By the pull request's number and its situation. */
async function storedAnswers(repositoryId: string, { until }: Period): Promise<Map<string, Situation["answer"]>> {
  const opinions = await db().opinion.findMany({
    where: { repositoryId, askedAt: { lt: until }, choice: { not: null } },
    select: { facts: true, choice: true, confidence: true, latencyMs: true, pullRequest: { select: { number: true } } },
    orderBy: { id: "desc" },
    take: MAX_REPLAYED,
  });
  return new Map(
    opinions.map(({ pullRequest, facts, latencyMs, ...opinion }) => {
      const answer = classifierAnswerOf(opinion);
      return [
        pullRequest.number + situationOf(facts as unknown as PullRequestFacts),
        answer && { ...answer, latencyMs },
      ];
    }),
  );
}
