import { DAY_MS, HOUR_MS, MINUTE_MS } from "@/lib/platform/time";
import { explainChoice } from "@/lib/selection/explain";
import { inLayer, type RankedFile, rankFiles } from "@/lib/selection/rank";
import type { Settings } from "@/lib/settings/settings";
import { tellAfterMerge, tellReceipts } from "./after-merge";
import { type AppFile, untestedLogicOf } from "./app-files";
import { Attempt, BASE_BRANCH, ROUNDS } from "./attempt";
import { type Remedy, tellFlake, tellOpenFlake } from "./flakes";
import type { Ledger } from "./ledger";
import { type Ending, PullRequestStory, type Standing } from "./pull-request-story";

/** A file gains its tests, or loses them again. */
export interface Merge {
  file: AppFile;
  coveredLines: number;
  hasTests: boolean;
  at: number;
}

const ENDINGS: { weight: number; ending: Ending }[] = [
  { weight: 72, ending: "merged" },
  { weight: 11, ending: "revised" },
  { weight: 9, ending: "rejected" },
  { weight: 4, ending: "stale" },
  { weight: 3, ending: "conflict" },
  { weight: 1, ending: "repairs-exhausted" },
];

const STANDINGS: Standing[] = [
  "with-admin",
  "in-review",
  "in-review",
  "approved",
  "with-admin",
  "in-review",
  "in-review",
  "needs-person",
  "in-review",
  "with-admin",
  "in-review",
  "in-repair",
  "in-review",
  "in-repair",
  "in-ci",
  "in-ci",
];
const OPEN_SHARE = 0.016;

/** The pull requests at these points of the history deal with a flaky case. */
const FLAKES: { progress: number; remedy: Remedy }[] = [
  { progress: 0.4, remedy: "fix" },
  { progress: 0.65, remedy: "fix" },
  { progress: 0.75, remedy: "remove" },
  { progress: 0.9, remedy: "fix" },
];

/** Works down the real ranking from `start` until now, and returns what was merged. */
export function playLoop(
  ledger: Ledger,
  files: AppFile[],
  { settings, start, pullRequests }: { settings: Settings; start: number; pullRequests: number },
): Merge[] {
  const { chance, now } = ledger;
  const byPath = new Map(files.map((file) => [file.path, file]));
  const facts = { hasNewerTests: false, hasLogic: true, reported: true };
  const candidates = files.map((file) =>
    inLayer({ ...file, ...facts, untestedLogic: untestedLogicOf(file) }, file.layer),
  );
  const { selected } = rankFiles(candidates, { settings, modules: [], holds: new Map() });
  const open = Math.ceil(pullRequests * OPEN_SHARE);
  const merges: Merge[] = [];
  let picked = 0;

  const begin = (at: number) => {
    const choice = selected[picked++ % selected.length] as RankedFile;
    const attempt = new Attempt(ledger, byPath.get(choice.path) as AppFile, at);
    return { attempt, run: attempt.startRun("write", explainChoice(choice, settings.selector.weights)) };
  };

  for (let number = 1; number <= pullRequests; number++) {
    const progress = number / pullRequests;
    const openIndex = number - 1 - (pullRequests - open);
    // The pace picks up, and fewer rounds go wrong, as the team tunes the loop.
    const at =
      openIndex < 0
        ? start + (number / (pullRequests - open)) ** 0.8 * (now - 12 * HOUR_MS - start)
        : now - 40 * MINUTE_MS - (1 - (openIndex + 1) / open) ** 2 * 3 * DAY_MS;
    const flawChance = 0.5 - 0.25 * progress;
    const flake = FLAKES.find((each) => Math.floor(each.progress * pullRequests) === number);
    if (flake && openIndex < 0 && tellFlake(ledger, number, at, flake.remedy)) continue;

    while (chance.happens(flawChance / 3)) {
      const { attempt, run } = begin(at);
      attempt.finishRun(run, ROUNDS);
      attempt.coolDown(run.reason ?? "");
    }

    const { attempt, run } = begin(at);
    attempt.finishRun(run, chance.happens(flawChance) ? (chance.happens(0.25) ? 2 : 1) : 0);
    const story = new PullRequestStory(attempt, number, run.brief);
    const { id: pullRequestId } = story.row;
    run.pullRequestId = pullRequestId;
    const endings = ENDINGS.filter(({ ending }) => ending !== "stale" || now - at > 45 * DAY_MS);
    story.tell(
      openIndex < 0 ? chance.weighted(endings).ending : (STANDINGS[openIndex % STANDINGS.length] as Standing),
      flawChance * 0.8,
    );

    const { file, coveredAfter: coveredLines, time } = attempt;
    const { repositoryId } = ledger;
    if (story.row.state === "merged") {
      merges.push({ file, coveredLines, hasTests: true, at: time.getTime() });
      ledger.merged.add({ pullRequestId, number, file, mergedAt: time.getTime() }, attempt.cases);
    }
    if (openIndex >= 0)
      ledger.claims.push({ repositoryId, baseBranch: BASE_BRANCH, path: file.path, runId: run.id, pullRequestId });
  }
  tellOpenFlake(ledger);
  const losses = tellAfterMerge(ledger).map(({ pull: { file }, at }) => ({ ...file, file, at }));
  tellReceipts(ledger);
  return [...merges, ...losses];
}
