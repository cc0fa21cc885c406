ALTER TABLE "Agent" ADD COLUMN "ownerId" TEXT
    CONSTRAINT "Agent_ownerId_fkey" REFERENCES "User" ("id") ON DELETE SET NULL ON UPDATE CASCADE;
DROP INDEX "Agent_project_name_key";
CREATE UNIQUE INDEX "Agent_project_name_ownerId_key" ON "Agent"("project", "name", "ownerId");

CREATE TABLE "Guest" (
    "decisionId" TEXT NOT NULL,
    "email" TEXT NOT NULL,

    PRIMARY KEY ("decisionId", "email"),
    CONSTRAINT "Guest_decisionId_fkey" FOREIGN KEY ("decisionId") REFERENCES "Decision" ("id") ON DELETE RESTRICT ON UPDATE CASCADE
);
