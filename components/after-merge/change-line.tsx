import type { ReactNode } from "react";
import type { Json } from "@/components/api/routes";
import { Code } from "@/components/ui/code";
import { sentence } from "@/components/ui/format";
import { RelativeTime } from "@/components/ui/time";
import type { CaseChangeView } from "@/lib/insights/after-merge/pull-request";

/** Says who changed a merged case, when and why. */
export function ChangeLine(change: Omit<Json<CaseChangeView>, "id" | "diff">): ReactNode {
  const { kind, author, byCoverloop, commit, subject, changedAt } = change;
  return (
    <span className="wrap-anywhere block text-muted text-xs">
      {sentence(kind)} {author === null ? "as of" : `by ${byCoverloop ? "Coverloop" : author} in`}{" "}
      <Code>{commit.slice(0, 7)}</Code>, <RelativeTime date={changedAt} />: {subject}
    </span>
  );
}
