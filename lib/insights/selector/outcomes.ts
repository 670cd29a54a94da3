import { z } from "zod";
import { DEFAULT_CAMPAIGN } from "@/lib/campaigns";
import { moduleOf } from "@/lib/coverage/history/module-totals";
import { LAYERS } from "@/lib/layers/layers";
import { queryRows, type Sql, sql } from "@/lib/platform/sql";
import { SIZE_PENALTY } from "@/lib/selection/rank";
import { type Page, type Paging, paginate } from "../page";
import type { RangeQuery } from "../range";
import { COMPARISON_COLUMNS, Comparison, comparedAttempts } from "../results/comparison";

export const Split = z.enum(["layer", "size", "module", "agent", "model"]);
export type Split = z.infer<typeof Split>;

export const SplitResults = Comparison.extend({
  name: z
    .string()
    .nullable()
    .describe("A size is a span of executable lines. Null where the file is in no report, or no agent started."),
});
export type SplitResults = z.infer<typeof SplitResults>;

/** The fewest executable lines of each size. The last two are those that the selector's size penalty holds back. */
const SIZES = [0, 50, 150, SIZE_PENALTY.from, SIZE_PENALTY.to];
const SIZE_NAMES = SIZES.map((least, index) =>
  SIZES[index + 1] ? `${least}–${Number(SIZES[index + 1]) - 1}` : `${least}+`,
);

/** The splits whose parts have an order of their own. Those of the others come with the most attempts first. */
const ORDERS: Partial<Record<Split, readonly string[]>> = { layer: LAYERS, size: SIZE_NAMES };

function nameBy(split: Split, repositoryId: string): Sql {
  const size = sql`(${SIZE_NAMES}::text[])[width_bucket("executableLines", ${SIZES}::int[])]`;
  const module = moduleOf(repositoryId, sql`paths[1]`);
  return { layer: sql`attempt.layer`, size, module, agent: sql`agent`, model: sql`model` }[split];
}

/** Splits the results of the unit tests. An attempt counts for its first file, and for the agent that first wrote it. */
export async function splitResults(
  repositoryId: string,
  { by, ...query }: { by: Split } & RangeQuery & Paging,
): Promise<Page<SplitResults>> {
  const rows = await queryRows<SplitResults[]>(sql`
    select * from (
      select ${nameBy(by, repositoryId)} as name, ${COMPARISON_COLUMNS}
      from (${comparedAttempts(repositoryId, query)}) attempt
        left join "SourceFile" file on file."repositoryId" = ${repositoryId} and path = paths[1]
      where campaign = ${DEFAULT_CAMPAIGN} group by 1
    ) part
    order by name is null, array_position(${[...(ORDERS[by] ?? [])]}::text[], name), runs desc, name`);
  return paginate(rows, query);
}
