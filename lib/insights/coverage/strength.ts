import { z } from "zod";
import { DEFAULT_CAMPAIGN } from "@/lib/campaigns";
import { moduleAtDepth, moduleDepthOf, moduleLayersAt } from "@/lib/coverage/history/module-totals";
import { LAYER_GROUPS, layersOf } from "@/lib/layers/groups";
import type { Layer } from "@/lib/layers/layers";
import { queryRows, type Sql, sql } from "@/lib/platform/sql";
import type { MeasuredFile } from "@/lib/records/results/measured-files";
import { periodOf } from "../range";
import { BreakdownQuery, lastPositionOf } from "./coverage-breakdown";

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

/** `layer` is null once the file has left the reports. */
type Measurement = [file: MeasuredFile, layer: Layer | null];
type Size = [module: string, layer: Layer, files: number];
type Part = GroupStrength & { module: string; layer: Layer };

const NONE = { faultsCaught: 0, faultsPossible: 0, measuredFiles: 0, partlyMeasuredFiles: 0, files: 0 };

/** Once a case is gone, nobody knows which faults the others catch. So the whole measurement lapses. */
export function hasAllItsTests(afterMerge: Sql): Sql {
  return sql`(${afterMerge}.state in ('removed', 'reverted') or ${afterMerge}."lostTestCases" > 0) is not true`;
}

/** Adds up the faults of the tests that were merged by the end of the range, and are still there. */
export async function readStrength(repositoryId: string, { group, ...range }: StrengthQuery): Promise<StrengthView> {
  const period = periodOf(range);
  const position = await lastPositionOf(repositoryId, period);
  const [row] = await queryRows<[{ parts: string | null; measurements: string | null; depth: number }]>(sql`
    select (
      select json_agg(json_build_array(module, layer, files) order by module collate "C")::text
      from (${moduleLayersAt(repositoryId, [position])}) part
    ) as parts, (
      select json_agg(json_build_array(measured, layer) order by "endedAt", number)::text
      from "PullRequest" pull join "PullRequestDigest" digest on digest."pullRequestId" = pull.id
        left join "AfterMerge" followed on followed."pullRequestId" = pull.id
        cross join jsonb_array_elements("measuredFiles") measured
        left join "SourceFile" file on file."repositoryId" = ${repositoryId} and path = measured ->> 'path' and reported
      where pull."repositoryId" = ${repositoryId} and campaign = ${DEFAULT_CAMPAIGN} and pull.state = 'merged'
        and "endedAt" < ${period.until} and ${hasAllItsTests(sql`followed`)}
        and "baseBranch" = (select "defaultBranch" from "Repository" where id = ${repositoryId})
    ) as measurements, ${moduleDepthOf(repositoryId)} as depth`);
  const parts = partsOf(JSON.parse(row.parts ?? "[]"), JSON.parse(row.measurements ?? "[]"), row.depth);

  const groups: StrengthView["groups"] = {};
  const modules = new Map<string, GroupStrength>();
  for (const part of parts) {
    for (const each of LAYER_GROUPS) if (layersOf(each).includes(part.layer)) groups[each] = plus(part, groups[each]);
    if (layersOf(group).includes(part.layer)) modules.set(part.module, plus(part, modules.get(part.module)));
  }
  return { groups, modules: Array.from(modules, ([path, strength]) => ({ path, ...strength })) };
}

/** The strength of each layer of each module. The measurements are oldest first. */
function partsOf(sizes: Size[], measurements: Measurement[], moduleDepth: number): Part[] {
  const parts = new Map(
    sizes.map(([module, layer, files]) => [`${layer} ${module}`, { ...NONE, module, layer, files }]),
  );
  const files = new Map<string, Measurement>();
  for (const [file, layer] of measurements) files.set(file.path, [updated(files.get(file.path)?.[0], file), layer]);

  for (const [{ path, faults, functions, isSample }, layer] of files.values()) {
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

/** A measurement replaces what was known of its target, and leaves the file's other functions. So instalments add up. */
function updated(earlier: MeasuredFile | undefined, later: MeasuredFile): MeasuredFile {
  const { functions } = later;
  if (!earlier || !functions) return later;
  return {
    path: later.path,
    functions: earlier.functions && [...earlier.functions, ...functions],
    isSample: earlier.isSample || later.isSample,
    faults: [...earlier.faults.filter(([name]) => !functions.includes(name)), ...later.faults],
  };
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
