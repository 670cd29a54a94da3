import type { Layer } from "@/lib/layers/layers";
import type { Transaction } from "@/lib/platform/database";
import { type LayerTotals, type LineCounts, sumLines } from "../snapshots";
import { inBatches } from "./batches";
import { sumModules } from "./module-totals";

export function addToTotals(totals: LayerTotals, layer: Layer, counts: LineCounts): void {
  totals[layer] = sumLines([totals[layer], counts]);
  if (totals[layer].executableLines === 0) delete totals[layer];
}

/** Works out every snapshot's totals again from the changes, by module and by layer. */
export async function recomputeTotals(tx: Transaction, repositoryId: string): Promise<void> {
  await sumModules(tx, repositoryId);
  const steps = await tx.$queryRaw<{ id: number; layers: (LineCounts & { layer: Layer })[] | null }[]>`
    with difference as (
      select position, layer,
        "executableLines" - lag("executableLines", 1, 0) over file as executable,
        "coveredLines" - lag("coveredLines", 1, 0) over file as covered
      from "CoverageChange" join "ReportedPath" on id = "pathId"
      where "repositoryId" = ${repositoryId}
      window file as (partition by "pathId" order by position)
    ), step as (
      select position, json_agg(sums) as layers from (
        select position, layer, sum(executable) as "executableLines", sum(covered) as "coveredLines"
        from difference group by position, layer
      ) sums group by position
    )
    select id, layers from "CoverageSnapshot" left join step using (position)
    where "repositoryId" = ${repositoryId} order by position`;
  const running: LayerTotals = {};
  const snapshots = steps.map(({ id, layers }) => {
    for (const step of layers ?? []) addToTotals(running, step.layer, step);
    return { id, totals: { ...running } };
  });
  await inBatches(
    snapshots,
    (json) => tx.$executeRaw`
      update "CoverageSnapshot" snapshot set totals = fresh.totals
      from json_to_recordset(${json}::json) as fresh(id int, totals jsonb)
      where snapshot.id = fresh.id and snapshot.totals <> fresh.totals`,
  );
}
