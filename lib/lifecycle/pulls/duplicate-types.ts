import { languageOf } from "@/lib/languages";
import { addedTypes, clashesAt, describeClash } from "@/lib/languages/declared-types";
import { db, lock } from "@/lib/platform/database";
import type { Observation } from "./observe";

function typeNamesCanClash({ pullRequest }: Observation): boolean {
  return pullRequest.paths.some((path) => languageOf(path)?.sharedTypes);
}

/**
 * Describes the types that the pull request adds and that its base now declares too. CI may have run before the base
 * gained them, and git sees no conflict.
 */
export async function duplicateOnBase(observation: Observation): Promise<string | undefined> {
  const { mirror, base, seen } = observation;
  if (!base || seen.state !== "open" || !typeNamesCanClash(observation)) return undefined;
  const clashes = await clashesAt(mirror.git, base, await addedTypes(mirror.git, base, seen.head));
  return clashes.map(describeClash).join("\n") || undefined;
}

/**
 * Where type names can clash, as in Swift, pull requests merge one at a time, each checked against the newest base.
 * Returns null without merging if it would declare a type twice.
 */
export function mergeUnlessDuplicate<Result>(
  observation: Observation,
  merge: () => Promise<Result>,
): Promise<Result | null> {
  const { repository, mirror, seen } = observation;
  if (!typeNamesCanClash(observation)) return merge();
  return db().$transaction(async (tx) => {
    await lock(tx, `merge:${repository.id}`);
    await mirror.fetch();
    return (await duplicateOnBase({ ...observation, base: await mirror.tipOf(seen.baseBranch) })) ? null : merge();
  });
}
