-- CreateTable
CREATE TABLE "DecisionState" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "state" TEXT NOT NULL
);

INSERT INTO "DecisionState" ("id", "state") SELECT "id", "state" FROM "Decision" ORDER BY "seq";

-- RedefineTables
PRAGMA defer_foreign_keys=ON;
PRAGMA foreign_keys=OFF;
CREATE TABLE "new_Decision" (
    "seq" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "id" TEXT NOT NULL,
    "agentId" TEXT NOT NULL,
    "agentName" TEXT NOT NULL,
    "keyId" TEXT NOT NULL,
    "project" TEXT NOT NULL,
    "runId" TEXT,
    "batchId" TEXT,
    "skill" TEXT,
    "status" TEXT NOT NULL,
    "risk" TEXT NOT NULL,
    "decidedBy" TEXT,
    "outcome" TEXT,
    "createdAt" TEXT NOT NULL,
    "expiresAt" TEXT,
    "settledAt" TEXT,
    "answerSeconds" REAL,
    "fingerprint" TEXT NOT NULL,
    "idempotencyKey" TEXT,
    "requestHash" TEXT,
    "searchText" TEXT NOT NULL
);
INSERT INTO "new_Decision" ("agentId", "agentName", "answerSeconds", "batchId", "createdAt", "decidedBy", "expiresAt", "fingerprint", "id", "idempotencyKey", "keyId", "outcome", "project", "requestHash", "risk", "runId", "searchText", "seq", "settledAt", "skill", "status") SELECT "agentId", "agentName", "answerSeconds", "batchId", "createdAt", "decidedBy", "expiresAt", "fingerprint", "id", "idempotencyKey", "keyId", "outcome", "project", "requestHash", "risk", "runId", "searchText", "seq", "settledAt", "skill", "status" FROM "Decision";
DROP TABLE "Decision";
ALTER TABLE "new_Decision" RENAME TO "Decision";
CREATE UNIQUE INDEX "Decision_id_key" ON "Decision"("id");
CREATE INDEX "Decision_status_seq_idx" ON "Decision"("status", "seq");
CREATE INDEX "Decision_status_expiresAt_idx" ON "Decision"("status", "expiresAt");
CREATE INDEX "Decision_agentId_seq_idx" ON "Decision"("agentId", "seq");
CREATE INDEX "Decision_keyId_status_idx" ON "Decision"("keyId", "status");
CREATE INDEX "Decision_runId_status_idx" ON "Decision"("runId", "status");
CREATE UNIQUE INDEX "Decision_agentId_idempotencyKey_key" ON "Decision"("agentId", "idempotencyKey");
PRAGMA foreign_keys=ON;
PRAGMA defer_foreign_keys=OFF;
