-- The runs that are already on record are counted before the server listens.
UPDATE "ChainHead" SET "rebuiltThrough" = 0;

ALTER TABLE "Decision" ADD COLUMN "contextSeq" INTEGER;

CREATE TABLE "Run" (
    "runId" TEXT NOT NULL,
    "agentId" TEXT NOT NULL,
    "digest" TEXT NOT NULL,
    "agentName" TEXT NOT NULL,
    "project" TEXT NOT NULL,
    "lastSeq" INTEGER NOT NULL,
    "calls" INTEGER NOT NULL,
    "asked" INTEGER NOT NULL,
    "waiting" INTEGER NOT NULL,
    "denied" INTEGER NOT NULL,
    "failed" INTEGER NOT NULL,

    CONSTRAINT "Run_pkey" PRIMARY KEY ("runId", "agentId")
);
CREATE INDEX "Run_lastSeq_idx" ON "Run"("lastSeq");

CREATE TABLE "RunText" (
    "seq" INTEGER NOT NULL,
    "runId" TEXT NOT NULL,
    "agentId" TEXT NOT NULL,
    "searchText" TEXT,

    CONSTRAINT "RunText_pkey" PRIMARY KEY ("seq")
);
CREATE INDEX "RunText_runId_idx" ON "RunText"("runId");

CREATE TABLE "RunHold" (
    "agentId" TEXT NOT NULL,
    "digest" TEXT NOT NULL,
    "state" TEXT NOT NULL,
    "by" TEXT NOT NULL,
    "at" TEXT NOT NULL,
    "noteSeq" INTEGER,
    "stoppedAt" TEXT,

    CONSTRAINT "RunHold_pkey" PRIMARY KEY ("agentId", "digest")
);
