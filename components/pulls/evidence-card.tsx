import type { ReactNode } from "react";
import type { Json } from "@/components/api/routes";
import { Badge } from "@/components/ui/badge";
import { Card } from "@/components/ui/card";
import { Code } from "@/components/ui/code";
import { formatCount, NO_VALUE, plural } from "@/components/ui/format";
import { Prose } from "@/components/ui/prose";
import { Stat, Stats } from "@/components/ui/stat";
import type { PullRequestDetail } from "@/lib/insights/pulls/pull-request";
import { splitFirstSentence } from "@/lib/platform/text";
import { describeTarget, percentOf } from "@/lib/verification/describe-evidence";
import { type Evidence, faultScore } from "@/lib/verification/verdict";

export const LEVELS: Record<Evidence["level"], string> = {
  full: "Full proof",
  tests: "Tests only",
  "ci-only": "CI only",
};
const SUMMARY = "text-muted hover:text-ink";

/** The classes of a `dl` of labelled facts. */
export const FACT_LIST =
  "grid gap-x-4 md:grid-cols-[6rem_minmax(0,1fr)] md:gap-y-2 [&>dt]:text-muted max-md:[&>dt:not(:first-child)]:mt-3";

export function EvidenceCard({ evidence, brief, paths }: Json<PullRequestDetail>): ReactNode {
  const [reason, details] = splitFirstSentence(brief ?? NO_VALUE);
  const target = describeTarget(evidence?.target);
  const part = evidence?.target?.[0]?.instalment?.number;
  return (
    <Card
      title="Evidence"
      description="An AI wrote this change"
      actions={
        evidence && <Badge tone={evidence.level === "full" ? "success" : "warning"}>{LEVELS[evidence.level]}</Badge>
      }
    >
      {evidence ? (
        <Figures {...evidence} />
      ) : (
        <p className="border-b p-4 text-muted">It has not passed verification yet.</p>
      )}
      <dl className={`${FACT_LIST} p-4`}>
        {target && (
          <>
            <dt>Target</dt>
            <dd>
              <Prose>{part ? `Part ${part}: ${target}` : target}</Prose>
            </dd>
          </>
        )}
        <dt>{paths.length === 1 ? "Why this file" : "Why these files"}</dt>
        <dd>
          <Prose>{reason}</Prose>
          {details && (
            <details>
              <summary className={SUMMARY}>More about the choice</summary>
              <Prose>{details}</Prose>
            </details>
          )}
        </dd>
        {evidence?.judgeReason && (
          <>
            <dt>The judge</dt>
            <dd>
              <Prose>{evidence.judgeReason}</Prose>
            </dd>
          </>
        )}
        {evidence && evidence.commands.length > 0 && (
          <>
            <dt>Commands</dt>
            <dd>
              <details>
                <summary className={SUMMARY}>{evidence.commands.length} passed</summary>
                {evidence.commands.map(({ name, command }) => (
                  <p key={name + command} className="mt-1">
                    <Code>{command}</Code>
                  </p>
                ))}
              </details>
            </dd>
          </>
        )}
      </dl>
    </Card>
  );
}

function Figures(evidence: Evidence): ReactNode {
  const { coverage, runs, variations = [], testsAdded, assertionsAdded } = evidence;
  const sum = (count: "executableLines" | "coveredBefore" | "coveredAfter"): number =>
    coverage.reduce((total, file) => total + file[count], 0);
  const [lines, before, after] = [sum("executableLines"), sum("coveredBefore"), sum("coveredAfter")];
  const repeatsHint = variations.length > 0 ? `Varying ${variations.join(", ")}` : "To catch flaky tests";
  return (
    <Stats className="rounded-none border-x-0 border-t-0 md:max-xl:grid-cols-4">
      <FaultFigure {...evidence} />
      <Stat
        label="Coverage"
        hint={lines > 0 ? `From ${percentOf(before, lines)}%, +${plural(after - before, "line")}` : "Not measured"}
      >
        {lines > 0 ? `${percentOf(after, lines)}%` : NO_VALUE}
      </Stat>
      <Stat label="Tests added" hint={plural(assertionsAdded, "assertion")}>
        {formatCount(testsAdded)}
      </Stat>
      <Stat label="Repeat runs passed" hint={runs.total > 0 ? repeatsHint : "Left to CI"}>
        {runs.total > 0 ? `${runs.passed} of ${runs.total}` : NO_VALUE}
      </Stat>
    </Stats>
  );
}

function FaultFigure(evidence: Evidence): ReactNode {
  const { coverage, strength, forgivesSurvivor, mutants: faults, mutantsPlanned: faultsPossible } = evidence;
  if (strength) {
    const { caught, possible, caughtBefore, sample } = strength;
    const now = `${percentOf(caught, possible)}%${sample ? ` ± ${sample.marginPercent}, a sample of ${sample.of}` : ""}`;
    const rise = caughtBefore === null ? now : `From ${percentOf(caughtBefore, possible)}% to ${now}`;
    const hint = forgivesSurvivor ? `${rise}. So small a target is forgiven one survivor.` : rise;
    return <Stat label="Strength: faults caught" hint={hint}>{`${caught} of ${possible}`}</Stat>;
  }
  // Evidence of version 0.1 has a few faults on covered lines, which says less than strength does.
  const { caught, built } = faultScore(faults);
  const notPlanted = coverage.length > 0 ? "Not measured, so the tests may be weak" : "None planted at this level";
  const noScore =
    faultsPossible === null ? notPlanted : faultsPossible === 0 ? "No fault is possible" : "None of them built";
  return (
    <Stat label="Planted faults caught" hint={built > 0 ? "On covered lines only, so not strength" : noScore}>
      {built > 0 ? `${caught} of ${built}` : NO_VALUE}
    </Stat>
  );
}
