import { clsx } from "clsx";
import type { ReactNode } from "react";
import type { Json } from "@/components/api/routes";
import { Card } from "@/components/ui/card";
import { plural, sentence } from "@/components/ui/format";
import { Prose } from "@/components/ui/prose";
import { RelativeTime } from "@/components/ui/time";
import type { PullRequestDetail } from "@/lib/insights/pulls/pull-request";
import { ConditionIcon, StateBadge } from "./status";

/** Shows what the pull request is waiting for, or how it ended. */
export function StatusCard(pull: Json<PullRequestDetail>): ReactNode {
  const { state, reason, conditions, checks, closeComment, reviewers, endedAt } = pull;
  const unpassed = checks.filter((check) => check.state !== "passed");
  return (
    <Card title={state === "open" ? "What it waits for" : "Outcome"} actions={<StateBadge {...pull} />}>
      <div className="flex flex-col gap-2.5 px-4 py-3">
        <Prose>{reason ?? "A worker has not looked at it yet."}</Prose>
        {closeComment && closeComment !== reason && (
          <blockquote className="border-line-strong border-l-2 pl-3">
            <Prose>{closeComment}</Prose>
          </blockquote>
        )}
        {conditions.length > 0 && (
          <ul className="grid gap-x-4 gap-y-1 sm:grid-cols-2">
            {conditions.map(({ label, state }) => (
              <li key={label} className="flex items-center gap-2">
                <ConditionIcon state={state} /> {label}
              </li>
            ))}
          </ul>
        )}
        <dl
          className={clsx(
            "wrap-anywhere gap-x-4 gap-y-1 border-t pt-2.5 text-xs [&>dt]:whitespace-nowrap [&>dt]:text-muted",
            "grid grid-cols-[auto_minmax(0,1fr)] sm:grid-cols-[auto_minmax(0,2fr)_auto_minmax(0,1fr)]",
          )}
        >
          <dt>Reviewer</dt>
          <dd>{reviewers.join(", ") || "Nobody yet"}</dd>
          {checks.length > 0 && (
            <>
              <dt>Checks</dt>
              <dd>
                {unpassed.length === 0
                  ? `${plural(checks.length, "check")} passed`
                  : unpassed.map(({ name, state }) => `${name}: ${state.replace("-", " ")}`).join(", ")}
              </dd>
            </>
          )}
          <dt>Branch</dt>
          <dd>
            {pull.branch} → {pull.baseBranch}
          </dd>
          <dt>{endedAt ? sentence(state) : "Opened"}</dt>
          <dd>
            <RelativeTime date={endedAt ?? pull.openedAt} />
          </dd>
        </dl>
      </div>
    </Card>
  );
}
