"use client";

import { GitCompareArrows } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { useApi } from "@/components/api/hooks";
import type { Json } from "@/components/api/routes";
import { useRepository } from "@/components/shell/repository-context";
import type { Tone } from "@/components/ui/badge";
import { Badge } from "@/components/ui/badge";
import { ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { DisclosureRow } from "@/components/ui/disclosure-row";
import { formatCount, formatWholePercent, NO_VALUE, sentence, shareOf } from "@/components/ui/format";
import { Pager, usePaging } from "@/components/ui/pager";
import { Prose } from "@/components/ui/prose";
import { rangePhrase, useRange } from "@/components/ui/range";
import { Stat, Stats } from "@/components/ui/stat";
import { EmptyState, Loaded } from "@/components/ui/states";
import { RowTime } from "@/components/ui/time";
import type { OpinionOutcome, OpinionView } from "@/lib/insights/decisions/opinions";
import type { Settings } from "@/lib/settings/settings";

const OUTCOMES: Record<OpinionOutcome, { label: string; tone: Tone }> = {
  agreed: { label: "Agreed", tone: "success" },
  differed: { label: "Differed", tone: "accent" },
  overruled: { label: "Overruled", tone: "danger" },
  unsure: { label: "Unsure", tone: "neutral" },
  slow: { label: "Too slow", tone: "warning" },
  down: { label: "Down", tone: "warning" },
};

const MODES = {
  off: "It is not asked",
  shadow: "Asked, but never followed",
  active: "Followed, within the invariants",
};

export function Opinions({ mode }: Pick<Settings["classifier"], "mode">): ReactNode {
  const { api, href } = useRepository();
  const [range] = useRange();
  const paging = usePaging(25);
  const opinions = useApi(`${api}/decisions/opinions`, { ...range, ...paging.query }, { refresh: "slow" });
  return (
    <Loaded query={opinions}>
      {({ items, total, counts: { agreed = 0, differed = 0, overruled = 0 }, medianLatencyMs }) =>
        total + agreed === 0 ? (
          <EmptyState
            icon={GitCompareArrows}
            title={mode === "off" ? "The classifier is off" : `The classifier was not asked ${rangePhrase(range)}`}
            action={<ButtonLink href={`${href}/settings`}>Settings</ButtonLink>}
          >
            In shadow mode each decision about a pull request is also put to Jev, and you see here where it would
            differ.
          </EmptyState>
        ) : (
          <>
            <Stats>
              <Stat label="Mode" hint={MODES[mode]}>
                {sentence(mode)}
              </Stat>
              <Stat label="Agreed with the rules" hint={`${formatCount(agreed)} of ${formatCount(agreed + total)}`}>
                {formatWholePercent(shareOf(agreed, agreed + total))}
              </Stat>
              <Stat label="Differed" hint={`${formatCount(overruled)} more overruled`}>
                {formatCount(differed)}
              </Stat>
              <Stat label="Median latency">
                {medianLatencyMs === null ? NO_VALUE : `${formatCount(medianLatencyMs)} ms`}
              </Stat>
            </Stats>
            {total > 0 && (
              <Card title="Where it did not agree">
                <ol>
                  {items.map((opinion) => (
                    <OpinionRow key={opinion.id} {...opinion} />
                  ))}
                </ol>
                <Pager paging={paging} total={total} />
              </Card>
            )}
          </>
        )
      }
    </Loaded>
  );
}

function OpinionRow(opinion: Json<OpinionView>): ReactNode {
  const { pullRequest, ruleAction, ruleReason, choice, confidence, latencyMs, outcome, followed, problem, askedAt } =
    opinion;
  const { href } = useRepository();
  const summary = (
    <>
      <span className="w-12 text-muted tabular-nums">#{pullRequest.number}</span>
      <span className="min-w-0 flex-1">
        <span className="text-muted">Rules</span> {ruleAction}
        <span className="max-md:block md:ml-3">
          <span className="text-muted">Classifier</span> {choice ?? NO_VALUE}
        </span>
      </span>
      <Badge tone={OUTCOMES[outcome].tone}>{followed ? "Followed" : OUTCOMES[outcome].label}</Badge>
      <RowTime date={askedAt} />
    </>
  );
  return (
    <DisclosureRow summary={summary}>
      <Prose>{`The rules chose ${ruleAction}: ${ruleReason}`}</Prose>
      <Prose>
        {problem ??
          `The classifier chose ${choice}, ${formatWholePercent(confidence)} sure, in ${formatCount(latencyMs)} ms.`}
      </Prose>
      <Link href={`${href}/pulls/${pullRequest.number}`} className="link self-start text-xs">
        {pullRequest.title}
      </Link>
    </DisclosureRow>
  );
}
