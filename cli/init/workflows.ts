import { openWorkflow } from "./open-workflow";
import { preCommitWorkflow } from "./pre-commit-workflow";
import { proveWorkflow } from "./prove-workflow";
import { resultsWorkflow } from "./results-workflow";
import { uploadWorkflow } from "./upload-workflow";
import type { Workflow } from "./workflow";

/** The workflows that `init` writes beside .coverloop.yml. */
export const WORKFLOWS: Workflow[] = [uploadWorkflow, resultsWorkflow, preCommitWorkflow, proveWorkflow, openWorkflow];
