import { forgeOf } from "@/lib/forge";
import { GROUP_NAMES } from "@/lib/layers/groups";
import { db, type Repository } from "@/lib/platform/database";
import { abridge, plural, shortened, storable } from "@/lib/platform/text";
import { haltOf } from "@/lib/records/operations/halts";
import { LIVE } from "@/lib/records/runs/runs";
import { code, escaped, link } from "@/lib/slack/markup";
import { listFailures } from "../after-merge/failures";
import { readCoverageTrend } from "../coverage/coverage";
import { coverageOf, firstCoverageOf } from "../coverage/shares";
import { readResults } from "../results/results";

// Slack refuses a block of more than 3,000 characters.
const LISTED_REGRESSIONS = 3;
const MAX_NAME_LENGTH = 60;

/** Null where this process has not been told the dashboard's address. */
export function screenUrl({ id }: Repository, screen = ""): string | null {
  return URL.parse(`/r/${id}${screen}`, process.env.NEXTAUTH_URL)?.href ?? null;
}

export function nameOf(repository: Repository): string {
  return `*${link(screenUrl(repository), repository.name)}*`;
}

/** Shortens and escapes a reason, so that it fits in one Slack block. */
export function reasonOf(text: string | null): string {
  return escaped(abridge(text ?? "", 400));
}

async function coverageLine({ id }: Repository): Promise<string> {
  const { points } = await readCoverageTrend(id, { range: "7d" });
  const figures = (["app", "mvvm"] as const).flatMap((group) => {
    const [before, now] = [firstCoverageOf(points, group), coverageOf(points.at(-1)?.groups[group])];
    if (now === null) return [];
    const change = (100 * (now - (before ?? now))).toLocaleString("en-US", {
      signDisplay: "exceptZero",
      maximumFractionDigits: 1,
    });
    return [`${GROUP_NAMES[group]} ${(100 * now).toFixed(1)}% (${change} in 7 days)`];
  });
  return figures.join(" · ") || "No coverage report yet";
}

async function workLine({ id: repositoryId }: Repository): Promise<string> {
  const open = { repositoryId, state: "open" } as const;
  const [pullRequests, stuck, runs] = await Promise.all([
    db().pullRequest.count({ where: open }),
    db().pullRequest.count({ where: { ...open, action: "needs-person" } }),
    db().run.count({ where: { repositoryId, status: { in: LIVE } } }),
  ]);
  return `${plural(pullRequests, "pull request")} open, ${stuck} needing a person · ${plural(runs, "run")} under way`;
}

function stopLine(repository: Repository): string | null {
  if (repository.pausedAt) return `Paused. ${reasonOf(repository.pauseReason)}`.trim();
  const halt = haltOf(repository);
  return halt && `The agents are halted. ${reasonOf(halt)}`;
}

function lines(...parts: (string | null)[]): string {
  return parts.filter(Boolean).join("\n");
}

/** Where no test results came in the week, it says nothing. */
async function regressionLines(repository: Repository, count: number | null): Promise<string[]> {
  if (count === null) return [];
  const { commitUrl } = forgeOf(repository);
  const { items } = await listFailures(repository.id, {
    outcome: "regression",
    range: "7d",
    offset: 0,
    limit: LISTED_REGRESSIONS,
  });
  const quoted = (text = ""): string => code(storable(shortened(text, MAX_NAME_LENGTH)));
  return [
    link(screenUrl(repository, "/after-merge?range=7d"), `${plural(count, "regression")} caught`),
    ...items.map(({ failedOn, failedSubject, cases: [first], caseCount }) => {
      const commit = link(commitUrl ? commitUrl + failedOn : null, failedOn.slice(0, 7));
      const others = caseCount > 1 ? ` and ${plural(caseCount - 1, "more case")}` : "";
      return `• ${commit} ${quoted(failedSubject)}, caught by ${quoted(first?.name)} of #${first?.pullRequest}${others}`;
    }),
  ];
}

export async function statusSummary(repository: Repository): Promise<string> {
  return lines(nameOf(repository), await coverageLine(repository), await workLine(repository), stopLine(repository));
}

export async function weeklySummary(repository: Repository): Promise<string> {
  const week = await readResults(repository.id, { range: "7d" });
  const { merged, closed, testCases, testLines, lostTestCases, costUsd } = week;
  const results = [
    `${plural(merged, "pull request")} merged, ${closed} closed`,
    `${plural(testCases, "test case")} in ${plural(testLines, "line")}`,
    ...(lostTestCases > 0 ? [`${lostTestCases} more lost since their merge`] : []),
    ...(costUsd === null ? [] : [`$${costUsd.toFixed(2)} spent`]),
  ];
  return lines(
    `${nameOf(repository)}: the last 7 days`,
    results.join(" · "),
    ...(await regressionLines(repository, week.regressionsCaught)),
    await coverageLine(repository),
    await workLine(repository),
    stopLine(repository),
  );
}
