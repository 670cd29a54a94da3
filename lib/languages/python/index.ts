import { ownReturns } from "../code/kinds";
import { importOfModule } from "../code/searches";
import type { Language } from "../language";
import { assertionAt, swallows } from "./assertions";
import { cases, frameworks, sharedSuites } from "./cases";
import { files, layers } from "./conventions";
import { doctests } from "./doctests";
import { faults } from "./faults";
import { grammar } from "./grammar";
import { logic } from "./kinds";
import { lintFindings, suppressions } from "./linters";
import { retries } from "./retries";
import { skips } from "./skips";
import { waits } from "./waits";

const PRIVATE_DECLARATION = /^[ \t]*(?:async )?(?:def|class) (_[a-zA-Z]\w*)/gm;

export const python: Language<"python"> = {
  id: "python",
  name: "Python",
  relatives: [],
  extensions: [".py"],
  skill: "lib/languages/python/skill.md",

  files,
  layers,
  parser: { kind: "package", name: "@ast-grep/lang-python" },
  grammar,
  logic,
  faults,

  cases,
  inlineTests: doctests,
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
  looksLikeDouble: () => false,
  words: {
    testCase: /\bdef\s+test\w*/,
    assertion: /\bassert\w*|\bpytest\.(raises|warns|fail)\b/,
    skip: /\b(pytest|mark|unittest)\.(skip\w*|xfail|expectedFailure)\b|\.skipTest\b/,
    sleep: /\b(time|asyncio)\.sleep\((?!0\))/,
  },
  testLibraries: [/^(pytest|unittest)\b/],
  clockReads: [/\btime\.(time|monotonic)\(\)/],
  environmentReads: [/\b(os\.environ|getenv)\b/],
  fileDirectives: [/^(.*\r?\n)?[ \t]*#.*coding[:=].*/g],

  definitionOf: (names) => `def +(${names}) *[[(]`,
  heirOf: (name) => `class +[[:alnum:]_]+ *\\((.*[ ,.])?${name}[],) []|^ +${name},?$`,
  useOf: importOfModule,
  privateDeclarations: (text) => [...text.matchAll(PRIVATE_DECLARATION)],
  lintFindings,
  casesHaveTitles: false,
  sharedTypes: null,
  movedClock: null,
  hashSeedVariable: "PYTHONHASHSEED",
  sharesNames: false,
};
