CREATE INDEX "Decision_observed_idx" ON "Decision"("agentId", "seq") WHERE "status" = 'cancelled' AND "decidedBy" = 'rule' AND "erasedAt" IS NULL;
