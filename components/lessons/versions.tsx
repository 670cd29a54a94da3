"use client";

import { parseAsStringLiteral, useQueryState } from "nuqs";
import { type ReactNode, useState } from "react";
import { useApi } from "@/components/api/hooks";
import type { Json } from "@/components/api/routes";
import { ComparisonCells, ComparisonHeaders, SmallSample } from "@/components/results/comparison-cells";
import { useRepository } from "@/components/shell/repository-context";
import { Card } from "@/components/ui/card";
import { CodeBlock } from "@/components/ui/code";
import { Dialog } from "@/components/ui/dialog";
import { formatDate, sentence } from "@/components/ui/format";
import { Pager, usePaging } from "@/components/ui/pager";
import { rangePhrase, useRange } from "@/components/ui/range";
import { EmptyState, Loaded } from "@/components/ui/states";
import { Table, Td, Th, Tr } from "@/components/ui/table";
import { Segmented } from "@/components/ui/tabs";
import type { Dimension, VersionResults } from "@/lib/insights/lessons/versions";

const DIMENSIONS: Dimension[] = ["lessons", "prompt", "model"];

function nameOf(by: Dimension, version: string): string {
  return by !== "lessons" ? version : version === "0" ? "No lessons" : `Version ${version}`;
}

export function Versions(): ReactNode {
  const { api } = useRepository();
  const [range] = useRange();
  const [by, setBy] = useQueryState("by", parseAsStringLiteral(DIMENSIONS).withDefault("lessons"));
  const [shown, show] = useState<Json<VersionResults> | null>(null);
  const paging = usePaging(20);
  const versions = useApi(`${api}/results/versions`, { by, ...range, ...paging.query }, { refresh: "slow" });
  const options = DIMENSIONS.map((value) => ({ value, label: sentence(value) }));
  function compareBy(next: Dimension): void {
    setBy(next);
    paging.setPage(1);
  }
  return (
    <Card
      title="Results by version"
      description="The files differ too, so trust only large counts"
      actions={<Segmented label="Compare by" value={by} options={options} onChange={compareBy} />}
    >
      <Loaded query={versions}>
        {({ items, total }) =>
          total === 0 ? (
            <EmptyState title={`No agent wrote ${rangePhrase(range)}`}>
              Each run records its lessons, prompt and model.
            </EmptyState>
          ) : (
            <>
              <Table label="Results by version">
                <thead>
                  <tr>
                    <Th className="w-full">Version</Th>
                    <Th sorted="descending">First used</Th>
                    <ComparisonHeaders />
                  </tr>
                </thead>
                <tbody>
                  {items.map((row) => (
                    <Tr key={`${row.campaign} ${row.version}`}>
                      <Td className="md:whitespace-nowrap">
                        {row.text ? (
                          <button type="button" className="link text-left font-medium" onClick={() => show(row)}>
                            {nameOf(by, row.version)}
                          </button>
                        ) : (
                          <span className="font-medium">{nameOf(by, row.version)}</span>
                        )}
                        <span className="text-muted text-xs max-md:block md:mx-2">{row.campaign}</span>
                        <SmallSample {...row} />
                      </Td>
                      <Td className="text-muted md:whitespace-nowrap">{formatDate(row.firstUsedAt)}</Td>
                      <ComparisonCells {...row} />
                    </Tr>
                  ))}
                </tbody>
              </Table>
              <Pager paging={paging} total={total} />
            </>
          )
        }
      </Loaded>
      {shown && (
        <Dialog title={nameOf(by, shown.version)} onClose={() => show(null)}>
          <CodeBlock>{shown.text}</CodeBlock>
        </Dialog>
      )}
    </Card>
  );
}
