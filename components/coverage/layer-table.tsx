"use client";

import type { ReactNode } from "react";
import { Change } from "@/components/ui/change";
import { Swatch } from "@/components/ui/chart";
import { formatCount, formatPercent } from "@/components/ui/format";
import { Meter } from "@/components/ui/stat";
import { ROW_TARGET, Table, Td, Th, Tr } from "@/components/ui/table";
import type { Lines } from "@/lib/insights/coverage/coverage";
import { coverageOf, firstCoverageOf } from "@/lib/insights/coverage/shares";
import { GROUP_NAMES, LAYER_GROUPS, type LayerGroup } from "@/lib/layers/groups";
import { MVVM_LAYERS } from "@/lib/layers/layers";
import { GROUP_COLORS, type Point, useGroup } from "./groups";
import { StrengthCell, useStrength } from "./strength";

function indentOf(group: LayerGroup): string {
  if (group === "app") return "";
  return MVVM_LAYERS.some((layer) => layer === group) ? "md:pl-8" : "md:pl-4";
}

export function LayerTable({ points }: { points: Point[] }): ReactNode {
  const [chosen, choose] = useGroup();
  const strength = useStrength();
  return (
    <Table label="Coverage by layer">
      <thead>
        <tr>
          <Th grow>Layer</Th>
          <Th wide>Trend</Th>
          <LineHeaders />
          <Th numeric>Change</Th>
          <Th numeric>Strength</Th>
        </tr>
      </thead>
      <tbody>
        {LAYER_GROUPS.map((group) => {
          const lines = points.at(-1)?.groups[group];
          if (!lines) return null;
          return (
            <Tr key={group} selected={group === chosen && group !== "app"} className="relative">
              <Td grow>
                <button
                  type="button"
                  data-row
                  aria-pressed={group === chosen}
                  onClick={() => choose(group === chosen ? "app" : group)}
                  className={`flex items-center gap-2 font-medium ${ROW_TARGET} ${indentOf(group)}`}
                >
                  <Swatch color={GROUP_COLORS[group]} /> {GROUP_NAMES[group]}
                </button>
              </Td>
              <Td wide>
                <Sparkline points={points} group={group} />
              </Td>
              <LineCells lines={lines} color={GROUP_COLORS[group]} />
              <Td numeric>
                <Change from={firstCoverageOf(points, group)} to={coverageOf(lines)} />
              </Td>
              <StrengthCell strength={strength?.groups[group]} />
            </Tr>
          );
        })}
      </tbody>
    </Table>
  );
}

export function LineHeaders({ sort }: { sort?: string }): ReactNode {
  return (
    <>
      <Th numeric wide className="min-w-20">
        Lines
      </Th>
      <Th numeric wide className="min-w-20">
        Covered
      </Th>
      <Th numeric wide sorted={sort === "missed" && "descending"} className="md:min-w-20">
        Missed
      </Th>
      <Th numeric sorted={sort === "coverage" && "ascending"}>
        Coverage
      </Th>
    </>
  );
}

export function LineCells({ lines, color, sort }: { lines: Lines; color: string; sort?: string }): ReactNode {
  const { executableLines, coveredLines } = lines;
  const share = coverageOf(lines);
  return (
    <>
      <Td numeric wide className="text-muted">
        {formatCount(executableLines)}
      </Td>
      <Td numeric wide className="text-muted">
        {formatCount(coveredLines)}
      </Td>
      <Td numeric wide={sort !== "missed"} className="text-muted">
        {formatCount(executableLines - coveredLines)}
      </Td>
      <Td numeric>
        <Meter share={share ?? 0} color={color} className="ml-3 w-20 max-lg:hidden" />
        <span className="inline-block w-14 font-medium">{formatPercent(share)}</span>
      </Td>
    </>
  );
}

/** The chart spans at least five percentage points, so that small noise looks flat. */
function Sparkline({ points, group }: { points: Point[]; group: LayerGroup }): ReactNode {
  const shares = points.flatMap(({ groups }) => coverageOf(groups[group]) ?? []);
  if (shares.length < 2) return null;
  const [least, most] = [Math.min(...shares), Math.max(...shares)];
  const height = Math.max(0.05, most - least);
  const corners = shares.map(
    (share, index) => `${(index / (shares.length - 1)) * 96},${10 - ((share - (least + most) / 2) / height) * 16}`,
  );
  return (
    <svg aria-hidden="true" width="96" height="20">
      <polyline
        points={corners.join(" ")}
        fill="none"
        stroke={GROUP_COLORS[group]}
        strokeWidth="1.5"
        strokeLinejoin="round"
      />
    </svg>
  );
}
