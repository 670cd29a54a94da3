import { readJUnit } from "../junit";
import { npmDetection } from "../npm/detection";
import type { Toolchain } from "../toolchain";
import { detectScript } from "./detect";

const MAVEN_ERROR = /^\[ERROR\] COMPILATION ERROR/;

/** Any other test command. It is judged by its exit status and its log, or by JUnit XML if .coverloop.yml names that. */
export const plain: Toolchain = {
  name: "a plain command",
  detection: npmDetection(detectScript),
  isCalledBy: () => true,
  respelled: null,
  commandForCase: null,
  shuffled: null,
  withoutRetries: null,
  withMovedClock: null,
  variablePrefix: null,
  promptAdvice: null,
  withReport: null,
  withCiReport: null,
  declaredReport: (file) => ({ outputs: [file], read: readJUnit, logShowsFailures: false }),
  ownFormat: null,
  session: null,
  projectFiles: null,
  loggedCases: null,
  log: {
    compileErrors: [MAVEN_ERROR],
    outages: [/No space left on device|\bENOSPC\b|Cannot allocate memory/],
    limits: [/timed?[ -]?out|time limit|out ?of ?memory|SIGKILL/],
    testFailures: [/\bFAIL(ED)?\s+\S+\.\w+/],
    progressLines: [/\bpassed\b/, /^\s*\$/],
    errorLines: [
      /(^|[\s:])(fatal )?error(:| TS\d|\s{2})/,
      /\w*(Error|Exception)\b[^\s]*:|AssertionError/,
      /\bFAIL(ED|URE)?\b/,
    ],
  },
};
