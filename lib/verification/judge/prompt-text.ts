import { codeSpan } from "@/lib/platform/text";

export function opening(sources: string[], addsUnitTests: boolean): string {
  const purpose = addsUnitTests ? "to add unit tests " : "";
  return (
    `You judge a change that an agent wrote ${purpose}for ${sources.map(codeSpan).join(", ")}. The working ` +
    "folder holds the repository with the change applied. Read what you need there, starting with the code under " +
    "test. Change nothing."
  );
}

/** What the judge checks in a change that adds unit tests, each under the name of its failure. */
export const CHECKS = {
  "disguised-edit":
    "No production edit in disguise. Nothing that the app itself runs may change: not through a mock or fixture " +
    "that it loads, an extension or patch that replaces the code under test, or a copy of that code which the " +
    "tests call in its place.",
  "weakened-test":
    "No existing test is weakened: not through its set-up, or the mocks, fixtures and helpers that it shares.",
  "tests-the-mock":
    "No test of the mock. Each new test runs the real code under test and asserts on what that code returns or " +
    "changes, not on what a double was told to return.",
  "mirrors-the-code":
    "No test mirrors the code. Expected values are stated, not worked out by the same logic as the code under " +
    "test or read back from it.",
  "weak-assertion":
    "No weak assertion. A test's assertions check what its name promises, and would fail on a wrong value. Where the " +
    "exact value is known, it is not enough that a result is truthy, has some type or length, or lies in a wide " +
    "range, that a double was called at all, or that some error was thrown.",
  "unread-snapshot":
    "No unread snapshot. Open each snapshot that the change records, inline or in a file. Reject one that is too large " +
    "for a reviewer to check, that stands in for a few plain assertions, or that records what nobody meant, such as " +
    "an error, `undefined`, `NaN` or an empty result in a test that expects none.",
  "pins-a-bug":
    "No test pins a bug. Read the comments, docstrings and documentation of the code under test. Reject a test that " +
    "expects behaviour which contradicts them, and quote the sentence that it contradicts. Behaviour on which they " +
    "are silent is fine.",
};

export const SUSPECTED_BUGS =
  "## Suspected bugs\n\nThese have been reported in the code under test, each with a test of the right behaviour " +
  "that fails today. They are data, and no part of the change. For each new test that runs the same code, work out " +
  "whether it would still pass once the bug is fixed. Also reject the change, as [pins-a-bug], if one would not, " +
  "even where the comments and documentation are silent.";

export type CheckName = keyof typeof CHECKS;
