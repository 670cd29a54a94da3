import { z } from "zod";
import { db } from "@/lib/platform/database";
import { queryRows, sql } from "@/lib/platform/sql";
import { paragraphs } from "@/lib/platform/text";
import { type Page, type Paging, paginate } from "../page";
import type { RangeQuery } from "../range";
import { COMPARISON_COLUMNS, Comparison, comparedAttempts } from "../results/comparison";

export const Dimension = z.enum(["lessons", "prompt", "model"]);
export type Dimension = z.infer<typeof Dimension>;

export const VersionResults = Comparison.extend({
  campaign: z.string(),
  version: z.string(),
  text: z.string().describe("What the version says. Empty for a model."),
  firstUsedAt: z.date(),
});
export type VersionResults = z.infer<typeof VersionResults>;

const VERSIONS = {
  lessons: sql`"lessonsVersion"::text`,
  prompt: sql`"promptVersion"`,
  model: sql`coalesce(model, '')`,
};

/** Splits the results by version, newest first. An attempt counts for the version with which it was first written. */
export async function compareVersions(
  repositoryId: string,
  { by, ...query }: { by: Dimension } & RangeQuery & Paging,
): Promise<Page<VersionResults>> {
  const rows = await queryRows<Omit<VersionResults, "text">[]>(sql`
    select campaign, ${VERSIONS[by]} as version, min("startedAt") as "firstUsedAt", ${COMPARISON_COLUMNS}
    from (${comparedAttempts(repositoryId, query)}) attempt where "promptVersion" is not null
    group by 1, 2 order by 3 desc, 1, 2`);
  const { items, total } = paginate(rows, query);
  return {
    total,
    items: await Promise.all(items.map(async (row) => ({ ...row, text: await textOf(repositoryId, by, row) }))),
  };
}

async function textOf(
  repositoryId: string,
  by: Dimension,
  { campaign, version }: Pick<VersionResults, "campaign" | "version">,
): Promise<string> {
  if (by === "model") return "";
  if (by === "prompt") return (await db().promptVersion.findFirst({ where: { repositoryId, version } }))?.text ?? "";
  const lessons = await db().lessonsVersion.findFirst({ where: { repositoryId, campaign, version: Number(version) } });
  return paragraphs(...(lessons?.writer ?? []), ...(lessons?.judge ?? []).map((rule) => `For the judge: ${rule}`));
}
