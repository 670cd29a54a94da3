import { ableToFail, Checks } from "@/lib/languages/checks";
import type { Call } from "@/lib/languages/code/code";
import { looselyChecked, returnsValue } from "@/lib/languages/code/loose-checks";
import { heldValue, isExact, nullCheckOf } from "@/lib/languages/code/null-checks";
import { descendants } from "@/lib/languages/code/tree";
import { isLiteral } from "@/lib/languages/code/values";
import { readTestSource } from "@/lib/languages/test-source";
import { codeSpan, paragraphs } from "@/lib/platform/text";
import { DEFAULT_SETTINGS } from "@/lib/settings/settings";
import { describeMissed, FAULTS_IN_A_FAILURE } from "../describe-evidence";
import type { Failure } from "../verdict";
import type { NewCase } from "./new-tests";
import type { Proof } from "./proof";
import { refusal } from "./request";
import type { ScoredFault } from "./score";

const ABOUT_ERRORS = /throw|raises|(^|doesNot)rejects?$/i;

/**
 * In code that mostly chooses between something and nothing, tests that never compare a result can reach the threshold.
 * A team that has lowered the threshold has asked for less than this.
 */
export function uncheckedResults({ tests, texts, evidence, settings }: Proof, scored: ScoredFault[]): Failure[] {
  if (settings.verification.minCaughtPercent < DEFAULT_SETTINGS.verification.minCaughtPercent) return [];
  // The old tests may compare the results of a function that they know.
  const known = new Set(scored.filter((each) => each.wasCaughtBefore).map(({ fault }) => fault.function));
  const survivors = evidence.mutants.filter(
    (fault) => fault.outcome === "survived" && !known.has(fault.function ?? ""),
  );
  const unchecked = survivors.length > 0 ? looselyCheckedFunctions(tests.cases, texts) : [];
  const missed = survivors.filter((fault) => unchecked.includes(fault.function ?? ""));
  if (missed.length === 0) return [];
  const names = new Intl.ListFormat("en-GB").format(new Set(missed.map((fault) => codeSpan(fault.function ?? ""))));
  const message = paragraphs(
    `No new test compares a result with its right value, so a wrong result of ${names} passes.`,
    "It is not enough that a result is truthy, exists, is above zero or has a type. Assert what it is.",
    describeMissed(missed, FAULTS_IN_A_FAILURE),
  );
  return [refusal("weak-tests", message, { path: missed[0]?.path })];
}

/** The sources' functions that give more than a yes or a no, and that the cases check loosely. None if any case may compare a value. */
export function looselyCheckedFunctions(cases: NewCase[], sources: Map<string, string>): string[] {
  const functions = [...sources].flatMap(([path, text]) => [...(readTestSource(path, text)?.functions.values() ?? [])]);
  const isUnderTest = (call: Call): boolean => functions.some(({ name }) => name === call.name);
  const givesValue = (call: Call): boolean =>
    functions.every(({ name, node }) => name !== call.name || returnsValue(node));
  const checks = new Checks([...new Set(cases.map(({ source }) => source))]);
  const checked = new Set<string>();
  for (const { source, testCase } of cases) {
    const found = ableToFail(checks.within(testCase.body, source));
    // A helper from another file may compare anything.
    const callsHelper = descendants(testCase.body).some((node) => {
      const call = source.calls.get(node);
      const standsAlone = call && /^(await )?$/.test(node.parent?.text.replace(node.text, "").replace(/;$/, "") ?? "");
      return standsAlone && !isUnderTest(call) && !found.some((check) => check.node === node);
    });
    if (found.length === 0 || callsHelper || found.some(({ assertion }) => assertion.alwaysFails)) return [];
    for (const { assertion } of found.filter((check) => !ABOUT_ERRORS.test(check.assertion.name))) {
      const subject = looselyChecked(assertion, source);
      const call = subject && source.calls.get(subject);
      // Anything else may be a comparison, as `text.includes("paid")` and `user.isActive` are.
      if (!call || !isUnderTest(call)) return [];
      const nullCheck = nullCheckOf(assertion);
      if (nullCheck?.expectsValue === false) continue;
      if (nullCheck && isExact(nullCheck, source)) return [];
      if (givesValue(call)) checked.add(call.name);
      // The source's own `equals(sum, five)` compares too.
      else if (!call.args.every(({ value }) => isLiteral(heldValue(value, source)))) return [];
    }
  }
  return [...checked];
}
