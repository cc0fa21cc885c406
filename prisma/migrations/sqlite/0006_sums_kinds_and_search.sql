-- All of this follows from the events, and is filled before the server listens.
UPDATE "ChainHead" SET "rebuiltThrough" = 0;

CREATE TABLE "DailySum" (
    "kind" TEXT NOT NULL,
    "day" TEXT NOT NULL,
    "project" TEXT NOT NULL,
    "key" TEXT NOT NULL,
    "count" INTEGER NOT NULL,

    PRIMARY KEY ("kind", "day", "project", "key")
) WITHOUT ROWID;
CREATE INDEX "DailySum_day_idx" ON "DailySum"("day");

CREATE TABLE "DailyRepeat" (
    "fingerprint" TEXT NOT NULL,
    "day" TEXT NOT NULL,
    "project" TEXT NOT NULL,
    "total" INTEGER NOT NULL,
    "approved" INTEGER NOT NULL,

    PRIMARY KEY ("fingerprint", "day", "project")
) WITHOUT ROWID;
CREATE INDEX "DailyRepeat_day_total_idx" ON "DailyRepeat"("day", "total");

ALTER TABLE "Decision" ADD COLUMN "cardKind" TEXT;

ALTER TABLE "Decision" DROP COLUMN "searchText";
ALTER TABLE "Decision" ADD COLUMN "searchText" TEXT;
ALTER TABLE "Decision" ADD COLUMN "searchSignature" TEXT;
CREATE INDEX "Decision_decidedBy_seq_idx" ON "Decision"("decidedBy", "seq") WHERE "searchSignature" IS NOT NULL;

-- The index of what people were asked. lib/record/search/asked-index.ts repeats its condition and its text.
CREATE VIRTUAL TABLE asked_index USING fts5(
    text, content = '', detail = none, columnsize = 0, tokenize = 'trigram case_sensitive 1'
);
-- Otherwise a deleted entry is only marked as such.
INSERT INTO asked_index (asked_index, rank) VALUES ('secure-delete', 1);

CREATE TRIGGER asked_index_insert AFTER INSERT ON "Decision"
WHEN new."status" <> 'pending' AND COALESCE(new."decidedBy", '') <> 'rule' AND new."searchText" IS NOT NULL
BEGIN
    INSERT INTO asked_index (rowid, text) VALUES (new."seq", new."id" || ' ' || new."searchText");
END;

CREATE TRIGGER asked_index_update AFTER UPDATE ON "Decision"
WHEN (old."seq", old."id", old."status", old."decidedBy", old."searchText")
    IS NOT (new."seq", new."id", new."status", new."decidedBy", new."searchText")
BEGIN
    INSERT INTO asked_index (asked_index, rowid, text) SELECT 'delete', old."seq", old."id" || ' ' || old."searchText"
    WHERE old."status" <> 'pending' AND COALESCE(old."decidedBy", '') <> 'rule' AND old."searchText" IS NOT NULL;
    INSERT INTO asked_index (rowid, text) SELECT new."seq", new."id" || ' ' || new."searchText"
    WHERE new."status" <> 'pending' AND COALESCE(new."decidedBy", '') <> 'rule' AND new."searchText" IS NOT NULL;
END;

CREATE TRIGGER asked_index_delete AFTER DELETE ON "Decision"
WHEN old."status" <> 'pending' AND COALESCE(old."decidedBy", '') <> 'rule' AND old."searchText" IS NOT NULL
BEGIN
    INSERT INTO asked_index (asked_index, rowid, text) VALUES ('delete', old."seq", old."id" || ' ' || old."searchText");
END;
