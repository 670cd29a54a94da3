import type { HistoryStep } from "@/lib/coverage/history/load-history";
import { DAY_MS } from "@/lib/platform/time";
import type { AppFile } from "./app-files";
import type { Chance } from "./chance";
import type { Merge } from "./play-loop";

interface Growth {
  /** The files of the first report, and those that engineers add afterwards. */
  first: AppFile[];
  later: AppFile[];
  merges: Merge[];
  days: number;
  now: number;
}

/** A report a day. It moves the files on as it goes, so they end as the last report has them. */
export function coverageSteps(chance: Chance, { first, later, merges, days, now }: Growth): HistoryStep[] {
  const step = (at: number, files: AppFile[]): HistoryStep => ({
    commit: chance.hex(40),
    takenAt: new Date(at),
    changed: files.map(({ path, executableLines, coveredLines }) => ({ path, executableLines, coveredLines })),
  });
  const steps = [step(now - days * DAY_MS, first)];
  const tested = first.filter(({ hasTests }) => hasTests);
  const addedBy = (day: number): number => Math.round((later.length * day) / days);

  for (let day = 1; day <= days; day++) {
    const at = now - (days - day) * DAY_MS;
    const changed = later.slice(addedBy(day - 1), addedBy(day));
    for (let edits = chance.int(4, 20); edits > 0; edits--) {
      const file = chance.pick(tested);
      const added = chance.int(1, 30);
      file.executableLines += added;
      file.coveredLines += Math.round(added * chance.next());
      changed.push(file);
    }
    for (const { file, coveredLines, hasTests } of merges.filter((merge) => merge.at > at - DAY_MS && merge.at <= at)) {
      Object.assign(file, { coveredLines, hasTests });
      changed.push(file);
    }
    steps.push(step(at, changed));
  }
  return steps;
}
