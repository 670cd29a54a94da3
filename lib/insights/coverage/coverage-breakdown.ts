import { z } from "zod";
import { type FileSelection, filesAt } from "@/lib/coverage/history/files-at";
import { type ModuleTotals, moduleTotals, moduleTotalsAt } from "@/lib/coverage/history/module-totals";
import { BEFORE_ANY_REPORT } from "@/lib/coverage/history/position";
import { snapshotAt, sumLines } from "@/lib/coverage/snapshots";
import { LAYER_GROUPS, layersOf } from "@/lib/layers/groups";
import { queryRows, sql } from "@/lib/platform/sql";
import { type Page, type Paging, paginate } from "../page";
import { lastMomentOf, type Period, periodOf, RangeQuery } from "../range";
import { firstReportOf, Lines } from "./coverage";

export const BreakdownQuery = RangeQuery.extend({
  group: z.enum(LAYER_GROUPS).default("app").describe("The whole app, MVVM combined, or one layer."),
  sort: z
    .enum(["missed", "coverage", "name"])
    .default("missed")
    .describe("Most missed lines, lowest coverage, or name."),
});
export type BreakdownQuery = z.infer<typeof BreakdownQuery>;

export const ModuleCoverage = Lines.extend({
  path: z.string().describe("Its folder; empty for the root."),
  files: z.int(),
  before: Lines.nullable().describe("When the range began, or at the first report in it."),
});
export type ModuleCoverage = z.infer<typeof ModuleCoverage>;

export const TreeEntry = Lines.extend({ path: z.string(), kind: z.enum(["folder", "file"]), files: z.int() });
export type TreeEntry = z.infer<typeof TreeEntry>;

type Measured = Lines & { path: string };

const ORDERS: Record<BreakdownQuery["sort"], (a: Measured, b: Measured) => number> = {
  missed: (a, b) => b.executableLines - b.coveredLines - (a.executableLines - a.coveredLines),
  coverage: (a, b) => a.coveredLines / a.executableLines - b.coveredLines / b.executableLines,
  name: () => 0,
};

/** The position of the report that held at the end of the period. It is undefined for the present. */
export async function lastPositionOf(repositoryId: string, period: Period): Promise<bigint | undefined> {
  if (!period.isOver) return undefined;
  return (await snapshotAt(repositoryId, lastMomentOf(period)))?.position ?? BEFORE_ANY_REPORT;
}

/** Lists coverage by module, at the end of the range. */
export async function listModules(
  repositoryId: string,
  { group, sort, ...range }: BreakdownQuery,
): Promise<ModuleCoverage[]> {
  const period = periodOf(range);
  const [last, first] = await Promise.all([lastPositionOf(repositoryId, period), firstReportOf(repositoryId, period)]);
  const positions = [last, first?.position ?? BEFORE_ANY_REPORT];
  const [now = [], then = []] = await moduleTotalsAt(repositoryId, positions, layersOf(group));
  const before = new Map(then.map((totals) => [totals.module, totals]));
  return now
    .map(({ module, ...totals }) => ({ ...totals, path: module, before: before.get(module) ?? null }))
    .sort(ORDERS[sort]);
}

/** Lists the folder's direct children at the end of the range, folders first. */
export async function listTree(
  repositoryId: string,
  { folder, group, sort, ...query }: { folder: string } & BreakdownQuery & Paging,
): Promise<Page<TreeEntry>> {
  const segments = folder.split("/").filter(Boolean);
  const prefix = segments.map((segment) => `${segment}/`).join("");
  const selection = { prefix, layers: layersOf(group), position: await lastPositionOf(repositoryId, periodOf(query)) };
  const modules = await moduleTotals(repositoryId, selection);
  // Above the modules, their totals give the folders, and only the folder's own files have to be read.
  const folders = foldersOf(modules, prefix);
  const needsFiles = folders.length === 0 || modules.some(({ module }) => module === segments.join("/"));
  const read = needsFiles ? await readEntries(repositoryId, selection, { withFolders: folders.length === 0 }) : [];
  const foldersFirst = (a: TreeEntry, b: TreeEntry): number => Number(a.kind === "file") - Number(b.kind === "file");
  return paginate(
    [...folders, ...read].sort((a, b) => foldersFirst(a, b) || ORDERS[sort](a, b) || (a.path < b.path ? -1 : 1)),
    query,
  );
}

/** The folders directly below the prefix that are modules or hold some. */
function foldersOf(modules: ModuleTotals[], prefix: string): TreeEntry[] {
  const folders = new Map<string, TreeEntry>();
  for (const totals of modules) {
    const [name] = totals.module.startsWith(prefix) ? totals.module.slice(prefix.length).split("/") : [];
    if (!name) continue;
    const sum = folders.get(name);
    const files = totals.files + (sum?.files ?? 0);
    folders.set(name, { path: prefix + name, kind: "folder", files, ...sumLines([sum, totals]) });
  }
  return [...folders.values()];
}

function readEntries(
  repositoryId: string,
  selection: FileSelection,
  { withFolders }: { withFolders: boolean },
): Promise<TreeEntry[]> {
  const { prefix } = selection;
  const depth = prefix.split("/").length;
  return queryRows(sql`
    select (${prefix} || name) as path, case when nested then 'folder' else 'file' end as kind,
      count(*)::int as files, sum("executableLines")::int as "executableLines", sum("coveredLines")::int as "coveredLines"
    from (
      select split_part(path, '/', ${depth}::int) collate "C" as name,
        split_part(path, '/', ${depth + 1}::int) <> '' as nested, "executableLines", "coveredLines"
      from (${filesAt(repositoryId, selection)}) file
    ) file
    where ${withFolders} or not nested group by name, nested`);
}
