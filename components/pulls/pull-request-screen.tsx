"use client";

import { ArrowRight, ExternalLink } from "lucide-react";
import { useParams, useRouter } from "next/navigation";
import { type ReactNode, useState } from "react";
import { AfterMergeCard } from "@/components/after-merge/after-merge-card";
import { useApi } from "@/components/api/hooks";
import type { Json } from "@/components/api/routes";
import { BugCard } from "@/components/blockers/suspected-bugs";
import { useRepository } from "@/components/shell/repository-context";
import { Button, buttonClass } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { Page } from "@/components/ui/page";
import { Prose } from "@/components/ui/prose";
import { useRowKeys, useShortcut } from "@/components/ui/shortcuts";
import { Loaded } from "@/components/ui/states";
import type { PullRequestDetail } from "@/lib/insights/pulls/pull-request";
import { describeRefactoring } from "@/lib/verification/describe-evidence";
import { Changes } from "./changes";
import { EvidenceCard } from "./evidence-card";
import { FlakeCard } from "./flake-card";
import { History } from "./history";
import { PinnedCard } from "./pinned-card";
import { CHOICES, type Choice, type PendingReview, ReviewDialog, useReviewKeys } from "./review-dialog";
import { Sources } from "./source-view";
import { SpotlightContext, useSpotlightOn } from "./spotlight";
import { StatusCard } from "./status-card";
import { DoubtsCard, UntestedCard } from "./untested-card";

const NEW_HEAD_WARNING = "This pull request has changed since you opened it. The page now shows the new head.";
const COLUMN = "flex min-w-0 flex-col gap-4";
const VARIANTS = {
  rejected: "danger",
  reassign: "secondary",
  "changes-requested": "secondary",
  approved: "primary",
} as const;

export function PullRequestScreen(): ReactNode {
  const { api, href } = useRepository();
  const { number } = useParams<{ number: string }>();
  const query = useApi(`${api}/pulls/${number}`);
  const parent = { label: "Pull requests", href: `${href}/pulls` };
  if (query.data) return <PullRequest key={number} pull={query.data} parent={parent} />;
  return (
    <Page title={`#${number}`} parent={parent} wide>
      <Loaded query={query}>{() => null}</Loaded>
    </Page>
  );
}

function PullRequest({
  pull,
  parent,
}: {
  pull: Json<PullRequestDetail>;
  parent: { label: string; href: string };
}): ReactNode {
  const reviews = useRepository().can("reviewer") && pull.state === "open";
  const [pendingReview, setPendingReview] = useState<PendingReview>();
  const [headRead, setHeadRead] = useState(pull.head);
  const moved = pull.state === "open" && headRead !== pull.head;
  const choose = (choice: Choice): void => setPendingReview({ choice, pull });
  const { evidence } = pull;
  const unexpected = pull.otherFiles.filter((file) => !evidence?.refactoring?.files.includes(file));
  const spotlight = useSpotlightOn(pull);
  useReviewKeys(choose, reviews);
  useRowKeys();
  return (
    <Page
      wide
      parent={parent}
      title={`#${pull.number} ${pull.title}`}
      actions={
        <>
          {pull.url && (
            <a href={pull.url} target="_blank" rel="noreferrer" className={buttonClass({ variant: "ghost" })}>
              GitHub <ExternalLink />
            </a>
          )}
          {pull.turn !== "mine" && <NextButton />}
          {reviews &&
            (Object.keys(VARIANTS) as Choice[]).map((choice) => (
              <Button
                key={choice}
                variant={VARIANTS[choice]}
                shortcut={CHOICES[choice].key}
                onClick={() => choose(choice)}
              >
                {CHOICES[choice].label}
              </Button>
            ))}
        </>
      }
    >
      {moved && <Callout tone="warning">{NEW_HEAD_WARNING}</Callout>}
      {pull.ownership === "theirs" && pull.state === "open" && (
        <Callout>A person has pushed to it, so Coverloop no longer changes or closes it.</Callout>
      )}
      {pull.isRefactoring && (
        <Callout tone="warning">
          <Prose>{`This changes the app itself, to let tests in. ${(evidence && describeRefactoring(evidence)) ?? ""}`}</Prose>
        </Callout>
      )}
      {unexpected.length > 0 && (
        <Callout tone="warning">It also changes what is not test code: {unexpected.join(", ")}</Callout>
      )}
      {evidence && pull.verifiedHead !== pull.head && (
        <Callout tone="warning">The evidence below is for an earlier head.</Callout>
      )}
      <SpotlightContext value={spotlight}>
        <div className="grid gap-5 xl:grid-cols-2 xl:grid-rows-[auto_1fr]">
          <div className={COLUMN}>
            {evidence && <PinnedCard evidence={evidence} />}
            {evidence && <UntestedCard evidence={evidence} />}
            {evidence && <DoubtsCard evidence={evidence} />}
            {pull.suspectedBugs.map((bug) => (
              <BugCard key={bug.id} {...bug} title="The agent suspects a bug" />
            ))}
            {evidence?.flake ? <FlakeCard evidence={evidence} flake={evidence.flake} /> : <EvidenceCard {...pull} />}
          </div>
          <div className={`${COLUMN} xl:row-span-2`}>
            <StatusCard {...pull} />
            {pull.afterMerge && <AfterMergeCard {...pull.afterMerge} baseBranch={pull.baseBranch} />}
            <Sources {...pull} />
          </div>
          <Changes {...pull} />
        </div>
      </SpotlightContext>
      <History {...pull} />
      {pendingReview && (
        <ReviewDialog
          {...pendingReview}
          warning={pendingReview.pull.head === headRead ? undefined : NEW_HEAD_WARNING}
          onClose={() => setPendingReview(undefined)}
          onDone={() => {
            setHeadRead(pendingReview.pull.head);
            setPendingReview(undefined);
          }}
        />
      )}
    </Page>
  );
}

/** Opens the next pull request that waits for this user. */
function NextButton(): ReactNode {
  const { api, href } = useRepository();
  const router = useRouter();
  const { number } = useParams<{ number: string }>();
  const first = useApi(`${api}/pulls`, { limit: 2 }).data?.items;
  const next = first?.find((pull) => pull.turn === "mine" && String(pull.number) !== number);
  const go = (): void => router.push(`${href}/pulls/${next?.number}`);
  useShortcut("n", "Next to review", go, next !== undefined);
  return (
    next && (
      <Button variant="ghost" shortcut="n" onClick={go}>
        <ArrowRight /> Next
      </Button>
    )
  );
}
