-- CreateTable
CREATE TABLE "ChainHead" (
    "id" INTEGER NOT NULL,
    "chainId" TEXT NOT NULL,
    "seq" INTEGER NOT NULL,
    "hash" TEXT NOT NULL,

    CONSTRAINT "ChainHead_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Event" (
    "seq" INTEGER NOT NULL,
    "at" TEXT NOT NULL,
    "type" TEXT NOT NULL,
    "actor" TEXT NOT NULL,
    "decisionId" TEXT,
    "n" INTEGER,
    "dataHash" TEXT NOT NULL,
    "prev" TEXT NOT NULL,
    "hash" TEXT NOT NULL,
    "data" TEXT NOT NULL,

    CONSTRAINT "Event_pkey" PRIMARY KEY ("seq")
);

-- CreateTable
CREATE TABLE "Decision" (
    "seq" INTEGER NOT NULL,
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
    "answerSeconds" DOUBLE PRECISION,
    "fingerprint" TEXT NOT NULL,
    "idempotencyKey" TEXT,
    "requestHash" TEXT,
    "searchText" TEXT NOT NULL,
    "state" TEXT NOT NULL,

    CONSTRAINT "Decision_pkey" PRIMARY KEY ("seq")
);

-- CreateTable
CREATE TABLE "Answer" (
    "decisionId" TEXT NOT NULL,
    "n" INTEGER NOT NULL,
    "position" INTEGER NOT NULL,
    "personId" TEXT NOT NULL,
    "said" TEXT NOT NULL,
    "readSeconds" DOUBLE PRECISION NOT NULL,
    "flag" TEXT,
    "confidence" TEXT,
    "suggestion" TEXT,

    CONSTRAINT "Answer_pkey" PRIMARY KEY ("decisionId","n","position")
);

-- CreateTable
CREATE TABLE "Checkpoint" (
    "seq" INTEGER NOT NULL,
    "kid" TEXT NOT NULL,
    "hash" TEXT NOT NULL,
    "at" TEXT NOT NULL,
    "jws" TEXT NOT NULL,
    "publicKey" TEXT NOT NULL,

    CONSTRAINT "Checkpoint_pkey" PRIMARY KEY ("seq","kid")
);

-- CreateTable
CREATE TABLE "Project" (
    "name" TEXT NOT NULL,
    "policy" TEXT NOT NULL,
    "policyVersion" INTEGER NOT NULL,
    "createdAt" TEXT NOT NULL,

    CONSTRAINT "Project_pkey" PRIMARY KEY ("name")
);

-- CreateTable
CREATE TABLE "Agent" (
    "id" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "project" TEXT NOT NULL,
    "trusted" BOOLEAN NOT NULL,
    "createdAt" TEXT NOT NULL,

    CONSTRAINT "Agent_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "ApiKey" (
    "id" TEXT NOT NULL,
    "hash" TEXT NOT NULL,
    "hint" TEXT NOT NULL,
    "agentId" TEXT,
    "userId" TEXT,
    "createdAt" TEXT NOT NULL,
    "lastUsedAt" TEXT,
    "revokedAt" TEXT,

    CONSTRAINT "ApiKey_pkey" PRIMARY KEY ("id")
);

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

    CONSTRAINT "Skill_pkey" PRIMARY KEY ("project","name","version")
);

