import { type ApiToken, db, type Transaction } from "@/lib/platform/database";
import { randomToken, sha256 } from "@/lib/platform/secrets";
import { shareRead } from "@/lib/platform/share-reads";
import { fromNow, MINUTE_MS } from "@/lib/platform/time";
import type { Actor } from "./actor";

/** The secret is returned this once; only its hash is stored. */
export async function createApiToken(
  tx: Transaction,
  token: Pick<ApiToken, "name" | "role" | "repositoryId" | "createdBy">,
): Promise<{ id: string; secret: string }> {
  const secret = `coverloop_${randomToken()}`;
  const { id } = await tx.apiToken.create({ data: { ...token, tokenHash: sha256(secret) } });
  return { id, secret };
}

export async function actorOfToken(secret: string): Promise<Actor | null> {
  const tokenHash = sha256(secret);
  const token = await shareRead(`token ${tokenHash}`, () =>
    db().apiToken.findFirst({ where: { tokenHash, revokedAt: null } }),
  );
  if (!token) return null;
  // A write for each request would make a client's requests wait for each other.
  if (!token.lastUsedAt || token.lastUsedAt < fromNow(-MINUTE_MS))
    await db().apiToken.updateMany({ where: { id: token.id }, data: { lastUsedAt: new Date() } });
  return {
    name: `token ${token.name}`,
    kind: "token",
    roleIn: async (repositoryId) =>
      token.repositoryId === null || token.repositoryId === repositoryId ? token.role : null,
  };
}
