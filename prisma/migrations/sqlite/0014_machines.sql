ALTER TABLE "ApiKey" ADD COLUMN "expiresAt" TEXT;
ALTER TABLE "ApiKey" ADD COLUMN "host" TEXT;
ALTER TABLE "ApiKey" ADD COLUMN "installation" TEXT;

CREATE TABLE "ConnectCode" (
    "hash" TEXT NOT NULL PRIMARY KEY,
    "code" TEXT NOT NULL,
    "request" TEXT NOT NULL,
    "address" TEXT NOT NULL,
    "status" TEXT NOT NULL,
    "createdAt" TEXT NOT NULL,
    "expiresAt" TEXT NOT NULL,
    "sessionId" TEXT,
    "project" TEXT
);
CREATE UNIQUE INDEX "ConnectCode_code_key" ON "ConnectCode"("code");
