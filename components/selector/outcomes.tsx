"use client";

import { parseAsInteger, parseAsStringLiteral, useQueryStates } from "nuqs";
import type { ReactNode } from "react";
import { useApi } from "@/components/api/hooks";
import { ComparisonCells, ComparisonHeaders, SmallSample } from "@/components/results/comparison-cells";
import { useRepository } from "@/components/shell/repository-context";
import { Card } from "@/components/ui/card";
import { sentence } from "@/components/ui/format";
import { Pager, usePaging } from "@/components/ui/pager";
import { RangePicker, rangePhrase, useRange } from "@/components/ui/range";
import { EmptyState, Loaded } from "@/components/ui/states";
import { Table, Td, Th, Tr } from "@/components/ui/table";
import { Segmented } from "@/components/ui/tabs";
import type { Split } from "@/lib/insights/selector/outcomes";
import { LAYER_NAMES, type Layer } from "@/lib/layers/layers";

const SPLITS: Split[] = ["layer", "size", "module", "agent", "model"];
const OPTIONS = SPLITS.map((value) => ({ value, label: sentence(value) }));

function labelOf(by: Split, name: string | null): string {
  if (name === null) return by === "agent" || by === "model" ? "No agent started" : "In no report";
  if (by === "layer") return LAYER_NAMES[name as Layer];
  return by === "size" ? `${name} lines` : name || "(root)";
}

/** Shows what came of the files that were chosen, so that the weights can follow it. */
export function Outcomes({ className }: { className?: string }): ReactNode {
  const { api } = useRepository();
  const [[range], paging] = [useRange(), usePaging(12)];
  const [{ by }, set] = useQueryStates({ by: parseAsStringLiteral(SPLITS).withDefault("layer"), page: parseAsInteger });
  const query = useApi(`${api}/results/split`, { by, ...range, ...paging.query }, { refresh: "slow" });
  const byAttempts = by !== "layer" && by !== "size";
  return (
    <Card title="Outcomes" description="Of the unit tests" className={className} actions={<RangePicker />}>
      <div className="border-b px-4 py-2">
        <Segmented label="Split by" value={by} options={OPTIONS} onChange={(by) => set({ by, page: null })} />
      </div>
      <Loaded query={query}>
        {({ items, total }) =>
          total === 0 ? (
            <EmptyState title={`No file was worked on ${rangePhrase(range)}`}>Choose a longer range.</EmptyState>
          ) : (
            <div className="min-h-0 overflow-y-auto">
              <Table label={`Outcomes by ${by}`}>
                <thead>
                  <tr>
                    <Th className="w-full">{sentence(by)}</Th>
                    <ComparisonHeaders byAttempts={byAttempts} />
                  </tr>
                </thead>
                <tbody>
                  {items.map((row) => (
                    <Tr key={JSON.stringify(row.name)}>
                      <Td>
                        <span className="wrap-anywhere mr-1 font-medium">{labelOf(by, row.name)}</span>{" "}
                        <SmallSample {...row} />
                      </Td>
                      <ComparisonCells {...row} byAttempts={byAttempts} />
                    </Tr>
                  ))}
                </tbody>
              </Table>
              <Pager paging={paging} total={total} />
            </div>
          )
        }
      </Loaded>
    </Card>
  );
}