-- CreateTable
CREATE TABLE "ConfirmedValue" (
    "id" SERIAL NOT NULL,
    "decisionId" TEXT NOT NULL,
    "field" TEXT NOT NULL,
    "value" TEXT NOT NULL,
    "project" TEXT NOT NULL,
    "agentId" TEXT NOT NULL,
    "skill" TEXT,
    "runId" TEXT,
    "wasChosen" BOOLEAN NOT NULL,
    "hasFailed" BOOLEAN NOT NULL,

    CONSTRAINT "ConfirmedValue_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Grant" (
    "id" TEXT NOT NULL,
    "project" TEXT NOT NULL,
    "key" TEXT NOT NULL,
    "grantedBy" TEXT NOT NULL,
    "decisionId" TEXT NOT NULL,
    "createdAt" TEXT NOT NULL,
    "expiresAt" TEXT NOT NULL,

    CONSTRAINT "Grant_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "RuleUse" (
    "id" SERIAL NOT NULL,
    "project" TEXT NOT NULL,
    "ruleId" TEXT NOT NULL,
    "at" TEXT NOT NULL,

    CONSTRAINT "RuleUse_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Outcome" (
    "id" SERIAL NOT NULL,
    "project" TEXT NOT NULL,
    "agentId" TEXT NOT NULL,
    "fingerprint" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "succeeded" BOOLEAN NOT NULL,

    CONSTRAINT "Outcome_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Presence" (
    "serverId" TEXT NOT NULL,
    "at" TEXT NOT NULL,
    "decisionIds" TEXT NOT NULL,

    CONSTRAINT "Presence_pkey" PRIMARY KEY ("serverId")
);

-- CreateTable
CREATE TABLE "Link" (
    "id" TEXT NOT NULL,
    "hash" TEXT NOT NULL,
    "purpose" TEXT NOT NULL,
    "email" TEXT NOT NULL,
    "role" TEXT,
    "projects" TEXT,
    "status" TEXT NOT NULL,
    "createdById" TEXT NOT NULL,
    "createdAt" TEXT NOT NULL,
    "expiresAt" TEXT NOT NULL,

    CONSTRAINT "Link_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Destination" (
    "id" TEXT NOT NULL,
    "settings" TEXT NOT NULL,
    "sealed" TEXT NOT NULL,
    "createdAt" TEXT NOT NULL,
    "lastAttemptAt" TEXT,
    "lastError" TEXT,

    CONSTRAINT "Destination_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Delivery" (
    "id" TEXT NOT NULL,
    "destinationId" TEXT NOT NULL,
    "recipient" TEXT NOT NULL,
    "type" TEXT NOT NULL,
    "decisionId" TEXT,
    "title" TEXT NOT NULL,
    "payload" TEXT,
    "status" TEXT NOT NULL,
    "attempts" INTEGER NOT NULL,
    "at" TEXT NOT NULL,
    "lease" TEXT,
    "error" TEXT,
    "createdAt" TEXT NOT NULL,

    CONSTRAINT "Delivery_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Escalation" (
    "project" TEXT NOT NULL,
    "remindAfterSeconds" INTEGER,
    "escalateAfterSeconds" INTEGER,
    "backups" TEXT NOT NULL,

    CONSTRAINT "Escalation_pkey" PRIMARY KEY ("project")
);

-- CreateTable
CREATE TABLE "User" (
    "id" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "email" TEXT NOT NULL,
    "emailVerified" BOOLEAN NOT NULL,
    "image" TEXT,
    "createdAt" TIMESTAMP(3) NOT NULL,
    "updatedAt" TIMESTAMP(3) NOT NULL,
    "role" TEXT NOT NULL DEFAULT 'auditor',
    "projects" TEXT,
    "deactivatedAt" TEXT,

    CONSTRAINT "User_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Session" (
    "id" TEXT NOT NULL,
    "token" TEXT NOT NULL,
    "userId" TEXT NOT NULL,
    "expiresAt" TIMESTAMP(3) NOT NULL,
    "ipAddress" TEXT,
    "userAgent" TEXT,
    "createdAt" TIMESTAMP(3) NOT NULL,
    "updatedAt" TIMESTAMP(3) NOT NULL,

    CONSTRAINT "Session_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Account" (
    "id" TEXT NOT NULL,
    "accountId" TEXT NOT NULL,
    "providerId" TEXT NOT NULL,
    "userId" TEXT NOT NULL,
    "password" TEXT,
    "accessToken" TEXT,
    "refreshToken" TEXT,
    "idToken" TEXT,
    "accessTokenExpiresAt" TIMESTAMP(3),
    "refreshTokenExpiresAt" TIMESTAMP(3),
    "scope" TEXT,
    "createdAt" TIMESTAMP(3) NOT NULL,
    "updatedAt" TIMESTAMP(3) NOT NULL,

    CONSTRAINT "Account_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Verification" (
    "id" TEXT NOT NULL,
    "identifier" TEXT NOT NULL,
    "value" TEXT NOT NULL,
    "expiresAt" TIMESTAMP(3) NOT NULL,
    "createdAt" TIMESTAMP(3) NOT NULL,
    "updatedAt" TIMESTAMP(3) NOT NULL,

    CONSTRAINT "Verification_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE UNIQUE INDEX "Event_decisionId_n_key" ON "Event"("decisionId", "n");

-- CreateIndex
CREATE UNIQUE INDEX "Decision_id_key" ON "Decision"("id");

-- CreateIndex
CREATE INDEX "Decision_status_seq_idx" ON "Decision"("status", "seq");

-- CreateIndex
CREATE INDEX "Decision_status_expiresAt_idx" ON "Decision"("status", "expiresAt");

-- CreateIndex
CREATE INDEX "Decision_agentId_seq_idx" ON "Decision"("agentId", "seq");

-- CreateIndex
CREATE INDEX "Decision_keyId_status_idx" ON "Decision"("keyId", "status");

-- CreateIndex
CREATE INDEX "Decision_runId_status_idx" ON "Decision"("runId", "status");

-- CreateIndex
CREATE UNIQUE INDEX "Decision_agentId_idempotencyKey_key" ON "Decision"("agentId", "idempotencyKey");

-- CreateIndex
CREATE UNIQUE INDEX "Agent_project_name_key" ON "Agent"("project", "name");

-- CreateIndex
CREATE UNIQUE INDEX "ApiKey_hash_key" ON "ApiKey"("hash");

-- CreateIndex
CREATE INDEX "ConfirmedValue_decisionId_idx" ON "ConfirmedValue"("decisionId");

-- CreateIndex
CREATE INDEX "ConfirmedValue_project_skill_wasChosen_id_idx" ON "ConfirmedValue"("project", "skill", "wasChosen", "id");

-- CreateIndex
CREATE INDEX "ConfirmedValue_agentId_runId_id_idx" ON "ConfirmedValue"("agentId", "runId", "id");

-- CreateIndex
CREATE INDEX "Grant_project_expiresAt_idx" ON "Grant"("project", "expiresAt");

-- CreateIndex
CREATE INDEX "RuleUse_project_ruleId_at_idx" ON "RuleUse"("project", "ruleId", "at");

-- CreateIndex
CREATE INDEX "Outcome_project_fingerprint_id_idx" ON "Outcome"("project", "fingerprint", "id");

-- CreateIndex
CREATE INDEX "Outcome_agentId_kind_id_idx" ON "Outcome"("agentId", "kind", "id");

-- CreateIndex
CREATE UNIQUE INDEX "Link_hash_key" ON "Link"("hash");

-- CreateIndex
CREATE INDEX "Delivery_destinationId_status_at_idx" ON "Delivery"("destinationId", "status", "at");

-- CreateIndex
CREATE UNIQUE INDEX "User_email_key" ON "User"("email");

-- CreateIndex
CREATE UNIQUE INDEX "Session_token_key" ON "Session"("token");

-- CreateIndex
CREATE INDEX "Session_userId_idx" ON "Session"("userId");

-- CreateIndex
CREATE INDEX "Account_userId_idx" ON "Account"("userId");

-- AddForeignKey
ALTER TABLE "Answer" ADD CONSTRAINT "Answer_decisionId_fkey" FOREIGN KEY ("decisionId") REFERENCES "Decision"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Answer" ADD CONSTRAINT "Answer_personId_fkey" FOREIGN KEY ("personId") REFERENCES "User"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "ApiKey" ADD CONSTRAINT "ApiKey_agentId_fkey" FOREIGN KEY ("agentId") REFERENCES "Agent"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "ApiKey" ADD CONSTRAINT "ApiKey_userId_fkey" FOREIGN KEY ("userId") REFERENCES "User"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Session" ADD CONSTRAINT "Session_userId_fkey" FOREIGN KEY ("userId") REFERENCES "User"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Account" ADD CONSTRAINT "Account_userId_fkey" FOREIGN KEY ("userId") REFERENCES "User"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- A typical row is just over the 2 KB at which PostgreSQL starts to compress, which costs more than the rest of its insert.
ALTER TABLE "Event" SET (toast_tuple_target = 8160);
ALTER TABLE "Decision" SET (toast_tuple_target = 8160);
