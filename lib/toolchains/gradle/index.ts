import { packagePath } from "@/lib/platform/paths";
import { shellQuote } from "@/lib/workspace/placeholders";
import { isSingleCall } from "../command-line";
import type { Toolchain } from "../toolchain";
import { detectGradle } from "./detect";
import { withReport } from "./report";

export const gradle: Toolchain = {
  name: "Gradle",
  detection: {
    kind: "Gradle",
    language: "Kotlin",
    manifests: ["settings.gradle", "settings.gradle.kts"],
    detect: detectGradle,
  },
  isCalledBy: (command) => isSingleCall(command, /^(\.\/gradlew|gradle)\s/),
  respelled: null,
  commandForCase: (command, name) => command.replace(/(?<=\s--tests[= ]\S+)(?=\s|$)/g, () => shellQuote(`.${name}`)),
  shuffled: null,
  // A plugin's retries show in the report.
  withoutRetries: (command) =>
    `${command} --init-script ${shellQuote(packagePath("runners", "gradle", "rerun-tests.gradle"))}`,
  withMovedClock: null,
  variablePrefix: null,
  promptAdvice: () => "Gradle prints no failure messages by default. Add `--info` to the test command to see them.",
  withReport,
  withCiReport: null,
  declaredReport: null,
  ownFormat: null,
  session: null,
  projectFiles: null,
  loggedCases: null,
  log: {
    compileErrors: [/\.(kts?:\d+|java):\d+: error: /, /^e: .*\.kts?\b/],
    outages: [/Gradle build daemon disappeared/],
    limits: [/After waiting for/, /exit value 137/],
    testFailures: [/> .* FAILED$/],
    progressLines: [/\bPASSED\b/],
    errorLines: [/^\s*e: /],
  },
};
