import { z } from "zod";
import type { PullRequestFacts } from "@/lib/lifecycle/decisions/facts";
import { db, type Prisma } from "@/lib/platform/database";
import { LIVE } from "@/lib/records/runs/runs";
import { FLAKE_CAMPAIGNS, UNBLOCK_CAMPAIGN } from "@/lib/settings/campaign-names";
import { AfterMergeSummary } from "../after-merge/pull-request";
import { type Page, type Paging, paginate } from "../page";
import { containing } from "../search";
import { TURNS, turnOf } from "./turn";

const State = z.enum(["open", "merged", "closed"]);

export const PullRequestSummary = z.object({
  number: z.int(),
  url: z.string().nullable(),
  title: z.string(),
  isRefactoring: z.boolean().describe("Whether it changes the app to clear a blocker."),
  isForFlake: z.boolean().describe("Whether it fixes or removes a flaky test."),
  paths: z.array(z.string()),
  layer: z.string().nullable().describe("Of its first file."),
  state: State,
  ownership: z.enum(["ours", "theirs", "draft"]),
  head: z.string(),
  turn: z.enum(TURNS).nullable().describe("Whose turn it is, for the caller. Null once it has ended."),
  reason: z.string().nullable().describe("The lifecycle's last word on it."),
  reviewers: z.array(z.string()),
  ci: z.enum(["not-started", "running", "needs-approval", "red", "green"]),
  blockingComments: z.int(),
  size: z.object({ additions: z.int(), deletions: z.int() }).nullable(),
  coverage: z.object({ executableLines: z.int(), coveredBefore: z.int(), coveredAfter: z.int() }).nullable(),
  closeReason: z.string().nullable(),
  afterMerge: AfterMergeSummary.nullable().describe("What has become of its tests. Null unless it was merged."),
  openedAt: z.date(),
  endedAt: z.date().nullable(),
});
export type PullRequestSummary = z.infer<typeof PullRequestSummary>;

export const PullRequestFilter = z.object({
  state: State.default("open"),
  search: z.string().trim().max(1000).default("").describe("Part of the title, a whole path, or the number."),
});

export const PullRequestCounts = z.record(State, z.int());
export type PullRequestList = Page<PullRequestSummary> & { counts: z.infer<typeof PullRequestCounts> };

export const IN_ORDER_GIVEN: Prisma.SeenReviewOrderByWithRelationInput[] = [{ givenAt: "asc" }, { id: "asc" }];

export const SUMMARY_QUERY = {
  omit: { diff: true, body: true },
  include: {
    digest: { omit: { sources: true, measuredFiles: true } },
    afterMerge: { select: { state: true } },
    reviews: { omit: { changesSince: true }, orderBy: IN_ORDER_GIVEN },
    runs: { where: { status: { in: LIVE } }, select: { id: true } },
  },
} as const satisfies Prisma.PullRequestDefaultArgs;

type Row = Prisma.PullRequestGetPayload<typeof SUMMARY_QUERY>;

/**
 * Open pull requests are sorted by whose turn it is, the caller's first, and then oldest first. Ended ones are sorted
 * newest first.
 */
export async function listPullRequests(
  repositoryId: string,
  me: string,
  { state, search, offset, limit }: z.infer<typeof PullRequestFilter> & Paging,
): Promise<PullRequestList> {
  const number = Number(search.match(/^#?(\d{1,9})$/)?.[1] ?? -1);
  const matches = search ? { OR: [{ title: containing(search) }, { paths: { has: search } }, { number }] } : {};
  // The limit on open pull requests keeps them few enough to sort here.
  const window: { skip?: number; take?: number } = state === "open" ? {} : { skip: offset, take: limit };
  const [groups, rows] = await Promise.all([
    db().pullRequest.groupBy({ by: "state", where: { repositoryId, ...matches }, _count: true }),
    db().pullRequest.findMany({
      ...SUMMARY_QUERY,
      ...window,
      where: { repositoryId, state, ...matches },
      orderBy: state === "open" ? { number: "asc" } : [{ endedAt: "desc" }, { number: "desc" }],
    }),
  ]);
  const counts = {
    open: 0,
    merged: 0,
    closed: 0,
    ...Object.fromEntries(groups.map((group) => [group.state, group._count])),
  };
  const items = await summarise(repositoryId, rows, me);
  if (state !== "open") return { items, total: counts[state], counts };
  const rank = ({ turn }: PullRequestSummary): number => (turn ? TURNS.indexOf(turn) : 0);
  return {
    ...paginate(
      items.sort((a, b) => rank(a) - rank(b)),
      { offset, limit },
    ),
    counts,
  };
}

/** The open pull requests whose turn is this person's, oldest first. */
export async function listMyReviews(repositoryId: string, me: string): Promise<PullRequestSummary[]> {
  const asked = await db().$queryRaw<{ id: string }[]>`
    select id from "PullRequest" where "repositoryId" = ${repositoryId} and state = 'open'
      and lower(${me}) in (select lower(person) from unnest(reviewers || requester) person)`;
  if (asked.length === 0) return [];
  const where = { id: { in: asked.map(({ id }) => id) }, state: "open" } as const;
  const rows = await db().pullRequest.findMany({ ...SUMMARY_QUERY, where, orderBy: { number: "asc" } });
  return (await summarise(repositoryId, rows, me)).filter(({ turn }) => turn === "mine");
}

/** Null until the lifecycle has looked at the present head. */
export function factsOf({ digest, head }: Row): PullRequestFacts | null {
  const facts = digest?.facts as PullRequestFacts | undefined;
  return facts?.head === head ? facts : null;
}

export function isSamePerson(a: string, b: string): boolean {
  return a.toLowerCase() === b.toLowerCase();
}

export async function summarise(repositoryId: string, rows: Row[], me: string): Promise<PullRequestSummary[]> {
  const files = await db().sourceFile.findMany({
    where: { repositoryId, path: { in: rows.flatMap(({ paths }) => paths.slice(0, 1)) } },
    select: { path: true, layer: true },
  });
  const layers = new Map(files.map(({ path, layer }) => [path, layer]));
  return rows.map((row) => {
    const { digest, reviews, head, requester } = row;
    const facts = factsOf(row);
    const reviewers = row.ownership === "draft" && requester ? [requester] : row.reviewers;
    const standing = {
      facts,
      action: row.action,
      running: row.runs.length > 0,
      freshVerdict: reviews.findLast((review) => review.head === head && (!digest || review.seenAt > digest.seenAt))
        ?.verdict,
      asksMe: reviewers.some((reviewer) => isSamePerson(reviewer, me)),
      myVerdict: reviews.findLast((review) => review.head === head && isSamePerson(review.author, me))?.verdict,
    };
    return {
      ...row,
      reviewers,
      isRefactoring: row.campaign === UNBLOCK_CAMPAIGN,
      isForFlake: FLAKE_CAMPAIGNS.includes(row.campaign),
      layer: layers.get(row.paths[0] ?? "") ?? null,
      turn: row.state === "open" ? turnOf(standing) : null,
      ci: facts?.ci ?? "not-started",
      blockingComments: facts?.blockingComments ?? 0,
      size: digest,
      coverage: digest?.executableLines ? digest : null,
    };
  });
}
