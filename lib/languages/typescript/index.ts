import { ownReturns } from "../code/kinds";
import { importOfModule } from "../code/searches";
import type { Language } from "../language";
import { assertionAt, swallows } from "./assertions";
import { cases, frameworks, inlineTests, sharedSuites } from "./cases";
import { isVirtualAt } from "./clocks";
import { files, layers } from "./conventions";
import { faults } from "./faults";
import { grammar, parser } from "./grammar";
import { logic } from "./kinds";
import { lintFindings, suppressions } from "./linters";
import { movedClock } from "./moved-clock";
import { retries } from "./retries";
import { skips } from "./skips";
import { waits } from "./waits";

const PRIVATE_DECLARATION =
  /^(?:(?:async )?function|class) (\w+)|^[ \t]+private (?:(?:static|async) )*(?!constructor\()(\w+)\(/gm;

export const typescript: Language<"typescript"> = {
  id: "typescript",
  name: "TypeScript",
  relatives: ["JavaScript"],
  extensions: [".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs"],
  skill: "lib/languages/typescript/skill.md",

  files,
  layers,
  parser,
  grammar,
  logic,
  faults,

  cases,
  inlineTests,
  assertionAt,
  swallows,
  skips,
  retries,
  sharedSuites,
  returnsOf: ownReturns,
  waits,
  isVirtualAt,
  frameworks,
  suppressions,
  looksLikeDouble: ({ calls }) => [...calls.values()].some(({ path }) => /^(vi|jest)\.fn$/.test(path)),
  words: {
    testCase: /(?<![.\w])(it|test)(\.\w+)*\(/,
    assertion: /\b(expect|assert)\w*[.(]/,
    skip: /(?<![.\w])((it|test|describe|suite)\.(skip\w*|only|todo|fails|failing)|xit|xtest|xdescribe)\b/,
    sleep: /\bawait\s+(new Promise\(.*\bsetTimeout|sleep|delay)\(/,
  },
  testLibraries: [/^(vitest|@jest\/globals|node:test)\b/],
  clockReads: [/\b(Date\.now|performance\.now|Date)\(\)/],
  environmentReads: [/\b(process\.env|import\.meta\.env|Deno\.env)\b/],
  fileDirectives: [/@((vitest|jest)-environment(-options)?|module-tag|jsx(Frag|Runtime|ImportSource)?)\s+.+/g],

  definitionOf: (names) =>
    `(function\\*? +|(const|let|var) +|exports\\.|^[[:space:]]+(async +|static +)*)(${names}) *([=:<]|\\(.*\\{)|function +(${names})\\(`,
  heirOf: null,
  useOf: importOfModule,
  // A file without imports or exports is a script, and its functions are global.
  privateDeclarations: (text) => (/^(import|export)\b/m.test(text) ? [...text.matchAll(PRIVATE_DECLARATION)] : []),
  lintFindings,
  casesHaveTitles: true,
  sharedTypes: null,
  movedClock,
  hashSeedVariable: null,
  sharesNames: false,
};
