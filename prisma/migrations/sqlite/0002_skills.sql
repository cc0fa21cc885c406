-- CreateTable
CREATE TABLE "Skill" (
    "project" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "version" INTEGER NOT NULL,
    "isCurrent" BOOLEAN NOT NULL,
    "definition" TEXT NOT NULL,
    "authorId" TEXT NOT NULL,
    "authorName" TEXT NOT NULL,
    "createdAt" TEXT NOT NULL,

    PRIMARY KEY ("project", "name", "version")
);

-- CreateTable
CREATE TABLE "ConfirmedValue" (
    "id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "decisionId" TEXT NOT NULL,
    "field" TEXT NOT NULL,
    "value" TEXT NOT NULL,
    "project" TEXT NOT NULL,
    "agentId" TEXT NOT NULL,
    "skill" TEXT,
    "runId" TEXT,
    "wasChosen" BOOLEAN NOT NULL,
    "hasFailed" BOOLEAN NOT NULL
);

-- CreateIndex
CREATE INDEX "ConfirmedValue_decisionId_idx" ON "ConfirmedValue"("decisionId");

-- CreateIndex
CREATE INDEX "ConfirmedValue_project_skill_wasChosen_id_idx" ON "ConfirmedValue"("project", "skill", "wasChosen", "id");

-- CreateIndex
CREATE INDEX "ConfirmedValue_agentId_runId_id_idx" ON "ConfirmedValue"("agentId", "runId", "id");
