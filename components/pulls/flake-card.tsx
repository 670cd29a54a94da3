import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { Card } from "@/components/ui/card";
import { fileName } from "@/components/ui/code";
import { Prose } from "@/components/ui/prose";
import { describeRuns } from "@/lib/verification/describe-evidence";
import { describeCase, describeEffect, headingOf } from "@/lib/verification/flakes/describe-flake";
import type { Evidence, FlakeEvidence } from "@/lib/verification/verdict";
import { FACT_LIST, LEVELS } from "./evidence-card";
import { FaultEdit } from "./fault-row";

/** The evidence of a pull request that fixes or removes a flaky test. */
export function FlakeCard({ evidence, flake }: { evidence: Evidence; flake: FlakeEvidence }): ReactNode {
  const { level, judgeReason } = evidence;
  const runs = describeRuns(evidence);
  return (
    <Card
      title={flake.remedy === "fix" ? "Fixes a flaky test" : "Removes a flaky test"}
      description={judgeReason === null ? "Made without an agent" : "An AI wrote this change"}
      actions={<Badge tone={level === "full" ? "success" : "warning"}>{LEVELS[level]}</Badge>}
    >
      <dl className={`${FACT_LIST} p-4`}>
        <Fact label="The case">{describeCase(flake)}</Fact>
        <Fact label="Why">{flake.history}</Fact>
        {runs && <Fact label="Runs passed">{runs}</Fact>}
        <dt>{headingOf(flake)}</dt>
        <dd>
          <Prose>{describeEffect(flake, level)}</Prose>
          <ul>
            {flake.faults?.lost.map((fault, index) => (
              <li key={index} className="wrap-anywhere mt-1">
                <span className="text-muted">{`${fileName(fault.path)}:${fault.line}`}</span> <FaultEdit {...fault} />
              </li>
            ))}
          </ul>
        </dd>
        {judgeReason && <Fact label="The judge">{judgeReason}</Fact>}
      </dl>
    </Card>
  );
}

function Fact({ label, children }: { label: string; children: string }): ReactNode {
  return (
    <>
      <dt>{label}</dt>
      <dd>
        <Prose>{children}</Prose>
      </dd>
    </>
  );
}
