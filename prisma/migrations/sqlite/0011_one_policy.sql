-- CreateTable
CREATE TABLE "BudgetUse" (
    "decisionId" TEXT NOT NULL,
    "ruleId" TEXT NOT NULL,
    "project" TEXT NOT NULL,
    "at" TEXT NOT NULL,
    "millionths" REAL NOT NULL,
    "shape" TEXT NOT NULL,
    "perPath" TEXT NOT NULL,
    "per" TEXT NOT NULL,

    PRIMARY KEY ("decisionId", "ruleId")
);

-- CreateTable
CREATE TABLE "OrganisationPolicy" (
    "id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "rules" TEXT NOT NULL,
    "version" INTEGER NOT NULL
);

-- CreateTable
CREATE TABLE "Group" (
    "name" TEXT NOT NULL PRIMARY KEY,
    "members" TEXT NOT NULL
);

-- CreateIndex
CREATE INDEX "BudgetUse_project_at_idx" ON "BudgetUse"("project", "at");
