import { z } from "zod";
import { db } from "@/lib/platform/database";
import type { Page, Paging } from "../page";
import { containing, wordsOf } from "../search";

export const AuditEntryView = z.object({
  id: z.int(),
  actor: z.string(),
  action: z.string(),
  phrase: z.string().describe("The action as it reads between the actor and the subject."),
  subject: z.string(),
  detail: z.string(),
  createdAt: z.date(),
});
export type AuditEntryView = z.infer<typeof AuditEntryView>;

/** These replace the names of actions that do not read well in front of their subject. */
const PHRASES: Record<string, string> = {
  "changed-settings": "saved the settings as",
  "lifted-cooldown": "lifted the cooldown of",
  "created-token": "created the token",
  "revoked-token": "revoked the token",
  "cancelled-run": "cancelled the run on",
  "retried-run": "retried the run on",
  "cleared-blocker": "cleared the blocker",
  "asked-to-fix": "asked for a fix of the flaky test",
  "asked-for-refactoring": "asked for a refactoring to clear",
  "marked-fixed": "marked as fixed the suspected bug in",
  "marked-intended": "marked as intended the suspected bug in",
  "marked-away": "marked as away",
  "marked-back": "marked as back",
  "accepted-lesson": "accepted the lesson on",
  "dismissed-lesson": "dismissed the lesson on",
  "edited-lesson": "edited the lesson on",
};

function phraseOf(action: string): string {
  return PHRASES[action] ?? action.replaceAll("-", " ");
}

/** Lists entries, newest first. A null `repositoryId` lists the changes that belong to no repository. */
export async function listAuditEntries(
  repositoryId: string | null,
  { search = "", offset, limit }: Paging & { search?: string },
): Promise<Page<AuditEntryView>> {
  const AND = wordsOf(search).map((word) => ({
    OR: [
      ...["actor", "action", "subject", "detail"].map((column) => ({ [column]: containing(word) })),
      { action: { in: Object.keys(PHRASES).filter((action) => phraseOf(action).includes(word)) } },
    ],
  }));
  const where = { repositoryId, AND };
  const [items, total] = await Promise.all([
    db().auditEntry.findMany({ where, orderBy: { id: "desc" }, skip: offset, take: limit }),
    db().auditEntry.count({ where }),
  ]);
  return { items: items.map((entry) => ({ ...entry, phrase: phraseOf(entry.action) })), total };
}
