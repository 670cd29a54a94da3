"use client";

import Link from "next/link";
import type { ReactNode } from "react";
import { useApi } from "@/components/api/hooks";
import type { Json } from "@/components/api/routes";
import { useRepository } from "@/components/shell/repository-context";
import { Badge } from "@/components/ui/badge";
import { Card } from "@/components/ui/card";
import { formatCount, sentence } from "@/components/ui/format";
import { Prose } from "@/components/ui/prose";
import { Loaded } from "@/components/ui/states";
import { Table, Td, Th, Tr } from "@/components/ui/table";
import type { Stuck } from "@/lib/insights/operations/stuck";

type Item = Json<Stuck>["items"][number];

const KINDS = [
  ["runs", "Runs"],
  ["claims", "Claimed files"],
  ["pullRequests", "Pull requests"],
] as const;

const LINKS: Record<Exclude<Item["kind"], "job">, (id: string, title: string) => { path: string; label: string }> = {
  run: (id, title) => ({ path: `/runs/${id}`, label: `Run on ${title}` }),
  "pull-request": (id, title) => ({ path: `/pulls/${id}`, label: `#${id} ${title}` }),
  flake: (_, title) => ({ path: "/after-merge?tab=flakes", label: `Flaky test “${title}”` }),
};

/** Counts what is overdue or needs a person, and lists it with its causes. */
export function StuckCard(): ReactNode {
  const { api } = useRepository();
  const query = useApi(`${api}/stuck`);
  return (
    <Card title="Stuck work" description="What is past its deadline, or cannot go on alone">
      <Loaded query={query}>
        {(stuck) => (
          <>
            <Table label="Stuck work">
              <thead>
                <tr>
                  <Th grow>Kind</Th>
                  <Th numeric>Overdue</Th>
                  <Th numeric>Needs a person</Th>
                </tr>
              </thead>
              <tbody>
                {KINDS.map(([key, label]) => (
                  <Tr key={key}>
                    <Td grow className="font-medium">
                      {label}
                    </Td>
                    <Td numeric>{figure(stuck[key].overdue)}</Td>
                    <Td numeric>{figure(stuck[key].needsPerson)}</Td>
                  </Tr>
                ))}
                {stuck.flakesNeedingPerson > 0 && (
                  <Tr>
                    <Td grow className="font-medium">
                      Flaky tests
                    </Td>
                    <Td numeric>{figure(0)}</Td>
                    <Td numeric>{figure(stuck.flakesNeedingPerson)}</Td>
                  </Tr>
                )}
              </tbody>
            </Table>
            <StuckCauses items={stuck.items} />
          </>
        )}
      </Loaded>
    </Card>
  );
}

export function StuckCauses({ items: all }: { items: Item[] }): ReactNode {
  return byCause(all).map(([cause, items]) => <SharedCause key={cause} items={items} />);
}

function figure(count: number): ReactNode {
  return count === 0 ? <span className="text-muted">0</span> : formatCount(count);
}

/** One cause, such as a full disk, often holds up many things. */
function byCause(items: Item[]): [string, Item[]][] {
  const groups = new Map<string, Item[]>();
  for (const item of items) {
    const cause = `${item.state} ${item.reason}`;
    groups.set(cause, [...(groups.get(cause) ?? []), item]);
  }
  return [...groups];
}

function SharedCause({ items }: { items: Item[] }): ReactNode {
  const { href } = useRepository();
  const [first] = items;
  return (
    <div className="space-y-1.5 border-t px-4 py-3">
      <div className="flex flex-wrap items-center gap-x-3 gap-y-1">
        {first?.state === "overdue" ? (
          <Badge tone="warning">Overdue</Badge>
        ) : (
          <Badge tone="danger">Needs a person</Badge>
        )}
        {items.map(({ kind, id, title }) =>
          kind === "job" ? (
            <span key={id} className="font-medium">
              {sentence(title)} job
            </span>
          ) : (
            <Link
              key={kind + id}
              href={href + LINKS[kind](id, title).path}
              prefetch={false}
              className="link wrap-anywhere"
            >
              {LINKS[kind](id, title).label}
            </Link>
          ),
        )}
      </div>
      {first?.reason && <Prose>{first.reason}</Prose>}
    </div>
  );
}
