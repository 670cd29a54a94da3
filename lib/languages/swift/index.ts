import { ownReturns } from "../code/kinds";
import { useOfType } from "../code/searches";
import type { Language } from "../language";
import { assertionAt, frameworks, swallows } from "./assertions";
import { cases, sharedSuites } from "./cases";
import { files, layers } from "./conventions";
import { faults } from "./faults";
import { grammar } from "./grammar";
import { logic } from "./kinds";
import { lintFindings, suppressions } from "./linters";
import { retries } from "./retries";
import { sharedTypes } from "./shared-types";
import { skips } from "./skips";
import { waits } from "./waits";

const PRIVATE_DECLARATION =
  /^[ \t]*(?:file)?private (?:(?:static|final|class|mutating) )*(?:func|class|struct|actor) (\w+)/gm;

export const swift: Language<"swift"> = {
  id: "swift",
  name: "Swift",
  relatives: [],
  extensions: [".swift"],
  skill: "lib/languages/swift/skill.md",

  files,
  layers,
  parser: { kind: "package", name: "@ast-grep/lang-swift" },
  grammar,
  logic,
  faults,

  cases,
  inlineTests: () => [],
  assertionAt,
  swallows,
  skips,
  retries,
  sharedSuites,
  returnsOf: ownReturns,
  waits,
  isVirtualAt: null,
  frameworks,
  suppressions,
  looksLikeDouble: ({ text }) => text.includes("@testable import"),
  words: {
    testCase: /\bfunc\s+test\w*|@Test\b/,
    assertion: /\bXCT(Assert\w*|Fail|Unwrap)\b|#(expect|require)\b/,
    skip: /\b(XCTSkip\w*|XCTExpectFailure|withKnownIssue)\b|[(,]\s*\.disabled\(/,
    sleep: /\b(Thread|Task)\.sleep\b|(?<![.\w]|func )u?sleep\(|\.asyncAfter\b/,
  },
  testLibraries: [/^(XCTest|Testing|Quick)\b/],
  clockReads: [/\bDate\(\)/],
  environmentReads: [/\b(getenv|processInfo\.environment)\b/],
  fileDirectives: [],

  definitionOf: (names) => `func +(${names}) *[(<]`,
  heirOf: null,
  useOf: useOfType,
  privateDeclarations: (text) => [...text.matchAll(PRIVATE_DECLARATION)],
  lintFindings,
  casesHaveTitles: false,
  sharedTypes,
  movedClock: null,
  hashSeedVariable: null,
  sharesNames: true,
};
