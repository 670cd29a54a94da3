import type { Findings } from "@/lib/toolchains/findings";
import type { Project } from "@/lib/toolchains/project";

export interface WorkflowContext {
  project: Project;
  /** The name of the project's kind, such as "npm" or "Xcode", or null for an unknown one. */
  kind: string | null;
  /** The repository's own .coverloop.yml where it has one, else what `init` found. */
  config: Pick<Findings, "commands" | "vars" | "coverageReport" | "testResults" | "runner" | "modules">;
  defaultBranch: string;
}

export interface Workflow {
  /** From the repository's root, such as .github/workflows/coverloop-coverage.yml. */
  path: string;
  /** Undefined when the repository has no use for this workflow. */
  text(context: WorkflowContext): string | undefined;
}
