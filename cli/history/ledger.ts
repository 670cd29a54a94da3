import type { Prisma, Transaction } from "@/lib/platform/database";
import { FLAKE_CAMPAIGNS } from "@/lib/settings/campaign-names";
import type { Chance } from "./chance";
import { insertRows } from "./insert-rows";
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
    const rounds = this.rounds.map((round) => ({ ...round, patch: `\\x${Buffer.from(round.patch).toString("hex")}` }));
    await insertRows(tx, "PullRequest", this.pullRequests);
    await insertRows(tx, "Run", this.runs);
    await insertRows(tx, "RunEvent", inOrder(this.events));
    await insertRows(tx, "Round", rounds);
    await insertRows(tx, "Verification", inOrder(this.verifications));
    await insertRows(tx, "Decision", inOrder(this.decisions));
    await insertRows(tx, "CiFailure", inOrder(this.ciFailures));
    await insertRows(tx, "Claim", this.claims);
    await tx.cooldown.createMany({ data: this.cooldowns, skipDuplicates: true });
    await insertRows(tx, "LocalPullRequest", this.localPullRequests);
    await insertRows(tx, "LocalReview", inOrder(this.reviews));
    await insertRows(tx, "SeenReview", this.seenReviews);
    await insertRows(tx, "PullRequestDigest", this.digests);
    await insertRows(tx, "TestGrowth", this.testGrowth);
    await insertRows(tx, "ReceivedResults", this.receipts);
    const flakeWork = this.pullRequests.filter(({ campaign }) => FLAKE_CAMPAIGNS.includes(campaign));
    await this.merged.write(
      tx,
      flakeWork.map(({ id }) => id as string),
    );
  }
}

/** Ids rise with time, as they do in a real history. */
function inOrder<Row extends { createdAt?: Date | string }>(rows: Row[]): Row[] {
  return rows.toSorted((a, b) => Number(a.createdAt) - Number(b.createdAt));
}
