"use client";

import type { ReactNode } from "react";
import { useApi } from "@/components/api/hooks";
import { useRepository } from "@/components/shell/repository-context";
import { Callout } from "@/components/ui/callout";
import { Card } from "@/components/ui/card";
import { Code } from "@/components/ui/code";
import { CopyBlock } from "@/components/ui/copy-block";
import { plural } from "@/components/ui/format";
import { RelativeTime } from "@/components/ui/time";
import { coverageSource } from "@/lib/coverage/intake/source";
import type { Totals } from "./figures";

type Receipt = NonNullable<Totals["lastResults"]>;

/** Says what keeps test results from counting, and how to send them where none arrive. */
export function ResultsNotices({ regressions, lastResults, refusedResults }: Totals): ReactNode {
  const ambiguous = lastResults?.ambiguous ?? 0;
  return (
    <>
      {refusedResults && (
        <Callout tone="warning">
          Test results{refusedResults.commit && ` for ${refusedResults.commit.slice(0, 7)}`} were refused{" "}
          <RelativeTime date={refusedResults.receivedAt} />. {refusedResults.reason}
        </Callout>
      )}
      {ambiguous > 0 && (
        <Callout>
          The last results say nothing of {plural(ambiguous, "merged case")}, because another test has the same name.
        </Callout>
      )}
      {regressions === null && (
        <Card title="No test results are on record for this range" padded>
          <div className="flex flex-col gap-3">
            <p>
              Without them, Coverloop cannot tell whether the merged tests catch regressions, or whether they flake.{" "}
              {lastResults && lastResults.state !== "refused" && <LastResults {...lastResults} />}
            </p>
            <HowToSend />
          </div>
        </Card>
      )}
    </>
  );
}

function LastResults({ state, reason, cases, receivedAt }: Receipt): ReactNode {
  return (
    <>
      The last ones came <RelativeTime date={receivedAt} />
      {state === "waiting" && ", and wait for a worker"}
      {state === "ignored" && ", and were ignored"}
      {state === "recorded" && cases === 0 && ", and named none of the merged tests"}. {reason}
    </>
  );
}

function HowToSend(): ReactNode {
  const repository = useRepository();
  const { api, id, hasCi } = repository;
  const settings = useApi(`${api}/settings`, {}, { refresh: "slow" }).data?.settings;
  if (!settings) return null;
  const hasNoCi = !hasCi || coverageSource(repository, settings) === "command";
  if (hasNoCi && settings.verification.level !== "ci-only")
    return <p>A worker runs the merged tests on each new commit that a sweep finds, so there is nothing to set up.</p>;
  const command = `coverloop upload --url ${location.origin} --repository ${id} --wait RESULTS`;
  return (
    <>
      <p>Have CI send them after every run of the tests, on every branch, and above all when the tests fail:</p>
      <CopyBlock label="the command">{`COVERLOOP_TOKEN=YOUR_TOKEN \\\n${command}`}</CopyBlock>
      <p className="text-muted text-xs">
        <Code>RESULTS</Code> is a JUnit XML file or an .xcresult bundle. The token is the one that sends your coverage.
      </p>
    </>
  );
}
