import type { Layer } from "@/lib/layers/layers";
import type { RepositoryLayout, Transaction } from "@/lib/platform/database";
import type { Candidate } from "./rank";

/** A screen ranks the same files again at each keystroke, and loading them takes longer than ranking them. */
let last: { revision: string; files: Candidate[] } | undefined;

/** In order of path. Callers share the list, so they must not change it. */
export async function loadCandidates(
  tx: Transaction,
  { repositoryId, revision }: RepositoryLayout,
): Promise<Candidate[]> {
  if (last?.revision === revision) return last.files;
  const files = await readCandidates(tx, repositoryId);
  last = { revision, files };
  return files;
}

/** As one JSON value, which loads several times quicker than 20,000 rows. */
async function readCandidates(tx: Transaction, repositoryId: string): Promise<Candidate[]> {
  const [row] = await tx.$queryRaw<{ files: string | null }[]>`
    select json_agg(json_build_array(path, layer, "executableLines", "coveredLines", "hasTests",
      "hasNewerTests", "hasLogic", "untestedLogic", reported) order by path collate "C")::text as files
    from "SourceFile" where "repositoryId" = ${repositoryId} and tracked`;
  const files: [string, Layer, number, number, boolean, boolean, boolean, number, boolean][] = JSON.parse(
    row?.files ?? "[]",
  );
  return files.map(
    ([path, layer, executableLines, coveredLines, hasTests, hasNewerTests, hasLogic, untestedLogic, reported]) => ({
      path,
      layer,
      executableLines,
      coveredLines,
      hasTests,
      hasNewerTests,
      hasLogic,
      untestedLogic,
      reported,
    }),
  );
}
