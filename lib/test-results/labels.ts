import { z } from "zod";
import { ReportLabels } from "@/lib/coverage/intake/labels";

const { commit, branch, folder } = ReportLabels.shape;
const name = z
  .string()
  .trim()
  .regex(/^\P{Cc}{0,200}$/u, "expected a name of at most 200 characters")
  .optional();

/** What a sender says about test results. */
export const ResultsLabels = z.strictObject({
  commit: z
    .string("is missing: name the commit on which the tests ran")
    .pipe(commit.unwrap())
    .describe("The commit on which the tests ran."),
  branch: branch.describe("Its branch. With it, a failure is followed through an amend or a rebase."),
  variant: name.describe(
    "The job or platform, where several run the same tests. Results are compared within one variant.",
  ),
  run: name.describe("CI's run and attempt. Its reports are taken for separate jobs, so they show no flake."),
  folder: folder.describe("For a module's results, its folder. Only the tests in it are matched."),
});

export type ResultsLabels = z.output<typeof ResultsLabels>;
