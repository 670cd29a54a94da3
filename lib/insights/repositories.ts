import { z } from "zod";
import { type Actor, allows } from "@/lib/auth/actor";
import { FORGE_KINDS, forgeOf } from "@/lib/forge";
import { db, type Repository } from "@/lib/platform/database";
import { CoverloopError } from "@/lib/platform/errors";
import { haltOf } from "@/lib/records/operations/halts";
import { LIVE } from "@/lib/records/runs/runs";

export const RoleName = z.enum(["uploader", "viewer", "reviewer", "admin"]);

export const RepositoryView = z.object({
  id: z.string(),
  name: z.string(),
  forge: z.enum(FORGE_KINDS),
  location: z.string(),
  commitUrl: z.string().nullable().describe("A commit's page is at this address, followed by its id."),
  hasCi: z.boolean().describe("Whether its forge has CI. If not, a worker runs the checks."),
  defaultBranch: z.string(),
  notice: z.string().nullable(),
  isSample: z.boolean().describe("It is the demo's sample app."),
  problem: z.string().nullable().describe("Why a job cannot do its work."),
  runsNeedingPerson: z.int(),
  pausedAt: z.date().nullable(),
  pauseReason: z.string().nullable(),
  halt: z.string().nullable().describe("Why no agent starts: an outage, a spent budget or a run of failures."),
  haltCause: z.enum(["outage", "budget", "failures"]).nullable(),
  lastBackfillAt: z.date().nullable(),
  lastSweepAt: z.date().nullable(),
  role: RoleName.describe("The caller's role in it."),
});
export type RepositoryView = z.infer<typeof RepositoryView>;

async function viewOf(repository: Repository, role: RepositoryView["role"]): Promise<RepositoryView> {
  const where = { repositoryId: repository.id, status: { in: LIVE }, needsPerson: true };
  const halt = haltOf(repository);
  const haltCause = halt ? repository.haltCause : null;
  const { commitUrl = null, runChecks } = forgeOf(repository);
  const runsNeedingPerson = await db().run.count({ where });
  return { ...repository, commitUrl, hasCi: !runChecks, halt, haltCause, runsNeedingPerson, role };
}

/** Lists the repositories that the actor may read, oldest first. */
export async function listRepositories(actor: Actor): Promise<RepositoryView[]> {
  const repositories = await db().repository.findMany({ orderBy: [{ createdAt: "asc" }, { id: "asc" }] });
  const roles = await Promise.all(repositories.map(({ id }) => actor.roleIn(id)));
  const views = repositories.flatMap((repository, index) => {
    const role = roles[index];
    return role && allows(role, "viewer") ? [viewOf(repository, role)] : [];
  });
  return Promise.all(views);
}

export async function readRepository(id: string, actor: Actor): Promise<RepositoryView> {
  const [repository, role] = await Promise.all([db().repository.findUnique({ where: { id } }), actor.roleIn(id)]);
  if (!repository || !role) throw new CoverloopError("not-found", "There is no such repository.");
  return viewOf(repository, role);
}
