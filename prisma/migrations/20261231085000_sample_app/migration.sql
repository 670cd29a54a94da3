-- AlterTable
ALTER TABLE "Repository" ADD COLUMN     "isSample" BOOLEAN NOT NULL DEFAULT false;
