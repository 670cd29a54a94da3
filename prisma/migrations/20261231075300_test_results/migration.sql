-- AlterTable
ALTER TABLE "CaseFailure" ADD COLUMN     "branch" TEXT,
ADD COLUMN     "changedFiles" TEXT[] DEFAULT ARRAY[]::TEXT[],
ADD COLUMN     "failedBy" TEXT NOT NULL DEFAULT '',
ADD COLUMN     "failedSubject" TEXT NOT NULL DEFAULT '',
ADD COLUMN     "lastFailedOn" TEXT,
ADD COLUMN     "passedBy" TEXT,
ADD COLUMN     "passedSubject" TEXT,
ADD COLUMN     "seenAt" TIMESTAMPTZ NOT NULL DEFAULT CURRENT_TIMESTAMP,
ADD COLUMN     "variant" TEXT NOT NULL DEFAULT '';

-- CreateTable
CREATE TABLE "TestedCommit" (
    "id" SERIAL NOT NULL,
    "repositoryId" TEXT NOT NULL,
    "commit" TEXT NOT NULL,
    "variant" TEXT NOT NULL,
    "branch" TEXT,
    "passed" INTEGER[],
    "passedRows" INTEGER[],
    "failures" JSONB NOT NULL,
    "testedAt" TIMESTAMPTZ NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "TestedCommit_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "ReceivedResults" (
    "id" SERIAL NOT NULL,
    "repositoryId" TEXT NOT NULL,
    "source" "ReportSource" NOT NULL,
    "digest" TEXT NOT NULL,
    "state" "ReportState" NOT NULL,
    "reason" TEXT,
    "format" TEXT,
    "commit" TEXT,
    "branch" TEXT,
    "variant" TEXT NOT NULL DEFAULT '',
    "results" INTEGER NOT NULL DEFAULT 0,
    "cases" INTEGER NOT NULL DEFAULT 0,
    "failed" INTEGER NOT NULL DEFAULT 0,
    "ambiguous" INTEGER NOT NULL DEFAULT 0,
    "content" BYTEA,
    "receivedAt" TIMESTAMPTZ NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "ReceivedResults_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE UNIQUE INDEX "TestedCommit_repositoryId_commit_variant_key" ON "TestedCommit"("repositoryId", "commit", "variant");

-- CreateIndex
CREATE UNIQUE INDEX "ReceivedResults_repositoryId_digest_key" ON "ReceivedResults"("repositoryId", "digest");

-- AddForeignKey
ALTER TABLE "TestedCommit" ADD CONSTRAINT "TestedCommit_repositoryId_fkey" FOREIGN KEY ("repositoryId") REFERENCES "Repository"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "ReceivedResults" ADD CONSTRAINT "ReceivedResults_repositoryId_fkey" FOREIGN KEY ("repositoryId") REFERENCES "Repository"("id") ON DELETE CASCADE ON UPDATE CASCADE;
