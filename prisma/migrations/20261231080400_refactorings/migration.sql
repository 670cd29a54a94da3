-- AlterTable
ALTER TABLE "Blocker" ADD COLUMN     "declaredIn" TEXT;

-- CreateTable
CREATE TABLE "Refactoring" (
    "runId" TEXT NOT NULL,
    "blockerId" INTEGER NOT NULL,
    "requestedBy" TEXT NOT NULL,

    CONSTRAINT "Refactoring_pkey" PRIMARY KEY ("runId")
);

-- CreateIndex
CREATE INDEX "Refactoring_blockerId_idx" ON "Refactoring"("blockerId");

-- AddForeignKey
ALTER TABLE "Refactoring" ADD CONSTRAINT "Refactoring_runId_fkey" FOREIGN KEY ("runId") REFERENCES "Run"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Refactoring" ADD CONSTRAINT "Refactoring_blockerId_fkey" FOREIGN KEY ("blockerId") REFERENCES "Blocker"("id") ON DELETE CASCADE ON UPDATE CASCADE;
