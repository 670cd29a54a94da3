import { z } from "zod";
import { type CaseResult, failedCase, resultsOf, type TestResults } from "../results";

const TestNode = z.object({
  nodeType: z.string(),
  name: z.string().default(""),
  nodeIdentifier: z.string().optional(),
  result: z.string().optional(),
  duration: z.string().optional(),
  durationInSeconds: z.number().optional(),
  get children() {
    return z.array(TestNode).default([]);
  },
});
type TestNode = z.infer<typeof TestNode>;

/** Each of these below a case is a run of its own, which may fail while the others pass. */
const SEPARATE_RUNS = ["Arguments", "Device", "Test Plan Configuration"];
const ATTEMPTS = ["Repetition", "Test Case Run"];
const UNIT_MS: Record<string, number> = { h: 3_600_000, m: 60_000, s: 1000, ms: 1 };

/** Reads what `xcresulttool get test-results tests` prints, from Xcode 16 on. */
export function parseXcodeTests(json: unknown): TestResults {
  const { testNodes } = z.object({ testNodes: z.array(TestNode) }).parse(json);
  return resultsOf(testNodes.flatMap((node) => casesIn(node, "", [])));
}

function casesIn(node: TestNode, bundle: string, suites: string[]): CaseResult[] {
  const { nodeType, name, nodeIdentifier, children } = node;
  if (nodeType === "Test Case") {
    // A case's `name` may be a display name, but its identifier is made of the names in the source.
    const path = nodeIdentifier ?? [...suites, name].join("/");
    return runsOf(node, bundle ? `${bundle}/${path}` : path);
  }
  const inner = nodeType === "Test Suite" ? [...suites, name] : suites;
  return children.flatMap((child) => casesIn(child, nodeType.endsWith("test bundle") ? name : bundle, inner));
}

function runsOf(node: TestNode, name: string): CaseResult[] {
  const separate = node.children.filter(({ nodeType }) => SEPARATE_RUNS.includes(nodeType));
  if (separate.length > 0) return separate.flatMap((run) => runsOf(run, `${name}[${run.name}]`));

  const attempts = attemptsOf(node).map(({ result }) => result);
  const which = { name, durationMs: durationOf(node) };
  const messages = messagesIn(node);
  if (attempts.includes("Failed") && attempts.includes("Passed"))
    return [{ ...which, status: "passed", retriedAfter: messages.join("\n") }];
  if (node.result === "Failed") return [failedCase(which, messages)];
  return [{ ...which, status: node.result === "Passed" ? "passed" : "skipped" }];
}

function attemptsOf(node: TestNode): TestNode[] {
  const attempts = node.children.filter(({ nodeType }) => ATTEMPTS.includes(nodeType));
  return attempts.length > 0 ? attempts.flatMap(attemptsOf) : [node];
}

function messagesIn({ nodeType, name, children }: TestNode): string[] {
  return nodeType === "Failure Message" ? [name] : [...new Set(children.flatMap(messagesIn))];
}

/** Before Xcode 16.3 there is only a text in the Mac's locale, such as "1m 3s" or "0,25s". */
function durationOf({ duration = "", durationInSeconds }: TestNode): number | undefined {
  if (durationInSeconds !== undefined) return durationInSeconds * 1000;
  const parts = [...duration.slice(0, 50).matchAll(/(\d+(?:[.,]\d+)?) ?(ms|h|m|s)/g)];
  if (parts.length === 0) return undefined;
  return parts.reduce(
    (sum, [, amount = "", unit = ""]) => sum + Number(amount.replace(",", ".")) * (UNIT_MS[unit] ?? 0),
    0,
  );
}
