-- CreateEnum
CREATE TYPE "CaseChangeKind" AS ENUM ('edited', 'skipped', 'removed', 'reverted', 'restored');

-- DropIndex
DROP INDEX "MergedCase_repositoryId_idx";

-- AlterTable
ALTER TABLE "AfterMerge" ADD COLUMN     "isNew" BOOLEAN NOT NULL DEFAULT false,
ADD COLUMN     "lostLinesCovered" INTEGER NOT NULL DEFAULT 0,
ADD COLUMN     "lostTestCases" INTEGER NOT NULL DEFAULT 0,
ADD COLUMN     "lostTestFiles" INTEGER NOT NULL DEFAULT 0,
ADD COLUMN     "lostTestLines" INTEGER NOT NULL DEFAULT 0,
ADD COLUMN     "revertedIn" TEXT;

-- AlterTable
ALTER TABLE "MergedCase" ADD COLUMN     "arrivedIn" TEXT,
ADD COLUMN     "deliveredFingerprint" TEXT NOT NULL DEFAULT '',
ADD COLUMN     "fingerprint" TEXT NOT NULL DEFAULT '',
ADD COLUMN     "isAwaited" BOOLEAN NOT NULL DEFAULT false,
ADD COLUMN     "lines" INTEGER NOT NULL DEFAULT 0;

-- AlterTable
ALTER TABLE "Repository" ADD COLUMN     "followedTo" TEXT;

-- CreateTable
CREATE TABLE "CaseChange" (
    "id" SERIAL NOT NULL,
    "caseId" INTEGER NOT NULL,
    "kind" "CaseChangeKind" NOT NULL,
    "commit" TEXT NOT NULL,
    "author" TEXT,
    "byCoverloop" BOOLEAN NOT NULL DEFAULT false,
    "message" TEXT NOT NULL,
    "diff" TEXT NOT NULL DEFAULT '',
    "changedAt" TIMESTAMPTZ NOT NULL,
    "seenAt" TIMESTAMPTZ NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "CaseChange_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE INDEX "CaseChange_caseId_idx" ON "CaseChange"("caseId");

-- CreateIndex
CREATE INDEX "MergedCase_repositoryId_path_idx" ON "MergedCase"("repositoryId", "path");

-- CreateIndex
CREATE INDEX "MergedCase_repositoryId_fingerprint_idx" ON "MergedCase"("repositoryId", "fingerprint");

-- CreateIndex
CREATE INDEX "MergedCase_repositoryId_isAwaited_idx" ON "MergedCase"("repositoryId", "isAwaited");

-- AddForeignKey
ALTER TABLE "CaseChange" ADD CONSTRAINT "CaseChange_caseId_fkey" FOREIGN KEY ("caseId") REFERENCES "MergedCase"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- What was merged before is kept until a worker has read the history since.
INSERT INTO "AfterMerge" ("pullRequestId", "repositoryId", "state", "isNew")
SELECT "id", "repositoryId", 'kept', true FROM "PullRequest" WHERE "state" = 'merged'
ON CONFLICT DO NOTHING;
