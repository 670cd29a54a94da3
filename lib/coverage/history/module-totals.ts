// Each module's totals are stored as they change, so that reading them takes no longer for many files or a long history.
import { APP_LAYERS, type Layer } from "@/lib/layers/layers";
import type { Transaction } from "@/lib/platform/database";
import { joinSql, queryRows, type Sql, sql } from "@/lib/platform/sql";
import type { LineCounts } from "../snapshots";
import { AFTER_ANY_REPORT, BEFORE_ANY_REPORT } from "./position";

/** This depth suits layouts such as Modules/Cart, Sources/Cart and packages/cart. */
const USUAL_DEPTH = 2;

export interface ModuleTotals extends LineCounts {
  /** A folder from the repository's root. The root's is "". */
  module: string;
  files: number;
}

export interface ModuleQuery {
  /** As things stood at the snapshot with this position. The present unless given. */
  position?: bigint;
  layers?: readonly Layer[];
}

/** How many folders deep the modules in .coverloop.yml are. */
export function moduleDepthOf(repositoryId: string): Sql {
  return sql`(
    select greatest(1, coalesce(
      max(cardinality(array_remove(array_remove(string_to_array(pattern, '/'), ''), '**'))), ${USUAL_DEPTH}::int))
    from "RepositoryLayout", unnest(modules) pattern where "repositoryId" = ${repositoryId})`;
}

/** The module of a file: its folder at the modules' depth. A file above that depth counts in its own folder. */
export function moduleAtDepth(path: string, depth: number): string {
  return path
    .split("/", depth + 1)
    .slice(0, -1)
    .join("/");
}

/** The same within a query. */
export function moduleOf(repositoryId: string, path: Sql): Sql {
  const parts = sql`string_to_array(${path}, '/')`;
  return sql`array_to_string((${parts})[1:least(${moduleDepthOf(repositoryId)}, cardinality(${parts}) - 1)], '/')`;
}

/** Works out the modules' totals again from the files' changes, for the snapshots from this position on. */
export async function sumModules(tx: Transaction, repositoryId: string, since = BEFORE_ANY_REPORT): Promise<void> {
  await tx.$executeRaw`delete from "ModuleChange" where "repositoryId" = ${repositoryId} and position >= ${since}`;
  await tx.$executeRaw(sql`
    with step as (
      select ${moduleOf(repositoryId, sql`path`)} as module, layer, change.position,
        sum((change."executableLines" > 0)::int - (coalesce(previous."executableLines", 0) > 0)::int) as files,
        sum(change."executableLines" - coalesce(previous."executableLines", 0)) as executable,
        sum(change."coveredLines" - coalesce(previous."coveredLines", 0)) as covered
      from "ReportedPath" join "CoverageChange" change on change."pathId" = id left join lateral (
        select * from "CoverageChange" where "pathId" = id and position < change.position order by position desc limit 1
      ) previous on true
      where "repositoryId" = ${repositoryId} and change.position >= ${since}
      group by 1, 2, 3
    )
    insert into "ModuleChange" ("repositoryId", module, layer, position, files, "executableLines", "coveredLines")
    select ${repositoryId}, step.module, step.layer, step.position, coalesce(kept.files, 0) + sum(step.files) over earlier,
      coalesce("executableLines", 0) + sum(executable) over earlier, coalesce("coveredLines", 0) + sum(covered) over earlier
    from step left join lateral (
      select * from "ModuleChange"
      where "repositoryId" = ${repositoryId} and module = step.module and layer = step.layer and position < ${since}
      order by position desc limit 1
    ) kept on true
    window earlier as (partition by step.module, step.layer order by step.position)`);
}

/** The `files`, `executableLines` and `coveredLines` of each `module` and `layer` that has a file, `at` each position. */
export function moduleLayersAt(
  repositoryId: string,
  positions: (bigint | undefined)[],
  layers: readonly Layer[] = APP_LAYERS,
): Sql {
  const stored = sql`"ModuleChange" where "repositoryId" = ${repositoryId}`;
  const moments = positions.map((position, index) => sql`(${index}::int, ${position ?? AFTER_ANY_REPORT}::bigint)`);
  // It skips through the index from each module and layer to the next, where `distinct` would read their whole history.
  return sql`
    with recursive part as (
      (select module, layer from ${stored} order by 1, 2 limit 1)
      union all
      select later.* from part, lateral (
        select module, layer from ${stored} and (module, layer) > (part.module, part.layer) order by 1, 2 limit 1
      ) later
    )
    select * from part, (values ${joinSql(moments)}) moment(at, latest), lateral (
      select files, "executableLines", "coveredLines" from ${stored}
        and module = part.module and layer = part.layer and position <= latest
      order by position desc limit 1
    ) last
    where layer = any(${[...layers]}::text[]) and files > 0`;
}

/** Lines summed by module, in order of name. */
export async function moduleTotals(
  repositoryId: string,
  { position, layers }: ModuleQuery = {},
): Promise<ModuleTotals[]> {
  return (await moduleTotalsAt(repositoryId, [position], layers)).flat();
}

/** The same for each of several positions, from one query. */
export async function moduleTotalsAt(
  repositoryId: string,
  positions: (bigint | undefined)[],
  layers?: readonly Layer[],
): Promise<ModuleTotals[][]> {
  const rows = await queryRows<(ModuleTotals & { at: number })[]>(sql`
    select module collate "C" as module, at, sum(files)::int as files,
      sum("executableLines")::int as "executableLines", sum("coveredLines")::int as "coveredLines"
    from (${moduleLayersAt(repositoryId, positions, layers)}) part group by 1, 2 order by 1`);
  return positions.map((_, index) => rows.flatMap(({ at, ...totals }) => (at === index ? totals : [])));
}
