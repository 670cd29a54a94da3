-- AlterTable
ALTER TABLE "PullRequest" ADD COLUMN     "replaced" TEXT[] DEFAULT ARRAY[]::TEXT[];
