import type { PullRequestFacts } from "@/lib/lifecycle/decisions/facts";
import { db } from "@/lib/platform/database";
import type { Period } from "../range";

export interface StoredDecision {
  id: number;
  /** Its pull request's. */
  number: number;
  action: string;
  facts: PullRequestFacts;
  /** When it was made, in milliseconds since 1970. */
  since: number;
}

/** People replay the same decisions under one setting after another, and a stored decision never changes. */
let last = new Map<number, StoredDecision>();

/**
 * The newest decisions about the pull requests that were open during the period, newest first. Callers share them, so
 * they must not change them.
 */
export async function loadDecisions(
  repositoryId: string,
  { from, until }: Period,
  limit: number,
): Promise<StoredDecision[]> {
  // Two lists in one value load many times quicker than a row for each decision.
  const [{ listed }] = await db().$queryRaw<[{ listed: string }]>`
    select json_build_array(array_agg(id), array_agg(since))::text as listed from (
      select decision.id, floor(date_part('epoch', "createdAt") * 1000)::bigint as since
      from "Decision" decision join "PullRequest" pull on pull.id = "pullRequestId"
      where "repositoryId" = ${repositoryId} and "openedAt" < ${until} and ("endedAt" is null or "endedAt" >= ${from})
      order by decision.id desc limit ${limit}
    ) decision`;
  const [ids, times]: (number[] | null)[] = JSON.parse(listed);
  if (!ids || !times) return [];
  // A database that was restored gives out its ids again, so the time is compared too.
  const known = last;
  const missing = ids.filter((id, index) => known.get(id)?.since !== times[index]);
  const read = new Map((missing.length > 0 ? await readDecisions(missing) : []).map((each) => [each.id, each]));
  const decisions = ids.map((id) => read.get(id) ?? known.get(id)).filter((each) => each !== undefined);
  if (read.size > 0) last = new Map(decisions.map((each) => [each.id, each]));
  return decisions;
}

async function readDecisions(ids: number[]): Promise<StoredDecision[]> {
  const [{ decisions }] = await db().$queryRaw<[{ decisions: string | null }]>`
    select json_agg(decision)::text as decisions from (
      select decision.id, number, decision.action, facts, floor(date_part('epoch', "createdAt") * 1000)::bigint as since
      from "Decision" decision join "PullRequest" pull on pull.id = "pullRequestId" where decision.id = any(${ids})
    ) decision`;
  return JSON.parse(decisions ?? "[]");
}
