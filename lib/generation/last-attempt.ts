import { db, type Run } from "@/lib/platform/database";
import { abridge, codeBlock, paragraphs } from "@/lib/platform/text";
import { bugsAround } from "@/lib/records/blockers/suspected-bugs";

const MAX_ANSWERS = 10;

const quote = (text: string | null | undefined): string | false => !!text?.trim() && codeBlock(abridge(text, 6000));

/** Says why the last attempt at one of these files failed, if it did. */
export async function describeLastAttempt(run: Run): Promise<string | false> {
  const { repositoryId, campaign, paths, createdAt } = run;
  const last = await db().run.findFirst({
    where: {
      ...{ repositoryId, campaign, task: "write", paths: { hasSome: paths }, createdAt: { lt: createdAt } },
      status: { in: ["succeeded", "rejected", "blocked"] },
    },
    orderBy: { createdAt: "desc" },
    include: {
      pullRequest: {
        select: {
          state: true,
          closedBy: true,
          closeComment: true,
          reviews: true,
          ciFailures: { orderBy: { id: "asc" } },
        },
      },
      blockedFiles: { include: { blocker: true } },
      suspectedBugs: { where: { status: "fixed" } },
    },
  });
  if (last?.pullRequestId && last.pullRequest?.state === "merged") return describeRemoval(last.pullRequestId);
  if (!last || (last.status === "succeeded" && last.pullRequest?.state !== "closed")) return false;
  const { reason, pullRequest, suspectedBugs, blockedFiles } = last;
  const blocker = blockedFiles[0]?.blocker;
  const requests = pullRequest?.reviews.filter(({ verdict }) => verdict === "changes-requested") ?? [];
  return paragraphs(
    "## The last attempt at this file",
    pullRequest
      ? `Its pull request was closed${pullRequest.closedBy ? " by a reviewer" : ""}. Do better.`
      : "It opened no pull request.",
    quote(pullRequest?.closeComment ?? reason),
    ...requests.map(({ body }) => paragraphs("A reviewer had asked for this:", quote(body))),
    pullRequest?.ciFailures.length
      ? paragraphs("CI had failed:", quote(pullRequest.ciFailures.at(-1)?.excerpt))
      : false,
    blocker?.clearedAt && paragraphs("Someone has since cleared that blocker.", quote(blocker.note)),
    ...suspectedBugs.map(({ note }) => paragraphs("A person has since fixed that bug.", quote(note))),
  );
}

/** Without this, the agent would write the very tests again that a person has taken out. */
async function describeRemoval(pullRequestId: string): Promise<string | false> {
  const removal = await db().caseChange.findFirst({
    where: {
      case: { pullRequestId, state: "removed" },
      kind: { in: ["removed", "skipped", "reverted"] },
      author: { not: null },
      byCoverloop: false,
    },
    orderBy: { id: "desc" },
  });
  return (
    removal !== null &&
    paragraphs(
      "## The last attempt at this file",
      "Its pull request was merged, and a person later took out some or all of its tests. Their commit said:",
      quote(removal.message),
      "This is one of those tests:",
      quote(removal.diff),
    )
  );
}

/**
 * Lists the suspected bugs that a person marked as intended. Every later attempt is told, or its agent would report
 * them again.
 */
export async function describeIntended({ repositoryId, paths }: Run): Promise<string | false> {
  const answered = await db().suspectedBug.findMany({
    where: { repositoryId, status: "intended", run: { paths: { hasSome: paths } } },
    orderBy: { id: "desc" },
    take: MAX_ANSWERS,
  });
  return (
    answered.length > 0 &&
    paragraphs(
      "## Suspected bugs that are none",
      ...answered.flatMap(({ summary, note }) => [
        quote(summary),
        "A person has answered that this behaviour is intended, so test it as it is.",
        quote(note),
      ]),
    )
  );
}

/** Lists the suspected bugs that wait for a person, so that no later round pins their behaviour or reports it again. */
export async function describeReported(run: Run): Promise<string | false> {
  const open = (await bugsAround(run)).filter(({ status }) => status === "open").slice(-MAX_ANSWERS);
  return (
    open.length > 0 &&
    paragraphs(
      "## Suspected bugs that are reported already",
      "A person will look at these. Write no test of this behaviour, and do not report it again.",
      ...open.map(({ summary }) => quote(summary)),
    )
  );
}
