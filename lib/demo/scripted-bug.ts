// The demo's way to show a regression being caught. Only the commits are scripted: the tests then really run on them.
import { db } from "@/lib/platform/database";
import { CoverloopError } from "@/lib/platform/errors";
import { enqueue } from "@/lib/queue/jobs";
import { audit } from "@/lib/records/operations/audit";
import { whyJobWaits } from "@/lib/records/operations/obstacles";
import { type ActionOutcome, queuedUnless } from "@/lib/records/operations/outcome";

export interface ScriptedBug {
  path: string;
  right: string;
  wrong: string;
  subject: string;
  fixSubject: string;
}

/** One for each file of the sample app that can get tests. */
export const SCRIPTED_BUGS: ScriptedBug[] = [
  {
    path: "src/view-models/cart-view-model.ts",
    right: "this.subtotalCents >= FREE_SHIPPING_FROM_CENTS",
    wrong: "this.subtotalCents > FREE_SHIPPING_FROM_CENTS",
    subject: "charge shipping at exactly $50",
    fixSubject: "ship free from $50 again",
  },
  {
    path: "src/repositories/order-repository.ts",
    right: 'order.status !== "cancelled"',
    wrong: 'order.status === "cancelled"',
    subject: "add up only the cancelled orders",
    fixSubject: "leave cancelled orders out again",
  },
  {
    path: "src/view-models/checkout-view-model.ts",
    right: '!this.email.includes("@")',
    wrong: 'this.email.includes("@")',
    subject: "refuse every real email address",
    fixSubject: "accept email addresses again",
  },
];

/** The bugs in files whose merged tests are still there. */
export async function bugsUnderTest(repositoryId: string): Promise<ScriptedBug[]> {
  const merged = await db().pullRequest.findMany({
    where: { repositoryId, afterMerge: { cases: { some: { state: { not: "removed" } } } } },
    select: { paths: true },
  });
  return SCRIPTED_BUGS.filter(({ path }) => merged.some(({ paths }) => paths.includes(path)));
}

export async function askForScriptedBug(repositoryId: string, actor: string): Promise<ActionOutcome> {
  const repository = await db().repository.findUniqueOrThrow({ where: { id: repositoryId } });
  if (!repository.isSample)
    throw new CoverloopError("conflict", "Only the demo's sample app takes a scripted bug.", "Run `coverloop demo`.");
  if ((await bugsUnderTest(repositoryId)).length === 0)
    throw new CoverloopError("conflict", "No merged test could catch it yet.", "Approve a pull request first.");
  await db().$transaction(async (tx) => {
    await enqueue(tx, repository, "commit-scripted-bug", { repositoryId });
    await audit(tx, { repositoryId, actor, action: "asked-for", subject: "a scripted bug" });
  });
  return queuedUnless(
    await whyJobWaits(repository, "commit-scripted-bug"),
    "The scripted bug and its fix are queued",
    "The merged tests then run on both commits, and a regression that they catch is listed here.",
  );
}
