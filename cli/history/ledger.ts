import type { Prisma, Transaction } from "@/lib/platform/database";
import { FLAKE_CAMPAIGNS } from "@/lib/settings/campaign-names";
import type { Chance } from "./chance";
import { MergedCases } from "./merged-cases";

/** The rows of the whole history, gathered so that each table is written at once. */
export class Ledger {
  readonly pullRequests: Prisma.PullRequestCreateManyInput[] = [];
  readonly runs: Prisma.RunCreateManyInput[] = [];
  readonly events: Prisma.RunEventCreateManyInput[] = [];
  readonly rounds: Prisma.RoundCreateManyInput[] = [];
  readonly verifications: Prisma.VerificationCreateManyInput[] = [];
  readonly decisions: Prisma.DecisionCreateManyInput[] = [];
  readonly ciFailures: Prisma.CiFailureCreateManyInput[] = [];
  readonly claims: Prisma.ClaimCreateManyInput[] = [];
  readonly cooldowns: Prisma.CooldownCreateManyInput[] = [];
  readonly localPullRequests: Prisma.LocalPullRequestCreateManyInput[] = [];
  readonly reviews: Prisma.LocalReviewCreateManyInput[] = [];
  readonly seenReviews: Prisma.SeenReviewCreateManyInput[] = [];
  readonly digests: Prisma.PullRequestDigestCreateManyInput[] = [];
  readonly testGrowth: Prisma.TestGrowthCreateManyInput[] = [];
  readonly receipts: Prisma.ReceivedResultsCreateManyInput[] = [];
  readonly merged: MergedCases;

  constructor(
    readonly repositoryId: string,
    readonly chance: Chance,
    readonly now: number,
  ) {
    this.merged = new MergedCases(repositoryId, chance);
  }

  async write(tx: Transaction): Promise<void> {
    await tx.pullRequest.createMany({ data: this.pullRequests });
    await inSlices(this.runs, (data) => tx.run.createMany({ data }));
    await inSlices(inOrder(this.events), (data) => tx.runEvent.createMany({ data }));
    await inSlices(this.rounds, (data) => tx.round.createMany({ data }));
    await inSlices(inOrder(this.verifications), (data) => tx.verification.createMany({ data }));
    await inSlices(inOrder(this.decisions), (data) => tx.decision.createMany({ data }));
    await inSlices(inOrder(this.ciFailures), (data) => tx.ciFailure.createMany({ data }));
    await tx.claim.createMany({ data: this.claims });
    await tx.cooldown.createMany({ data: this.cooldowns, skipDuplicates: true });
    await tx.localPullRequest.createMany({ data: this.localPullRequests });
    await tx.localReview.createMany({ data: inOrder(this.reviews) });
    await tx.seenReview.createMany({ data: this.seenReviews });
    await tx.pullRequestDigest.createMany({ data: this.digests });
    await tx.testGrowth.createMany({ data: this.testGrowth });
    await tx.receivedResults.createMany({ data: this.receipts });
    const flakeWork = this.pullRequests.filter(({ campaign }) => FLAKE_CAMPAIGNS.includes(campaign));
    await this.merged.write(
      tx,
      flakeWork.map(({ id }) => id as string),
    );
  }
}

/** Prisma splits rows that are too many for one statement, but sends the parts all at once, which pg has deprecated. */
async function inSlices<Row>(rows: Row[], create: (slice: Row[]) => Promise<unknown>): Promise<void> {
  const rowsPerStatement = 500;
  for (let start = 0; start < rows.length; start += rowsPerStatement)
    await create(rows.slice(start, start + rowsPerStatement));
}

/** Ids rise with time, as they do in a real history. */
function inOrder<Row extends { createdAt?: Date | string }>(rows: Row[]): Row[] {
  return rows.toSorted((a, b) => Number(a.createdAt) - Number(b.createdAt));
}
