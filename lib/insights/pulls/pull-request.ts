import { z } from "zod";
import { db } from "@/lib/platform/database";
import { CoverloopError } from "@/lib/platform/errors";
import { lastPass } from "@/lib/records/runs/verifications";
import { AfterMergeDetail, readAfterMerge } from "../after-merge/pull-request";
import { SuspectedBugView } from "../blockers/blockers";
import { RUN_SUMMARY, RunSummary } from "../runs/runs";
import { Condition, conditionsOf } from "./conditions";
import { EvidenceView } from "./evidence";
import { factsOf, IN_ORDER_GIVEN, isSamePerson, PullRequestSummary, SUMMARY_QUERY, summarise } from "./pull-requests";

const MAX_DECISIONS = 200;

const Checks = z.array(z.object({ name: z.string(), state: z.string() }));
const Sources = z.array(
  z.object({ path: z.string(), text: z.string().nullable().describe("Null if too long, or gone.") }),
);

const ReviewView = z.object({
  id: z.int(),
  author: z.string(),
  verdict: z.string(),
  head: z.string().describe("Empty if it is not known which head the person saw."),
  body: z.string(),
  givenAt: z.date(),
  seenAt: z.date().describe("When Coverloop learnt of it."),
});

export const PullRequestDetail = PullRequestSummary.extend({
  branch: z.string(),
  baseBranch: z.string(),
  brief: z.string().nullable().describe("Why its files were chosen."),
  closedBy: z.string().nullable(),
  closeComment: z.string().nullable(),
  afterMerge: AfterMergeDetail.nullable().describe("What has become of its tests. Null unless it was merged."),
  evidence: EvidenceView.nullable().describe("From the newest verification that it passed."),
  suspectedBugs: z.array(SuspectedBugView).describe("Reported beside it. Their failing tests are not part of it."),
  verifiedHead: z.string().nullable(),
  diff: z.string(),
  changesSinceMyReview: z.string().nullable().describe("A diff from the head that the caller last reviewed."),
  otherFiles: z.array(z.string()).describe("Changed files that are not test code."),
  sources: Sources,
  sourcesMatchEvidence: z.boolean().describe("Whether the evidence's line numbers are those of these sources."),
  conditions: z.array(Condition),
  checks: Checks,
  decisions: z.array(z.object({ id: z.int(), action: z.string(), reason: z.string(), createdAt: z.date() })),
  reviews: z.array(ReviewView).describe("Every verdict, in the order in which they were given."),
  runs: z.array(RunSummary),
});
export type PullRequestDetail = z.infer<typeof PullRequestDetail>;

export async function readPullRequest(repositoryId: string, number: number, me: string): Promise<PullRequestDetail> {
  const row = await db().pullRequest.findUnique({
    where: { repositoryId_number: { repositoryId, number } },
    omit: { body: true },
    include: {
      ...SUMMARY_QUERY.include,
      digest: true,
      reviews: { orderBy: IN_ORDER_GIVEN },
      decisions: { omit: { facts: true }, orderBy: { id: "desc" }, take: MAX_DECISIONS },
    },
  });
  if (!row) throw new CoverloopError("not-found", `There is no pull request #${number}.`);
  const [[summary], verdict, runs, bugs, afterMerge] = await Promise.all([
    summarise(repositoryId, [row], me),
    lastPass(row),
    db().run.findMany({
      where: { pullRequestId: row.id },
      select: { ...RUN_SUMMARY, brief: true },
      orderBy: { createdAt: "asc" },
    }),
    db().suspectedBug.findMany({ where: { run: { pullRequestId: row.id } }, orderBy: { id: "asc" } }),
    row.afterMerge && readAfterMerge(row.id),
  ]);
  const { digest } = row;
  const facts = factsOf(row);
  const myHead = row.reviews.findLast(({ author, head }) => head && isSamePerson(author, me))?.head;
  const sinceMyHead = row.reviews.find(({ head, changesSince }) => head === myHead && changesSince !== null);
  return {
    ...row,
    ...(summary as PullRequestSummary),
    afterMerge,
    brief: runs.find(({ task }) => task === "write")?.brief ?? null,
    evidence: verdict?.evidence ?? null,
    suspectedBugs: bugs.map((bug) => ({ ...bug, paths: row.paths })),
    verifiedHead: verdict?.head ?? null,
    changesSinceMyReview: sinceMyHead && myHead !== row.head ? sinceMyHead.changesSince : null,
    otherFiles: digest?.otherFiles ?? [],
    sources: Sources.parse(digest?.sources ?? []),
    sourcesMatchEvidence: verdict !== null && verdict.sourceId === digest?.sourceId,
    conditions: facts && row.state === "open" ? conditionsOf(facts) : [],
    checks: Checks.parse(facts ? digest?.checks : []),
    decisions: row.decisions.toReversed(),
    runs,
  };
}
