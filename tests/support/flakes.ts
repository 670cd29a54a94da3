import { db } from "@/lib/platform/database";
import { SOURCE, TEST } from "./tiny-app";

/** Leaves the rows of a merged pull request of ours that added these cases, each of which has flaked. */
export async function recordFlakyCases(repositoryId, names, { path = TEST, number = 900, ...fields } = {}) {
  const { id: pullRequestId } = await db().pullRequest.create({
    data: {
      ...{ repositoryId, number, campaign: "unit-tests", state: "merged", endedAt: new Date(), paths: [SOURCE] },
      ...{ title: "Add tests", body: "", diff: "", branch: "tests", baseBranch: "main", head: "0".repeat(40) },
      afterMerge: { create: { repositoryId, state: "flaky" } },
    },
  });
  const flakes = [];
  for (const name of names) {
    const data = { repositoryId, pullRequestId, path, suites: [], name, ...fields };
    flakes.push(await recordFlake(await db().mergedCase.create({ data })));
  }
  return flakes;
}

/** Returns a function that reads the new flake as it then is. */
export async function recordFlake({ repositoryId, id: caseId }, commit = "1".repeat(40)) {
  const { id } = await db().flake.create({ data: { repositoryId, caseId, commit, message: "Expected 5" } });
  const include = { run: { include: { pullRequest: true } }, case: { include: { afterMerge: true } } };
  return () => db().flake.findUniqueOrThrow({ where: { id }, include });
}
