import type { Campaign } from "@/lib/campaigns/campaign";
import type { SuspectedBug } from "@/lib/platform/database";
import { abridge, codeBlock, codeSpan, folded, paragraphs, section, splitFirstSentence } from "@/lib/platform/text";
import { describeEvidence, describeFunction } from "@/lib/verification/describe-evidence";
import type { Target, TargetFile } from "@/lib/verification/target";
import type { Evidence } from "@/lib/verification/verdict";

export const REVIEWER_CHOICES = `## Your four choices

- **Approve.** It merges by itself once CI is green.
- **Push changes.** The pull request is then yours: Coverloop will not push to it or close it.
- **Reassign** it to someone who knows this code better.
- **Close it with feedback.** Your comment is kept, and the file is left alone for a while.`;

const FLAKE_CHOICES = REVIEWER_CHOICES.replace(
  "the file is left alone for a while",
  "Coverloop proposes no more for this flake",
);
const APP_CHANGE_CHOICES = REVIEWER_CHOICES.replace("the file is left alone for a while", "the blocker stays");

function reviewerChoices({ changesApp }: Campaign, { flake }: Evidence): string {
  if (flake) return FLAKE_CHOICES;
  return changesApp ? APP_CHANGE_CHOICES : REVIEWER_CHOICES;
}

function draftChoices(parentNumber: number, requester?: string | null): string {
  return `## Your choices

@${requester} asked for these tests on #${parentNumber}. Coverloop keeps this draft green, and never merges it.

- **Merge it** into your branch.
- **Add the label to #${parentNumber} again** after more changes, and this draft is updated.
- **Push changes** or **close it**, as with any pull request of your own.`;
}

const MAX_BRIEF_LENGTH = 10_000;
const MAX_BUGS = 3;
const MAX_NAMES = 30;

type Bug = Pick<SuspectedBug, "summary" | "diff" | "failure" | "status">;

function describeBug({ summary, diff, failure }: Bug): string {
  return paragraphs(
    "**A suspected bug.** An agent thinks that the code is wrong here, and may be mistaken:",
    codeBlock(abridge(summary, 1500)),
    `This test of the right behaviour ${failure ? "fails" : "has not been run"}, and is not part of the pull request. Answer the report in Coverloop, under Blockers.`,
    codeBlock(abridge(diff, 2500), "diff"),
    "If it is a bug, a test in this pull request that runs the same code may expect the wrong behaviour.",
  );
}

function describeInstalment(file: TargetFile | undefined): string | undefined {
  if (!file?.instalment) return undefined;
  const { number, later } = file.instalment;
  const list = (names: string[]): string =>
    names.slice(0, MAX_NAMES).map(describeFunction).join(", ") +
    (names.length > MAX_NAMES ? ` and ${names.length - MAX_NAMES} more` : "");
  const next = later.length > 0 ? `Later pull requests will test ${list(later)}.` : "It is the last.";
  return `The file is large, so it is done in parts. Part ${number} tests ${list(file.functions ?? [])}. ${next}`;
}

function describeChoice(paths: string[], brief: string): string | false {
  const [reason, details] = splitFirstSentence(abridge(brief, MAX_BRIEF_LENGTH));
  return section(
    `Why ${paths.length === 1 ? "this file" : "these files"}`,
    `${paths.map(codeSpan).join(", ")}: ${reason}`,
    folded("More about the choice", details),
  );
}

export interface Description {
  campaign: Campaign;
  /** The repository's notice, such as that its agent is scripted. */
  notice: string | null;
  paths: string[];
  /** Why the files were chosen. */
  brief: string;
  evidence: Evidence;
  target?: Target;
  bugs?: Bug[];
  /** For a draft: the pull request on which it was asked for, and by whom. */
  parentNumber?: number | null;
  requester?: string | null;
}

export function pullRequestBody({
  campaign,
  notice,
  paths,
  brief,
  evidence,
  target,
  bugs = [],
  parentNumber,
  requester,
}: Description): string {
  return paragraphs(
    `> ${campaign.disclosure}${notice ? ` ${notice}` : ""}`,
    describeEvidence(evidence, {
      later: describeInstalment(target?.[0]),
      bugs: bugs
        .filter(({ status }) => status === "open")
        .slice(-MAX_BUGS)
        .map(describeBug),
      why: describeChoice(paths, brief),
    }),
    parentNumber ? draftChoices(parentNumber, requester) : reviewerChoices(campaign, evidence),
  );
}
