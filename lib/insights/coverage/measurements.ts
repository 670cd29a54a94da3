// What the proofs of merged pull requests say about each file's faults.
import { LRUCache } from "lru-cache";
import { DEFAULT_CAMPAIGN } from "@/lib/campaigns";
import type { Layer } from "@/lib/layers/layers";
import { queryRows, type Sql, sql } from "@/lib/platform/sql";
import type { MeasuredFile } from "@/lib/records/results/measured-files";

/** `layer` is null once the file has left the reports. */
export type Measurement = [file: MeasuredFile, layer: Layer | null];

/** The screen asks again every few seconds. A merged pull request's measurements never change, and are slow to read. */
const recent = new LRUCache<string, Measurement[]>({ max: 4 });

/** Once a case is gone, nobody knows which faults the others catch. So the whole measurement lapses. */
export function hasAllItsTests(afterMerge: Sql): Sql {
  return sql`(${afterMerge}.state in ('removed', 'reverted') or ${afterMerge}."lostTestCases" > 0) is not true`;
}

/** Each measured file once, by the tests that were merged before that time. Callers share the list. */
export async function measuredFilesBy(repositoryId: string, until: Date): Promise<Measurement[]> {
  const pulls = sql`
    select pull.id, "endedAt", number, "measuredFiles"
    from "PullRequest" pull join "PullRequestDigest" digest on digest."pullRequestId" = pull.id
      left join "AfterMerge" followed on followed."pullRequestId" = pull.id
    where pull."repositoryId" = ${repositoryId} and campaign = ${DEFAULT_CAMPAIGN} and pull.state = 'merged'
      and "endedAt" < ${until} and ${hasAllItsTests(sql`followed`)}
      and "baseBranch" = (select "defaultBranch" from "Repository" where id = ${repositoryId})`;
  // It changes with the pull requests that count, and with the files' layers.
  const [{ key }] = await queryRows<[{ key: string }]>(sql`
    select concat_ws(' ', sum(hashtextextended(id, 0)),
      (select revision from "RepositoryLayout" where "repositoryId" = ${repositoryId})) as key
    from (${pulls}) pull`);
  const files = recent.get(key) ?? (await readMeasurements(repositoryId, pulls));
  recent.set(key, files);
  return files;
}

async function readMeasurements(repositoryId: string, pulls: Sql): Promise<Measurement[]> {
  const [{ oldestFirst }] = await queryRows<[{ oldestFirst: string | null }]>(sql`
    select json_agg(json_build_array(measured, layer) order by "endedAt", number)::text as "oldestFirst"
    from (${pulls}) pull cross join jsonb_array_elements("measuredFiles") measured
      left join "SourceFile" file on file."repositoryId" = ${repositoryId} and path = measured ->> 'path' and reported`);
  const files = new Map<string, Measurement>();
  for (const [file, layer] of JSON.parse(oldestFirst ?? "[]") as Measurement[])
    files.set(file.path, [updated(files.get(file.path)?.[0], file), layer]);
  return [...files.values()];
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
