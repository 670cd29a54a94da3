import { useOfType } from "../code/searches";
import type { Language } from "../language";
import { assertionAt, swallows } from "./assertions";
import { cases, frameworks, sharedSuites } from "./cases";
import { files, layers } from "./conventions";
import { faults } from "./faults";
import { grammar } from "./grammar";
import { logic } from "./kinds";
import { lintFindings, suppressions } from "./linters";
import { retries } from "./retries";
import { returnsOf, skips } from "./skips";
import { waits } from "./waits";

const PRIVATE_DECLARATION = /^[ \t]*private (?:(?:suspend|inline|data|const) )*(?:fun|class|object) (\w+)(?![\w.<])/gm;

export const kotlin: Language<"kotlin"> = {
  id: "kotlin",
  name: "Kotlin",
  relatives: [],
  extensions: [".kt"],
  skill: "lib/languages/kotlin/skill.md",

  files,
  layers,
  parser: { kind: "package", name: "@ast-grep/lang-kotlin" },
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
  returnsOf,
  waits,
  isVirtualAt: null,
  frameworks,
  suppressions,
  looksLikeDouble: () => false,
  words: {
    testCase: /@(Parameterized|Repeated)?Test\b/,
    assertion: /\b(assert\w*|should[A-Z]\w*|(coV|v)erify\w*|fail)\b/,
    skip: /@(Ignore|Disabled\w*)\b|\bassume(True|False|That|NotNull)\b/,
    sleep: /\b(Thread|SystemClock)\.sleep\b/,
  },
  testLibraries: [],
  clockReads: [/\b(Date|System\.(currentTimeMillis|nanoTime))\(\)/],
  environmentReads: [/\bgetenv\b/],
  fileDirectives: [],

  definitionOf: (names) => `fun +([^(=]*[ .])?(${names}) *\\(`,
  heirOf: (name) => `(^|[:,.]|extends|implements)[[:space:]]*${name} *([(<{,]|by |$)`,
  useOf: useOfType,
  privateDeclarations: (text) => [...text.matchAll(PRIVATE_DECLARATION)],
  lintFindings,
  casesHaveTitles: false,
  sharedTypes: null,
  movedClock: null,
  hashSeedVariable: null,
  sharesNames: true,
};
