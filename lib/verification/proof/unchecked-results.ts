import { ableToFail, Checks } from "@/lib/languages/checks";
import type { Call } from "@/lib/languages/code/code";
import { looselyChecked, returnsValue } from "@/lib/languages/code/loose-checks";
import { descendants } from "@/lib/languages/code/tree";
import { readTestSource } from "@/lib/languages/test-source";
import { codeSpan, paragraphs } from "@/lib/platform/text";
import { DEFAULT_SETTINGS } from "@/lib/settings/settings";
import { describeMissed, FAULTS_IN_A_FAILURE } from "../describe-evidence";
import type { Failure } from "../verdict";
import type { NewCase } from "./new-tests";
import type { Proof } from "./proof";
import { refusal } from "./request";

const ABOUT_ERRORS = /throw|raises|(^|doesNot)rejects?$/i;

/**
 * In code that mostly chooses between something and nothing, tests that never compare a result can reach the threshold.
 * A team that has lowered the threshold has asked for less than this.
 */
export function uncheckedResults({ tests, texts, evidence, settings }: Proof): Failure[] {
  if (settings.verification.minCaughtPercent < DEFAULT_SETTINGS.verification.minCaughtPercent) return [];
  const survivors = evidence.mutants.filter(({ outcome }) => outcome === "survived");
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

/** The sources' functions that give more than a yes or a no, and that the cases check. None if any case may check a value. */
export function looselyCheckedFunctions(cases: NewCase[], sources: Map<string, string>): string[] {
  const functions = [...sources].flatMap(([path, text]) => [...(readTestSource(path, text)?.functions.values() ?? [])]);
  const isUnderTest = (call: Call): boolean => functions.some(({ name }) => name === call.name);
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
    if (found.length === 0 || callsHelper) return [];
    for (const { assertion } of found.filter((check) => !ABOUT_ERRORS.test(check.assertion.name))) {
      const subject = looselyChecked(assertion, source);
      const call = subject && source.calls.get(subject);
      // A call such as `text.includes("paid")` is a comparison.
      if (!subject || (call && !isUnderTest(call))) return [];
      if (call) checked.add(call.name);
    }
  }
  return [...checked].filter((each) => functions.every(({ name, node }) => name !== each || returnsValue(node)));
}
