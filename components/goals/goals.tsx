"use client";

import { Target } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useApi } from "@/components/api/hooks";
import { useGroup } from "@/components/coverage/groups";
import { useRepository } from "@/components/shell/repository-context";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Loaded } from "@/components/ui/states";
import type { LayerGroup } from "@/lib/layers/groups";
import { GoalDialog } from "./goal-dialog";
import { GoalRow } from "./goal-row";

export function Goals(): ReactNode {
  const { api, can } = useRepository();
  const [chosen] = useGroup();
  const [editing, edit] = useState<LayerGroup | null>(null);
  const query = useApi(`${api}/goals`, {}, { refresh: "slow" });
  const goals = query.data?.items;
  const add = can("admin") && goals && (
    <Button size="sm" onClick={() => edit(chosen === "app" ? "mvvm" : chosen)}>
      <Target /> Set a goal
    </Button>
  );
  return (
    <Card title="Goals" description={goals?.length ? "If the pace of the last weeks holds" : undefined} actions={add}>
      <Loaded query={query}>
        {({ items }) =>
          items.length === 0 ? (
            <p className="px-4 py-3 text-muted">
              Once an admin sets a goal for a layer, this shows when you are likely to reach it, and at what cost.
            </p>
          ) : (
            <ul className="divide-y">
              {items.map((goal) => (
                <GoalRow key={goal.group} goal={goal} onEdit={() => edit(goal.group)} />
              ))}
            </ul>
          )
        }
      </Loaded>
      {editing && <GoalDialog first={editing} goals={goals ?? []} onClose={() => edit(null)} />}
    </Card>
  );
}
