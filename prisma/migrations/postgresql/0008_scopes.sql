-- AlterTable
ALTER TABLE "Grant" ADD COLUMN     "agentId" TEXT,
ADD COLUMN     "ownerId" TEXT,
ADD COLUMN     "repo" TEXT,
ADD COLUMN     "run" TEXT,
ADD COLUMN     "scope" TEXT;

-- CreateIndex
CREATE INDEX "Grant_project_run_idx" ON "Grant"("project", "run");

-- CreateIndex
CREATE INDEX "Grant_createdAt_idx" ON "Grant"("createdAt");
