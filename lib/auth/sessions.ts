import { db } from "@/lib/platform/database";
import { randomToken, sha256 } from "@/lib/platform/secrets";
import { shareRead } from "@/lib/platform/share-reads";
import { DAY_MS, fromNow } from "@/lib/platform/time";

export const SESSION_MS = 30 * DAY_MS;

/** Returns the token for the browser's cookie; only its hash is stored. */
export async function startSession(subject: string): Promise<string> {
  const token = randomToken();
  await db().session.create({ data: { tokenHash: sha256(token), subject, expiresAt: fromNow(SESSION_MS) } });
  return token;
}

/** Who signed in, or null once the session has ended. Never cached, since any web process may end it. */
export async function subjectOfSession(token: string): Promise<string | null> {
  const where = { tokenHash: sha256(token), expiresAt: { gt: new Date() } };
  const session = await shareRead(`session ${where.tokenHash}`, () => db().session.findUnique({ where }));
  return session?.subject ?? null;
}

export async function endSession(token: string): Promise<void> {
  await db().session.deleteMany({ where: { tokenHash: sha256(token) } });
}
