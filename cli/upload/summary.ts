import type { Receipt } from "@/lib/coverage/intake/receipts";
import { plural } from "@/lib/platform/text";
import type { ResultsReceipt } from "@/lib/test-results/receipts";

export type Sent =
  | { route: "reports"; receipt: Receipt & { duplicate: boolean } }
  | { route: "test-results"; receipt: ResultsReceipt & { duplicate: boolean } };

const SHOWN_PATHS = 10;

export function summarise({ route, receipt }: Sent): string {
  const { state, reason, format, commit, duplicate } = receipt;
  const isResults = route === "test-results";
  if (state === "ignored") return `${isResults ? "Sent, and not used." : "Sent, and left out of the trend."} ${reason}`;
  const count = isResults ? plural(receipt.results, "test result") : plural(receipt.files, "file");
  const what = `${count} (${format})${commit ? ` for ${commit.slice(0, 12)}` : ""}`;
  return [
    `${state === "recorded" ? "Recorded" : "Sent"} ${what}.${duplicate ? " It was sent before, and counts once." : ""}`,
    ...(isResults ? ourCases(receipt) : unmappedPaths(receipt)),
  ].join("\n");
}

export function describeRefusal({ route, receipt }: Sent): string {
  return [receipt.reason, ...(route === "reports" ? unmappedPaths(receipt) : [])].join("\n");
}

function ourCases({ cases, failed, ambiguous }: ResultsReceipt): string[] {
  return [
    `${plural(cases, "test")} of Coverloop's ran, and ${failed} failed.`,
    ...(ambiguous > 0 ? [`${plural(ambiguous, "test")} could not be told from another of the same name.`] : []),
  ];
}

function unmappedPaths({ unmatched, unmatchedCount, ambiguous, ambiguousCount }: Receipt): string[] {
  const list = (count: number, noun: string, lines: string[]): string[] =>
    count > 0 ? [`${plural(count, noun)}:`, ...lines.slice(0, SHOWN_PATHS).map((line) => `  ${line}`)] : [];
  return [
    ...list(unmatchedCount, "unmatched path", unmatched),
    ...list(
      ambiguousCount,
      "ambiguous path",
      ambiguous.map(({ path, candidates }) => `${path}: ${candidates.join(" or ")}`),
    ),
  ];
}
