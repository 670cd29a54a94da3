import { forgeOf } from "@/lib/forge";
import { db, type Repository } from "@/lib/platform/database";
import { reconcile } from "./reconcile";

/**
 * Records the pull requests that were merged or closed while no worker ran, which frees their files. It needs no worker,
 * and an ending is recorded once even if one is running.
 */
export async function recordEndings(repository: Repository): Promise<void> {
  const forge = forgeOf(repository);
  const open = await db().pullRequest.findMany({
    where: { repositoryId: repository.id, state: "open" },
    select: { id: true, number: true },
  });
  for (const { id, number } of open) {
    // The sweep will meet the same error and report it.
    const seen = await forge.read(number).catch(() => null);
    if (seen && seen.state !== "open") await reconcile(id);
  }
}
