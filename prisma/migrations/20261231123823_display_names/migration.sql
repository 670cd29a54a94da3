-- AlterTable
ALTER TABLE "MergedCase" ADD COLUMN     "displayName" TEXT;
