-- AlterTable
ALTER TABLE "Grant" ADD COLUMN "agentId" TEXT;
ALTER TABLE "Grant" ADD COLUMN "ownerId" TEXT;
ALTER TABLE "Grant" ADD COLUMN "repo" TEXT;
ALTER TABLE "Grant" ADD COLUMN "run" TEXT;
ALTER TABLE "Grant" ADD COLUMN "scope" TEXT;

-- CreateIndex
CREATE INDEX "Grant_project_run_idx" ON "Grant"("project", "run");

-- CreateIndex
CREATE INDEX "Grant_createdAt_idx" ON "Grant"("createdAt");
