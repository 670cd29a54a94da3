"use client";

import Link from "next/link";
import type { ReactNode } from "react";
import { useRepository } from "@/components/shell/repository-context";
import { Code } from "@/components/ui/code";
import type { NamedCase } from "@/lib/insights/after-merge/cases";

/** A local repository has no page for a commit. */
export function CommitLink({ commit }: { commit: string }): ReactNode {
  const { commitUrl } = useRepository();
  const short = commit.slice(0, 7);
  if (!commitUrl) return <Code>{short}</Code>;
  return (
    <a href={commitUrl + commit} target="_blank" rel="noreferrer" className="link font-mono text-xs">
      {short}
    </a>
  );
}

export function PullRequestLink({ number, title }: { number: number; title?: string }): ReactNode {
  return (
    <Link href={`${useRepository().href}/pulls/${number}`} prefetch={false} className="link">
      #{number}
      {title && ` ${title}`}
    </Link>
  );
}

export function caseName({ suites, name }: NamedCase): string {
  return [...suites, name].join(" › ");
}

/** A case's name, above its file and the pull request that added it. */
export function CaseTitle(testCase: NamedCase): ReactNode {
  return (
    <div className="wrap-anywhere min-w-0 flex-1">
      <p className="font-medium">{caseName(testCase)}</p>
      <p className="text-muted text-xs">
        In {testCase.path}, added by <PullRequestLink number={testCase.pullRequest} />
      </p>
    </div>
  );
}
