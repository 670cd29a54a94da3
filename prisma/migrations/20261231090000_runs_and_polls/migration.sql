-- AlterTable
ALTER TABLE "Repository" ADD COLUMN     "polledTo" TIMESTAMPTZ;

-- AlterTable
ALTER TABLE "TestedCommit" ADD COLUMN     "runs" JSONB NOT NULL DEFAULT '[]';
