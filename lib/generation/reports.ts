import { z } from "zod";
import { db } from "@/lib/platform/database";
import { codeSpan, paragraphs } from "@/lib/platform/text";
import type { RunContext } from "./run-context";

const MAX_LISTED = 30;

const words = (maxLength: number): z.ZodType<string> =>
  z
    .string()
    .trim()
    .min(1)
    .transform((text) => text.slice(0, maxLength));

const BugReport = z.object({
  summary: words(2000),
  /** The names of its failing tests, for a runner that does not say which fail. */
  tests: z.array(z.string()).catch([]),
  doubted: z.array(z.object({ file: z.string(), from: z.int(), to: z.int() })).catch([]),
});
export type BugReport = z.infer<typeof BugReport>;

/** What an agent may report at the end of its answer. */
export const Report = z.object({
  blocker: z
    .object({ name: words(200), reason: words(2000), file: words(1000).optional().catch(undefined) })
    .optional(),
  suspectedBug: BugReport.optional(),
  equivalent: z
    .array(z.object({ fault: z.string(), reason: words(500) }))
    .optional()
    .catch(undefined),
});

/** Once a round's bug is recorded, its summary takes the place of the agent's report of it. */
const StoredReport = Report.extend({ recordedBug: z.string().optional() });

export function readReport(stored: unknown): z.infer<typeof StoredReport> {
  return StoredReport.safeParse(stored).data ?? {};
}

const BLOCKER = `If code that you may not change makes the work impossible, such as a concrete singleton that cannot be replaced, do not work around it. End your answer with this line instead:

{"blocker": {"name": "the type or call that must change", "reason": "why, and what change would clear it", "file": "the path of the file that declares it, if the repository has one"}}`;

const BUG = paragraphs(
  "If the code under test looks wrong, write no test that pins the wrong behaviour, and remove any of yours that does. " +
    "Write a case of its own that asserts the right behaviour and so fails, test everything else as usual, " +
    "and end your answer with this line:",
  '{"suspectedBug": {"summary": "what the code does, and what it should do", "tests": ["the name of each failing case"], ' +
    '"doubted": [{"file": "the source\'s path", "from": 10, "to": 12}]}}',
  "Coverloop moves the failing cases into a report for a person, and delivers the rest. " +
    "So import and declare nothing that only they use. " +
    "`doubted` names the few lines that are wrong, in functions that the failing cases use. " +
    "Their faults then do not count. Several bugs go into the one report.",
);

/** An agent may report a blocker or a bug only before there is a pull request. A repair either succeeds or fails. */
export function mayReport({ run, campaign }: RunContext): boolean {
  return run.pullRequestId === null && !campaign.takesNoReports;
}

export function reportingInstructions({ campaign }: RunContext, { mayBeBlocked = true } = {}): string {
  return paragraphs("## If something is wrong", campaign.showBug && BUG, mayBeBlocked && BLOCKER);
}

export async function knownBlockers({ run: { repositoryId } }: RunContext): Promise<string | false> {
  const open = await db().blocker.findMany({
    where: { repositoryId, clearedAt: null, files: { some: {} } },
    orderBy: { files: { _count: "desc" } },
    take: MAX_LISTED,
  });
  return (
    open.length > 0 &&
    `If your blocker is one of these, use the same name: ${open.map(({ name }) => codeSpan(name)).join(", ")}.`
  );
}
