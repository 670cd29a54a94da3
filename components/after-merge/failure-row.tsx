import type { ReactNode } from "react";
import type { Json } from "@/components/api/routes";
import { CodeBlock } from "@/components/ui/code";
import { DisclosureRow } from "@/components/ui/disclosure-row";
import { plural } from "@/components/ui/format";
import { RelativeTime } from "@/components/ui/time";
import type { FailureOutcome, FailureView } from "@/lib/insights/after-merge/failures";
import { CaseTitle, CommitLink } from "./links";

type Props = Json<FailureView> & { outcome: FailureOutcome };

export function FailureRow(failure: Props): ReactNode {
  const { outcome, failedOn, failedAt, failedBy, failedSubject, branch, passedOn, passedAt, cases, caseCount } =
    failure;
  const others = caseCount > 1 ? ` and ${plural(caseCount - 1, "more case")}` : "";
  const summary = (
    <>
      <span className="min-w-0 flex-1">
        <span className="wrap-anywhere block font-medium">{failedSubject}</span>
        <span className="wrap-anywhere block text-muted text-xs">
          {outcome === "regression" ? "Caught by" : "Broke"} “{cases[0]?.name}” of #{cases[0]?.pullRequest}
          {others}
        </span>
      </span>
      <span className="whitespace-nowrap font-mono text-muted text-xs max-md:hidden">
        {failedOn.slice(0, 7)}
        {passedOn && ` → ${passedOn.slice(0, 7)}`}
      </span>
      <span className="w-14 shrink-0 text-right text-muted text-xs">
        <RelativeTime date={passedAt ?? failedAt} />
      </span>
    </>
  );
  return (
    <DisclosureRow summary={summary}>
      <div className="wrap-anywhere flex flex-col gap-1">
        <p>
          Failed on <CommitLink commit={failedOn} /> by {failedBy}
          {branch && ` on ${branch}`}, <RelativeTime date={failedAt} />: {failedSubject}
        </p>
        {passedOn && passedAt && (
          <p>
            {outcome === "regression" ? "Passed again on" : "Ended with"} <CommitLink commit={passedOn} /> by{" "}
            {failure.passedBy}, <RelativeTime date={passedAt} />: {failure.passedSubject}
          </p>
        )}
        {failure.changedFiles.length > 0 && (
          <p className="text-muted text-xs">Changed in between: {failure.changedFiles.join(", ")}</p>
        )}
      </div>
      {cases.map(({ message, variant, ...testCase }) => (
        <div key={JSON.stringify(testCase)} className="flex flex-col gap-1.5">
          <CaseTitle {...testCase} />
          {message && <CodeBlock className="bg-surface">{message}</CodeBlock>}
          {variant && <p className="wrap-anywhere text-muted text-xs">Run by {variant}</p>}
        </div>
      ))}
      {caseCount > cases.length && (
        <p className="text-muted">The export also lists {plural(caseCount - cases.length, "more case")}.</p>
      )}
    </DisclosureRow>
  );
}
