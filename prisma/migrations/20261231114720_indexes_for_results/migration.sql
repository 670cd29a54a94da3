-- CreateIndex
CREATE INDEX "Run_repositoryId_pullRequestId_createdAt_costUsd_idx" ON "Run"("repositoryId", "pullRequestId", "createdAt", "costUsd");

-- CreateIndex
CREATE INDEX "SeenReview_pullRequestId_seenAt_idx" ON "SeenReview"("pullRequestId", "seenAt");
