-- CreateEnum
CREATE TYPE "FlakeStage" AS ENUM ('waiting', 'reproducing', 'fixing', 'removing', 'fixed', 'removed', 'stopped');

-- AlterTable
ALTER TABLE "Flake" ADD COLUMN     "askedBy" TEXT,
ADD COLUMN     "needsPerson" BOOLEAN NOT NULL DEFAULT false,
ADD COLUMN     "reason" TEXT,
ADD COLUMN     "runId" TEXT,
ADD COLUMN     "setbacks" INTEGER NOT NULL DEFAULT 0,
ADD COLUMN     "stage" "FlakeStage" NOT NULL DEFAULT 'waiting',
ADD COLUMN     "stageSince" TIMESTAMPTZ NOT NULL DEFAULT CURRENT_TIMESTAMP,
ADD COLUMN     "whyRemove" TEXT;

-- CreateIndex
CREATE INDEX "Flake_runId_idx" ON "Flake"("runId");

-- AddForeignKey
ALTER TABLE "Flake" ADD CONSTRAINT "Flake_runId_fkey" FOREIGN KEY ("runId") REFERENCES "Run"("id") ON DELETE SET NULL ON UPDATE CASCADE;
