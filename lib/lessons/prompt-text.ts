import { codeSpan } from "@/lib/platform/text";

export function opening(campaign: string, cause: string): string {
  return (
    `Agents work on this repository for the campaign ${codeSpan(campaign)}. ${whatHappened(cause)} Draft rules that ` +
    "would have prevented that. The working folder holds the repository: read its tests and lint settings, so that a " +
    "rule can name what to do here. Change nothing."
  );
}

function whatHappened(cause: string): string {
  const [, afterMerge] = cause.match(/^merged:(\w+)/) ?? [];
  return afterMerge
    ? `Their tests below were merged, and people later ${afterMerge} them. Each case holds the person's commit message ` +
        "and their diff. Pass over any in which the tests only followed a change of the app."
    : `Their changes below were turned down, all for ${codeSpan(cause)}.`;
}

export const RULE_GUIDELINES = [
  "- One rule for each mistake that recurs in two cases or more, and at most three. None if nothing recurs.",
  "- A rule is one or two plain sentences that say what to do, and holds for any file.",
  '- Its audience is "writer" if the agent that writes should follow it, or "judge" if it is something to look ' +
    "for in a finished change that no tool finds.",
].join("\n");
