-- The old events stand aside, and lib/record/upgrade/move-events.ts moves them over before the next migration.
-- A server that is still running must finish its commit first.
LOCK TABLE "ChainHead" IN EXCLUSIVE MODE;

DROP TABLE "DecisionState";
DROP INDEX "Event_decisionId_n_key";
ALTER TABLE "Event" RENAME TO "OldEvent";
ALTER TABLE "OldEvent" RENAME CONSTRAINT "Event_pkey" TO "OldEvent_pkey";

CREATE TABLE "Event" (
    "seq" INTEGER NOT NULL,
    "at" TEXT NOT NULL,
    "type" TEXT NOT NULL,
    "actor" TEXT NOT NULL,
    "decisionId" TEXT,
    "n" INTEGER,
    "dataHash" BYTEA NOT NULL,
    "hash" BYTEA NOT NULL,

    CONSTRAINT "Event_pkey" PRIMARY KEY ("seq") WITH (fillfactor = 100)
);
-- An index fills its pages only where it grows at its end. With the events of no decision there, each would stay half empty.
CREATE UNIQUE INDEX "Event_decisionId_n_key" ON "Event"("decisionId" NULLS FIRST, "n");

CREATE TABLE "Content" (
    "seq" INTEGER NOT NULL,
    "size" INTEGER NOT NULL,
    "body" BYTEA NOT NULL,

    CONSTRAINT "Content_pkey" PRIMARY KEY ("seq") WITH (fillfactor = 100)
);

-- A body is compressed already.
ALTER TABLE "Content" ALTER COLUMN "body" SET STORAGE EXTERNAL;

DROP INDEX "Decision_status_expiresAt_idx";
DROP INDEX "Decision_keyId_status_idx";
DROP INDEX "Decision_agentId_idempotencyKey_key";
ALTER TABLE "Decision" ADD COLUMN "keyDigest" BYTEA;
ALTER TABLE "Decision" ADD COLUMN "requestDigest" BYTEA;
ALTER TABLE "Decision" ADD COLUMN "outcomeSeq" INTEGER;
ALTER TABLE "Decision" ADD COLUMN "outcomeKind" TEXT;

-- These follow from the events, and are filled again before the server listens.
ALTER TABLE "ChainHead" ADD COLUMN "rebuiltThrough" INTEGER;
UPDATE "ChainHead" SET "rebuiltThrough" = 0;
DROP TABLE "Outcome";
DROP TABLE "ConfirmedValue";
DROP TABLE "RuleUse";

CREATE TABLE "ConfirmedValue" (
    "decisionId" TEXT NOT NULL,
    "seq" INTEGER NOT NULL,
    "field" TEXT NOT NULL,
    "value" TEXT NOT NULL,
    "project" TEXT NOT NULL,
    "agentId" TEXT NOT NULL,
    "skill" TEXT,
    "runId" TEXT,
    "wasChosen" BOOLEAN NOT NULL,
    "hasFailed" BOOLEAN NOT NULL,

    CONSTRAINT "ConfirmedValue_pkey" PRIMARY KEY ("decisionId", "field")
);
CREATE INDEX "ConfirmedValue_project_skill_wasChosen_seq_idx" ON "ConfirmedValue"("project", "skill", "wasChosen", "seq");
CREATE INDEX "ConfirmedValue_agentId_runId_seq_idx" ON "ConfirmedValue"("agentId", "runId", "seq");

CREATE TABLE "RuleUse" (
    "decisionId" TEXT NOT NULL,
    "ruleId" TEXT NOT NULL,
    "project" TEXT NOT NULL,
    "at" TEXT NOT NULL,

    CONSTRAINT "RuleUse_pkey" PRIMARY KEY ("decisionId", "ruleId")
);
CREATE INDEX "RuleUse_project_ruleId_at_idx" ON "RuleUse"("project", "ruleId", "at");
