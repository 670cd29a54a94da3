import type { ReactNode } from "react";
import { Badge, type Tone } from "@/components/ui/badge";
import { sentence } from "@/components/ui/format";
import type { AfterMergeDetail } from "@/lib/insights/after-merge/pull-request";

type State = AfterMergeDetail["state"];

const TONES: Record<State, Tone> = {
  kept: "success",
  flaky: "warning",
  edited: "neutral",
  removed: "danger",
  reverted: "danger",
};

/** What has become of a merged pull request's tests, or of one of them. */
export function AfterMergeBadge({ state }: { state: State }): ReactNode {
  return <Badge tone={TONES[state]}>{sentence(state)}</Badge>;
}
