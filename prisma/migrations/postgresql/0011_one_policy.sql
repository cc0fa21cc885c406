-- CreateTable
CREATE TABLE "BudgetUse" (
    "decisionId" TEXT NOT NULL,
    "ruleId" TEXT NOT NULL,
    "project" TEXT NOT NULL,
    "at" TEXT NOT NULL,
    "millionths" DOUBLE PRECISION NOT NULL,
    "shape" TEXT NOT NULL,
    "perPath" TEXT NOT NULL,
    "per" TEXT NOT NULL,

    CONSTRAINT "BudgetUse_pkey" PRIMARY KEY ("decisionId", "ruleId")
);

-- CreateTable
CREATE TABLE "OrganisationPolicy" (
    "id" INTEGER NOT NULL,
    "rules" TEXT NOT NULL,
    "version" INTEGER NOT NULL,

    CONSTRAINT "OrganisationPolicy_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Group" (
    "name" TEXT NOT NULL,
    "members" TEXT NOT NULL,

    CONSTRAINT "Group_pkey" PRIMARY KEY ("name")
);

-- CreateIndex
CREATE INDEX "BudgetUse_project_at_idx" ON "BudgetUse"("project", "at");
