-- All of this follows from the events, and is filled before the server listens.
UPDATE "ChainHead" SET "rebuiltThrough" = 0;

CREATE TABLE "DailySum" (
    "kind" TEXT NOT NULL,
    "day" TEXT NOT NULL,
    "project" TEXT NOT NULL,
    "key" TEXT NOT NULL,
    "count" INTEGER NOT NULL,

    CONSTRAINT "DailySum_pkey" PRIMARY KEY ("kind", "day", "project", "key")
);
CREATE INDEX "DailySum_day_idx" ON "DailySum"("day");

CREATE TABLE "DailyRepeat" (
    "fingerprint" TEXT NOT NULL,
    "day" TEXT NOT NULL,
    "project" TEXT NOT NULL,
    "total" INTEGER NOT NULL,
    "approved" INTEGER NOT NULL,

    CONSTRAINT "DailyRepeat_pkey" PRIMARY KEY ("fingerprint", "day", "project")
);
CREATE INDEX "DailyRepeat_day_total_idx" ON "DailyRepeat"("day", "total");

ALTER TABLE "Decision" ADD COLUMN "cardKind" TEXT;

ALTER TABLE "Decision" DROP COLUMN "searchText";
ALTER TABLE "Decision" ADD COLUMN "searchText" TEXT;
ALTER TABLE "Decision" ADD COLUMN "searchSignature" TEXT;
CREATE INDEX "Decision_decidedBy_seq_idx" ON "Decision"("decidedBy", "seq") WHERE "searchSignature" IS NOT NULL;

-- The index of what people were asked. lib/record/search/asked-index.ts repeats its condition and its text.
-- Trigrams share 1,024 keys, since the thousands in random ids would double its size. A search checks each row that it finds.
CREATE FUNCTION trigram_hashes(text) RETURNS integer[] LANGUAGE sql IMMUTABLE STRICT COST 10000
AS 'SELECT ARRAY(SELECT hashtext(substr($1, place, 3)) & 1023 FROM generate_series(1, length($1) - 2) AS place)';

-- Every search reads the whole list of entries that are still to be filed, so that is kept short.
CREATE INDEX asked_index ON "Decision" USING gin (trigram_hashes("id" || ' ' || "searchText"))
WITH (gin_pending_list_limit = 128)
WHERE "status" <> 'pending' AND COALESCE("decidedBy", '') <> 'rule' AND "searchText" IS NOT NULL;
