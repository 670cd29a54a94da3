import { DEFAULT_CAMPAIGN } from "@/lib/campaigns";
import type { Prisma, Transaction } from "@/lib/platform/database";
import { DAY_MS } from "@/lib/platform/time";
import type { Failure } from "@/lib/verification/verdict";
import type { AppFile } from "./app-files";
import { BASE_BRANCH } from "./attempt";
import type { Ledger } from "./ledger";
import { REFACTORED_BLOCKER, writeRefactoring } from "./refactoring";
import { testDiff } from "./swift-text";

const LESSONS = [
  {
    code: "long-wait",
    acceptedDaysAgo: 70,
    rule: "Never sleep. Await the view model's task, or advance the injected clock.",
  },
  {
    code: "build",
    acceptedDaysAgo: 30,
    rule: "Read a type's members before you use them: state is named `entries` here, not `items`.",
  },
  {
    code: "weak-tests",
    rule: "Test each comparison at its boundary and just beside it, and assert the whole value, not that it is there.",
  },
  { code: "production-edit", rule: "Reach private state through the public interface. Do not widen access control." },
];

const BLOCKERS = [
  {
    name: "SessionManager.shared",
    files: 5,
    reason: "It is a final class that reads the keychain. Put it behind a protocol, and inject that.",
  },
  { name: "Date() in initialisers", files: 2, reason: "The time cannot be set. Pass a clock in." },
];

/** Made-up lessons, blockers and a suspected bug, on top of the ledger's rows. `untested` are files that the loop has left alone. */
export async function writeLearning(
  tx: Transaction,
  ledger: Ledger,
  untested: AppFile[],
  author: string,
): Promise<void> {
  await writeLessons(tx, ledger, author);
  const { repositoryId, now } = ledger;
  const campaign = DEFAULT_CAMPAIGN;
  const createdAt = new Date(now - DAY_MS);
  const waiting = [...untested];
  const blockedRun = ({ path }: Pick<AppFile, "path">, reason: string): Promise<{ id: string }> => {
    const times = { createdAt, startedAt: createdAt, endedAt: createdAt };
    const work = { repositoryId, campaign, paths: [path], baseBranch: BASE_BRANCH, brief: "It has no tests." };
    return tx.run.create({ data: { ...work, ...times, task: "write", status: "blocked", reason } });
  };

  for (const { name, files, reason } of BLOCKERS) {
    const { id: blockerId } = await tx.blocker.create({ data: { repositoryId, name, key: name, createdAt } });
    for (const file of waiting.splice(0, files)) {
      const { id: runId } = await blockedRun(file, `Blocked by ${name}: ${reason}`);
      await tx.blockedFile.create({ data: { blockerId, campaign, path: file.path, reason, runId } });
    }
  }
  const refactoring = await writeRefactoring(tx, ledger, author);
  if (refactoring) {
    const { name, reason } = REFACTORED_BLOCKER;
    const { id: blockerId } = await tx.blocker.create({ data: { repositoryId, name, key: name, createdAt } });
    await tx.refactoring.create({ data: { blockerId, runId: refactoring.runId, requestedBy: author } });
    for (const file of [refactoring, ...waiting.slice(1, 2)]) {
      const { id: runId } = await blockedRun(file, `Blocked by ${name}: ${reason}`);
      await tx.blockedFile.create({ data: { blockerId, campaign, path: file.path, reason, runId } });
    }
  }
  for (const file of waiting.slice(0, 1)) {
    const summary = "An empty list counts as loaded, so the empty state is never shown.";
    const { id: runId } = await blockedRun(file, `Suspected bug: ${summary}`);
    const diff = testDiff(file, 1, "XCTAssertTrue(subject.showsEmptyState)");
    await tx.suspectedBug.create({
      data: { repositoryId, runId, summary, diff, failure: "XCTAssertTrue failed", reviewer: author, createdAt },
    });
  }
}

async function writeLessons(
  tx: Transaction,
  { repositoryId, now, runs, verifications }: Ledger,
  author: string,
): Promise<void> {
  const scope = { repositoryId, campaign: DEFAULT_CAMPAIGN };
  const promptVersion = "generated";
  await tx.promptVersion.create({
    data: { repositoryId, version: promptVersion, text: "No prompt was sent: this is generated data." },
  });
  await tx.run.updateMany({
    where: { repositoryId, agent: { not: null } },
    data: { promptVersion, lessonsVersion: 0 },
  });

  const writer: string[] = [];
  for (const { code, acceptedDaysAgo, rule } of LESSONS) {
    const createdAt = new Date(now - (acceptedDaysAgo ?? 1) * DAY_MS);
    const failed = verifications.flatMap(({ runId, failures }) =>
      (failures as unknown as Failure[])
        .filter((failure) => failure.code === code)
        .map((failure) => ({ runId, ...failure })),
    );
    const data = failed.slice(0, 4).map(({ runId, message }, index): Prisma.LessonCaseCreateManyLessonInput => {
      const [path = ""] = (runs.find(({ id }) => id === runId)?.paths ?? []) as string[];
      return { key: String(index), path, text: message, runId, seenAt: createdAt };
    });
    const decision = acceptedDaysAgo ? ({ status: "accepted", decidedBy: author, decidedAt: createdAt } as const) : {};
    const cause = `${failed[0]?.stage}:${code}`;
    if (data.length === 0) continue;
    await tx.lesson.create({
      data: { ...scope, ...decision, cause, rule, audience: "writer", createdAt, cases: { createMany: { data } } },
    });
    if (!acceptedDaysAgo) continue;

    const version = writer.push(rule);
    await tx.lessonsVersion.create({ data: { ...scope, version, writer, judge: [], createdAt } });
    await tx.run.updateMany({
      where: { repositoryId, promptVersion, createdAt: { gte: createdAt } },
      data: { lessonsVersion: version },
    });
  }
}
