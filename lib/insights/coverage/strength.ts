import { z } from "zod";
import { moduleAtDepth, moduleDepthOf, moduleLayersAt } from "@/lib/coverage/history/module-totals";
import { LAYER_GROUPS, layersOf } from "@/lib/layers/groups";
import type { Layer } from "@/lib/layers/layers";
import { queryRows, sql } from "@/lib/platform/sql";
import { periodOf } from "../range";
import { BreakdownQuery, lastPositionOf } from "./coverage-breakdown";
import { type Measurement, measuredFilesBy } from "./measurements";

export const StrengthQuery = BreakdownQuery.omit({ sort: true });
export type StrengthQuery = z.infer<typeof StrengthQuery>;

export const GroupStrength = z.object({
  faultsCaught: z.int(),
  faultsPossible: z.int(),
  measuredFiles: z.int(),
  partlyMeasuredFiles: z.int().describe("Of those, the files that were measured by a sample, or function by function."),
  files: z.int().describe("All that the coverage report has."),
});
export type GroupStrength = z.infer<typeof GroupStrength>;

export const StrengthView = z.object({
  groups: z.partialRecord(z.enum(LAYER_GROUPS), GroupStrength).describe("A group without files is absent."),
  modules: z.array(GroupStrength.extend({ path: z.string() })).describe("Those with files of the chosen `group`."),
});
export type StrengthView = z.infer<typeof StrengthView>;

type Size = [module: string, layer: Layer, files: number];
type Part = GroupStrength & { module: string; layer: Layer };

const NONE = { faultsCaught: 0, faultsPossible: 0, measuredFiles: 0, partlyMeasuredFiles: 0, files: 0 };

/** Adds up the faults of the tests that were merged by the end of the range, and are still there. */
export async function readStrength(repositoryId: string, { group, ...range }: StrengthQuery): Promise<StrengthView> {
  const period = periodOf(range);
  const position = await lastPositionOf(repositoryId, period);
  const [[row], files] = await Promise.all([
    queryRows<[{ sizes: string | null; depth: number }]>(sql`
      select json_agg(json_build_array(module, layer, files) order by module collate "C")::text as sizes,
        ${moduleDepthOf(repositoryId)} as depth
      from (${moduleLayersAt(repositoryId, [position])}) part`),
    measuredFilesBy(repositoryId, period.until),
  ]);
  const parts = partsOf(JSON.parse(row.sizes ?? "[]"), files, row.depth);

  const groups: StrengthView["groups"] = {};
  const modules = new Map<string, GroupStrength>();
  for (const part of parts) {
    for (const each of LAYER_GROUPS) if (layersOf(each).includes(part.layer)) groups[each] = plus(part, groups[each]);
    if (layersOf(group).includes(part.layer)) modules.set(part.module, plus(part, modules.get(part.module)));
  }
  return { groups, modules: Array.from(modules, ([path, strength]) => ({ path, ...strength })) };
}

/** The strength of each layer of each module. */
function partsOf(sizes: Size[], files: Measurement[], moduleDepth: number): Part[] {
  const parts = new Map(
    sizes.map(([module, layer, files]) => [`${layer} ${module}`, { ...NONE, module, layer, files }]),
  );
  for (const [{ path, faults, functions, isSample }, layer] of files) {
    const part = parts.get(`${layer} ${moduleAtDepth(path, moduleDepth)}`);
    if (!part) continue;
    part.measuredFiles++;
    if (functions || isSample) part.partlyMeasuredFiles++;
    for (const [, caught, possible] of faults) {
      part.faultsCaught += caught;
      part.faultsPossible += possible;
    }
  }
  return [...parts.values()];
}

function plus(part: GroupStrength, sum: GroupStrength = NONE): GroupStrength {
  return {
    faultsCaught: sum.faultsCaught + part.faultsCaught,
    faultsPossible: sum.faultsPossible + part.faultsPossible,
    measuredFiles: sum.measuredFiles + part.measuredFiles,
    partlyMeasuredFiles: sum.partlyMeasuredFiles + part.partlyMeasuredFiles,
    files: sum.files + part.files,
  };
}
