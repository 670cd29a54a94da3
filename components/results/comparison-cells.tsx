import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { formatCount, formatUsd, formatWholePercent, plural, shareOf } from "@/components/ui/format";
import { Td, Th } from "@/components/ui/table";
import type { Comparison } from "@/lib/insights/results/comparison";

/** Shows a figure above the counts behind it, because a figure alone says little. */
export function Counted({ counts, children }: { counts: ReactNode; children: ReactNode }): ReactNode {
  return (
    <>
      <span className="block font-medium">{children}</span> <span className="block text-muted text-xs">{counts}</span>
    </>
  );
}

function Rate({ part, whole }: { part: number; whole: number }): ReactNode {
  const counts = `${formatCount(part)} of ${formatCount(whole)}`;
  return <Counted counts={counts}>{formatWholePercent(shareOf(part, whole))}</Counted>;
}

export function SmallSample({ isSmallSample }: Comparison): ReactNode {
  return isSmallSample && <Badge title="Too few pull requests have ended to rely on these figures">Small sample</Badge>;
}

interface Order {
  /** The rows with the most attempts come first. A phone then has room for that column, and not for the cost. */
  byAttempts?: boolean;
}

export function ComparisonHeaders({ byAttempts }: Order): ReactNode {
  return (
    <>
      <Th numeric wide sorted={byAttempts && "descending"}>
        Opened
      </Th>
      <Th numeric wide>
        Green at once
      </Th>
      <Th numeric>Merged</Th>
      <Th numeric wide={byAttempts}>
        Per merge
      </Th>
      <Th numeric>Strength</Th>
    </>
  );
}

export function ComparisonCells({ byAttempts, ...row }: Comparison & Order): ReactNode {
  const { merged, closed, costUsd, unpriced, faultsCaught, faultsPossible, measured } = row;
  return (
    <>
      <Td numeric wide sorted={byAttempts && "descending"}>
        <Rate part={row.opened} whole={row.runs} />
      </Td>
      <Td numeric wide>
        <Rate part={row.greenAtFirstTry} whole={row.ciFinished} />
      </Td>
      <Td numeric>
        <Rate part={merged} whole={merged + closed} />
      </Td>
      <Td numeric wide={byAttempts}>
        <Counted counts={costUsd === null ? "unknown" : `of ${formatUsd(costUsd)}`}>
          {formatUsd(costUsd === null ? null : shareOf(costUsd, merged))}
        </Counted>
        {costUsd !== null && unpriced > 0 && (
          <span className="block text-muted text-xs">{formatCount(unpriced)} unpriced</span>
        )}
      </Td>
      <Td numeric title={`Measured in ${plural(measured, "merged pull request")}`}>
        <Counted counts={plural(faultsPossible, "fault")}>
          {formatWholePercent(shareOf(faultsCaught, faultsPossible))}
        </Counted>
      </Td>
    </>
  );
}
