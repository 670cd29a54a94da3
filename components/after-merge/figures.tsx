import type { ReactNode } from "react";
import type { Json } from "@/components/api/routes";
import { formatCount, formatTestTime, NO_VALUE, plural } from "@/components/ui/format";
import { Stat, Stats } from "@/components/ui/stat";
import type { AfterMergeTotals } from "@/lib/insights/after-merge/totals";

export type Totals = Json<AfterMergeTotals>;

export const NO_RESULTS = "No test results in this range";

export function Figures({ regressions, upkeep, failing, flakes, merged, ciTime }: Totals): ReactNode {
  const knowsFlakes = regressions !== null || flakes.open + flakes.fixed + flakes.removed > 0;
  const others = `Not counted: ${formatCount(upkeep)} as upkeep, ${formatCount(failing)} failing now`;
  const ended = `${formatCount(flakes.fixed)} fixed, ${formatCount(flakes.removed)} removed`;
  const changed = `${formatCount(merged.editedCases)} edited, ${formatCount(merged.lostCases)} lost`;
  return (
    <Stats>
      <Stat label="Regressions caught" hint={regressions === null ? NO_RESULTS : others}>
        {formatCount(regressions)}
      </Stat>
      <Stat label="Flaky now" hint={knowsFlakes ? ended : NO_RESULTS}>
        {knowsFlakes ? formatCount(flakes.open) : NO_VALUE}
      </Stat>
      <Stat
        label="Cases still there"
        hint={merged.cases > 0 ? `of ${formatCount(merged.cases)} merged; ${changed}` : "None merged in this range"}
      >
        {merged.cases > 0 ? formatCount(merged.cases - merged.lostCases) : NO_VALUE}
      </Stat>
      <Stat label="CI time added" hint={describeTimed(ciTime)}>
        {formatTestTime(ciTime.durationMs)}
      </Stat>
    </Stats>
  );
}

function describeTimed({ cases, timedCases }: Totals["ciTime"]): string {
  if (timedCases === 0) return cases === 0 ? "No case is left" : "No case has been timed";
  const timed = timedCases < cases ? `the ${formatCount(timedCases)} timed of ` : "all ";
  return `To each run, by ${timed}${plural(cases, "case")}`;
}
