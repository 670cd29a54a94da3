-- CreateEnum
CREATE TYPE "AfterMergeState" AS ENUM ('kept', 'flaky', 'edited', 'removed', 'reverted');

-- CreateEnum
CREATE TYPE "CaseState" AS ENUM ('kept', 'edited', 'removed');

-- CreateEnum
CREATE TYPE "FailureOutcome" AS ENUM ('failing', 'regression', 'upkeep', 'unexplained');

-- CreateTable
CREATE TABLE "AfterMerge" (
    "pullRequestId" TEXT NOT NULL,
    "repositoryId" TEXT NOT NULL,
    "state" "AfterMergeState" NOT NULL,

    CONSTRAINT "AfterMerge_pkey" PRIMARY KEY ("pullRequestId")
);

-- CreateTable
CREATE TABLE "MergedCase" (
    "id" SERIAL NOT NULL,
    "repositoryId" TEXT NOT NULL,
    "pullRequestId" TEXT NOT NULL,
    "path" TEXT NOT NULL,
    "suites" TEXT[],
    "name" TEXT NOT NULL,
    "state" "CaseState" NOT NULL DEFAULT 'kept',
    "durationMs" DOUBLE PRECISION,

    CONSTRAINT "MergedCase_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Flake" (
    "id" SERIAL NOT NULL,
    "repositoryId" TEXT NOT NULL,
    "caseId" INTEGER NOT NULL,
    "commit" TEXT NOT NULL,
    "message" TEXT NOT NULL,
    "seenAt" TIMESTAMPTZ NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "endedAt" TIMESTAMPTZ,

    CONSTRAINT "Flake_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "CaseFailure" (
    "id" SERIAL NOT NULL,
    "repositoryId" TEXT NOT NULL,
    "caseId" INTEGER NOT NULL,
    "outcome" "FailureOutcome" NOT NULL DEFAULT 'failing',
    "failedOn" TEXT NOT NULL,
    "failedAt" TIMESTAMPTZ NOT NULL,
    "message" TEXT NOT NULL,
    "passedOn" TEXT,
    "passedAt" TIMESTAMPTZ,

    CONSTRAINT "CaseFailure_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE INDEX "AfterMerge_repositoryId_state_idx" ON "AfterMerge"("repositoryId", "state");

-- CreateIndex
CREATE INDEX "MergedCase_repositoryId_idx" ON "MergedCase"("repositoryId");

-- CreateIndex
CREATE INDEX "MergedCase_pullRequestId_idx" ON "MergedCase"("pullRequestId");

-- CreateIndex
CREATE INDEX "Flake_repositoryId_endedAt_idx" ON "Flake"("repositoryId", "endedAt");

-- CreateIndex
CREATE INDEX "Flake_caseId_idx" ON "Flake"("caseId");

-- CreateIndex
CREATE INDEX "CaseFailure_repositoryId_outcome_idx" ON "CaseFailure"("repositoryId", "outcome");

-- CreateIndex
CREATE INDEX "CaseFailure_caseId_idx" ON "CaseFailure"("caseId");

-- AddForeignKey
ALTER TABLE "AfterMerge" ADD CONSTRAINT "AfterMerge_pullRequestId_fkey" FOREIGN KEY ("pullRequestId") REFERENCES "PullRequest"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "MergedCase" ADD CONSTRAINT "MergedCase_pullRequestId_fkey" FOREIGN KEY ("pullRequestId") REFERENCES "AfterMerge"("pullRequestId") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Flake" ADD CONSTRAINT "Flake_caseId_fkey" FOREIGN KEY ("caseId") REFERENCES "MergedCase"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "CaseFailure" ADD CONSTRAINT "CaseFailure_caseId_fkey" FOREIGN KEY ("caseId") REFERENCES "MergedCase"("id") ON DELETE CASCADE ON UPDATE CASCADE;
