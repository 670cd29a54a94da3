import path from "node:path";
import { shellQuote } from "@/lib/workspace/placeholders";
import { commandLine, type Findings, type FoundCommands, type ProposedModule } from "../findings";
import type { Project } from "../project";
import { measuringOf } from "./coverage";
import { FLAVOUR_FROM_GRADLE } from "./flavours";
import { type Subproject, subprojectsOf, type TestTasks, testTasksOf } from "./subprojects";

const corrections = [FLAVOUR_FROM_GRADLE];

export function detectGradle(project: Project): Findings | undefined {
  if (project.matching(/^(build|settings)\.gradle(\.kts)?$/).length === 0) return undefined;
  const program = project.has("gradlew") ? "./gradlew" : "gradle";
  const style = findStyle(program, project.read(...project.matching(/(^|\/)build\.gradle(\.kts)?$/)));
  const subprojects = subprojectsOf(project);
  // --tests fails in every subproject that lacks the suite, so each gets commands of its own.
  const proposals = subprojects.flatMap((subproject) =>
    testTasksOf(subproject).map((tasks) => propose(program, subproject, tasks, subprojects.length > 1)),
  );
  const modules = proposals.map(({ module }) => module);

  const untestable = subprojects.filter((subproject) => testTasksOf(subproject).length === 0);
  const additions = [...new Set(proposals.flatMap(({ toAdd }) => toAdd ?? []))];
  const namesOf = (some: { folder: string }[]): string =>
    [...new Set(some.map(({ folder }) => folder || "the root project"))].join(", ");
  const notes = [
    ...additions.map(
      (addition) =>
        `Coverage cannot be measured in ${namesOf(proposals.filter(({ toAdd }) => toAdd === addition))}. ` +
        `In its build script, ${addition}. Then delete .coverloop.yml and run \`coverloop init\` again.`,
    ),
    ...(untestable.length > 0
      ? [
          `No tests of ${namesOf(untestable)} run on the JVM, so those files are skipped. Add a \`jvm()\` target, or \`withHostTest {}\` to the Android one.`,
        ]
      : []),
  ];

  const [only] = modules;
  if (modules.length > 1 || (only && only.path !== "*")) return { commands: style, modules, notes };
  const commands = only?.commands ?? { build: `${program} testClasses`, test: `${program} test --tests={suites}` };
  return { commands: { ...style, ...commands }, coverageReport: only?.coverageReport, modules: [], corrections, notes };
}

function propose(
  program: string,
  subproject: Subproject,
  tasks: TestTasks,
  hasSiblings: boolean,
): { module: ProposedModule; folder: string; toAdd?: string } {
  const { folder, prefix } = subproject;
  const run = (...names: string[]): string =>
    commandLine(
      program,
      names.map((name) => shellQuote(folder || hasSiblings ? prefix + name : name)),
    );
  const measuring = measuringOf(subproject, tasks);
  const measured = measuring.kind === "ready" ? measuring : undefined;
  const module = {
    path: tasks.sourceSets
      ? path.posix.join(folder, `src/{${tasks.sourceSets.join(",")}}`)
      : folder || (hasSiblings ? "src" : "*"),
    commands: {
      build: run(tasks.build),
      test: `${run(tasks.test)} --tests={suites}`,
      coverage: measured && run(...measured.tasks),
    },
    coverageReport: measured && path.posix.join(folder, measured.report),
    corrections,
  };
  return { module, folder, toAdd: measuring.kind === "lacking" ? measuring.toAdd : undefined };
}

function findStyle(program: string, build: string): FoundCommands {
  if (/spotless/i.test(build)) return { fix: `${program} spotlessApply`, lint: `${program} spotlessCheck` };
  if (/gradle\.ktlint|plugins\.ktlint/i.test(build))
    return { fix: `${program} ktlintFormat`, lint: `${program} ktlintCheck` };
  return /detekt/i.test(build) ? { lint: `${program} detekt` } : {};
}
