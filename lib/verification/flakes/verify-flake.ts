import { fingerprint } from "@/lib/languages/code/fingerprint";
import { listTestCases } from "@/lib/languages/test-cases";
import { codeSpan, plural } from "@/lib/platform/text";
import type { GuardRuleName } from "@/lib/settings/guard-rules";
import { changedFiles, createCommit } from "@/lib/workspace/changes";
import { judgeChange } from "../judge";
import type { JudgeInput } from "../judge/prompt";
import { reaches } from "../proof/level";
import { inconclusive } from "../proof/prove";
import type { Target } from "../target";
import { emptyEvidence, type Failure, type FlakeEvidence, type Verdict } from "../verdict";
import { guardFirst, type VerificationRequest } from "../verify-change";
import type { FlakeProof } from "./flake-proof";
import { type FlakyCase, type FoundCase, findCase, printOf, readTests } from "./flaky-case";
import { proveFix } from "./prove-fix";
import { proveRemoval } from "./prove-removal";
import { removeCase } from "./remove-case";
import { checkScope } from "./scope";

/** With any of these off, a flake could be hidden instead of fixed. So a team's settings do not turn them off here. */
const ALWAYS_ON: GuardRuleName[] = [
  "production-edit",
  "existing-test-changed",
  "disabled-test",
  "retried-test",
  "long-wait",
];

export interface Remedy {
  remedy: FlakeEvidence["remedy"];
  /** What the judge holds the change to. */
  goal: string;
  checks: string[];
}

export function flakyFileOf(target: Target = []): { path: string; flaky: FlakyCase } {
  const { path, flaky } = target.find((file) => file.flaky) ?? {};
  if (!path || !flaky) throw new Error("The target names no flaky case.");
  return { path, flaky };
}

/** The guard, the proof and the judge, for a change that fixes or removes the flaky case of its target. */
export async function verifyFlake(given: VerificationRequest, { remedy, goal, checks }: Remedy): Promise<Verdict> {
  const { commands, settings, base, head, judge, onStep } = given;
  const { git } = commands.workspace;
  const { level } = settings.verification;
  const { path, flaky } = flakyFileOf(given.target);
  const renews = given.renews && reaches(given.renews.level, level) ? given.renews : undefined;
  const request = { ...given, renews, sources: given.sources.filter((source) => source !== path) };
  const { name, history } = flaky;
  const evidence: FlakeProof["evidence"] = {
    ...emptyEvidence(level),
    flake: { remedy, path, name, history, faults: null },
  };
  const failed = (...failures: Failure[]): Verdict => ({ outcome: "failed", failures, evidence });
  const refused = (code: string, message: string): Verdict => failed({ stage: "guard", code, path, message });

  const before = await findCase(git, base, path, name);
  if (!before || printOf(before.testCase) !== flaky.print)
    return refused("case-changed", `The case ${codeSpan(name)} has changed on the base branch since this work began.`);
  const changes = await changedFiles(git, base, head);
  if (changes.length === 0) return refused("no-change", "Nothing was changed.");
  const after = await findCase(git, head, path, name);
  if (remedy === "fix" && !after)
    return refused("outside-case", `Keep ${codeSpan(name)} as one case, under that name.`);
  if (remedy === "remove" && after) return refused("outside-case", `The case ${codeSpan(name)} is still there.`);

  // Against a base without the case, the guard holds the fixed one to all its rules for new tests.
  const tree = await removeCase(git, base, before);
  const without = await createCommit(git, { tree, parents: [base], message: "Without the flaky case" });
  const outside = await checkScope({ git, base, head, testPaths: commands.config.testPaths, flaky, before });
  const { failures, unchecked } = await guardAsNew(request, without, remedy);
  const findings = [...outside, ...failures, ...(after ? fewerAssertions(before, after) : [])];
  if (findings.length > 0) return failed(...findings);

  const changesHelpers = changes.some((change) => change.path !== path);
  const flake = { request, flaky, before, changesHelpers, evidence };
  try {
    const unproven = level === "ci-only" ? [] : await (after ? proveFix(flake, after) : proveRemoval(flake));
    if (unproven.length > 0) return failed(...unproven);
  } catch (error) {
    return inconclusive(error, evidence);
  }
  if (renews) return { outcome: "passed", failures: [], evidence: renews };

  const codeAt = async (commit: string): Promise<string | null> => {
    const source = await readTests(git, commit, path);
    return source && fingerprint(source.root);
  };
  // No agent wrote a plain removal, so there is nothing for a judge to find.
  if (!after && !changesHelpers && (await codeAt(without)) === (await codeAt(head)))
    return { outcome: "passed", failures: [], evidence };
  onStep("Asking the judge");
  const { reason, ...verdict } = await judgeChange({
    ...{ commands, base, head, judge, unchecked, sources: given.sources, teamChecks: settings.judge.checks },
    campaign: { goal: `${goal} The case is ${codeSpan(name)} in ${codeSpan(path)}.\n\n${history}`, checks },
  });
  return { ...verdict, evidence: { ...evidence, unchecked, judgeReason: reason } };
}

function guardAsNew(
  request: VerificationRequest,
  base: string,
  remedy: Remedy["remedy"],
): Promise<Pick<JudgeInput, "unchecked"> & { failures: Failure[] }> {
  const { settings } = request;
  const off = settings.guard.off.filter((rule) => !ALWAYS_ON.includes(rule));
  if (remedy === "remove") off.push("no-new-tests");
  return guardFirst({ ...request, base, settings: { ...settings, guard: { ...settings.guard, off } } });
}

/** Where no fault is planted, this is the one measure of the case's strength. */
function fewerAssertions(before: FoundCase, after: FoundCase): Failure[] {
  const count = ({ source, testCase }: FoundCase): number =>
    listTestCases(source.path, source.text).find(({ line }) => line === testCase.node.line)?.assertions ?? 0;
  const [was, is] = [count(before), count(after)];
  if (is >= was) return [];
  const message = `The case had ${plural(was, "assertion")}, and now has ${is}. Keep all that it checks.`;
  return [
    { stage: "guard", code: "fewer-assertions", path: after.source.path, line: after.testCase.node.line, message },
  ];
}
