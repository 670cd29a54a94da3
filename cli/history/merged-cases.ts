import type { CaseState, Prisma, Transaction } from "@/lib/platform/database";
import { refreshAfterMerge } from "@/lib/records/after-merge/state";
import { type AppFile, testPathOf } from "./app-files";
import type { Chance } from "./chance";
import { insertRows } from "./insert-rows";
import { caseOf } from "./swift-text";

type Event<Row> = Omit<Row, "caseId" | "repositoryId">;

export interface MergedCase {
  name: string;
  lines: number;
  durationMs: number;
  state: CaseState;
  change?: Event<Prisma.CaseChangeCreateManyInput>;
  failure?: Event<Prisma.CaseFailureCreateManyInput>;
  flake?: Event<Prisma.FlakeCreateManyInput>;
}

export interface MergedPullRequest {
  pullRequestId: string;
  number: number;
  file: AppFile;
  mergedAt: number;
  cases: MergedCase[];
  revertedIn?: string;
}

/** The cases of the merged pull requests, with what happens to each. */
export class MergedCases {
  readonly pullRequests: MergedPullRequest[] = [];

  constructor(
    private readonly repositoryId: string,
    private readonly chance: Chance,
  ) {}

  add(merged: Omit<MergedPullRequest, "cases">, count: number): void {
    const cases = Array.from({ length: count }, (_, index): MergedCase => {
      const { name, lines } = caseOf(merged.file, index);
      return { name, lines: lines.length, durationMs: Math.ceil(this.chance.around(6, 1.6)), state: "kept" };
    });
    this.pullRequests.push({ ...merged, cases });
  }

  /** Needs the pull requests, their digests and their runs. `others` are merged ones that added no case. */
  async write(tx: Transaction, others: string[]): Promise<void> {
    const { repositoryId, pullRequests } = this;
    const followed = [...pullRequests, ...others.map((pullRequestId) => ({ pullRequestId, revertedIn: undefined }))];
    await insertRows(
      tx,
      "AfterMerge",
      followed.map(({ pullRequestId, revertedIn }) => ({ pullRequestId, repositoryId, revertedIn, state: "kept" })),
    );
    const rows = pullRequests.flatMap(({ pullRequestId, file, cases }) =>
      cases.map((each) => ({
        ...each,
        repositoryId,
        pullRequestId,
        path: testPathOf(file),
        suites: [`${file.type}Tests`],
      })),
    );
    await insertRows(tx, "MergedCase", rows);

    const eventful = rows.filter(hasEvent);
    const pullRequestIds = [...new Set(eventful.map(({ pullRequestId }) => pullRequestId))];
    const stored = await tx.mergedCase.findMany({ where: { pullRequestId: { in: pullRequestIds } } });
    const ids = new Map(stored.map(({ pullRequestId, name, id }) => [pullRequestId + name, id]));
    const events = eventful.map((row) => ({ ...row, caseId: ids.get(row.pullRequestId + row.name) as number }));
    await tx.caseChange.createMany({
      data: events.flatMap(({ change, caseId }) => (change ? { ...change, caseId } : [])),
    });
    await tx.caseFailure.createMany({
      data: events.flatMap(({ failure, caseId }) => (failure ? { ...failure, caseId, repositoryId } : [])),
    });
    await tx.flake.createMany({
      data: events.flatMap(({ flake, caseId }) => (flake ? { ...flake, caseId, repositoryId } : [])),
    });
    await refreshAfterMerge(tx, pullRequestIds);
  }
}

export function hasEvent({ change, failure, flake }: MergedCase): boolean {
  return Boolean(change ?? failure ?? flake);
}
