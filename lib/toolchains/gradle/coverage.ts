import { capitalised } from "./flavours";
import type { Subproject, TestTasks } from "./subprojects";

const OF_ANDROID = /enableUnitTestCoverage|[tT]estCoverageEnabled/;
const ADD_KOVER = 'add `id("org.jetbrains.kotlinx.kover") version "0.9.7"` to the plugins';

/** How a subproject's coverage is measured, or what its build script lacks for that. The report's path is from its folder. */
export type Measuring = { kind: "ready"; tasks: string[]; report: string } | { kind: "lacking"; toAdd: string };

/** Each subproject has a report of its own. The root's would hold only the projects that somebody has listed for it. */
export function measuringOf({ build, conventions }: Subproject, { test, flavour, sourceSets }: TestTasks): Measuring {
  const variant = flavour === undefined ? "" : `${capitalised(flavour)}Debug`;
  if (/kover/i.test(build) || /(apply|id)\b.*kover/i.test(conventions))
    return { kind: "ready", tasks: [`koverXmlReport${variant}`], report: `build/reports/kover/report${variant}.xml` };

  const usesJacoco = /jacoco/i.test(build);
  if (flavour !== undefined) {
    if (!OF_ANDROID.test(build) && !(usesJacoco && OF_ANDROID.test(conventions)))
      return { kind: "lacking", toAdd: "set `enableUnitTestCoverage = true` for the debug build type" };
    const report = `build/reports/coverage/test/${flavour && `${flavour}/`}debug/report.xml`;
    return { kind: "ready", tasks: [`create${variant}UnitTestCoverageReport`], report };
  }
  if (sourceSets || !usesJacoco) return { kind: "lacking", toAdd: ADD_KOVER };
  if (!/xml\.(required|enabled)|xml\s*\{/.test(build + conventions))
    return { kind: "lacking", toAdd: "set `reports.xml.required = true` in jacocoTestReport" };
  return { kind: "ready", tasks: [test, "jacocoTestReport"], report: "build/reports/jacoco/test/jacocoTestReport.xml" };
}
