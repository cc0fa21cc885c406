-- A server that is still running must not commit between the copy and the drop.
LOCK TABLE "Decision" IN ACCESS EXCLUSIVE MODE;

-- CreateTable
CREATE TABLE "DecisionState" (
    "id" TEXT NOT NULL,
    "state" TEXT NOT NULL,

    CONSTRAINT "DecisionState_pkey" PRIMARY KEY ("id")
);

-- A typical row is just over the 2 KB at which PostgreSQL starts to compress, which costs more than the rest of its insert.
ALTER TABLE "DecisionState" SET (toast_tuple_target = 8160);

INSERT INTO "DecisionState" ("id", "state") SELECT "id", "state" FROM "Decision" ORDER BY "seq";

-- AlterTable
ALTER TABLE "Decision" DROP COLUMN "state";
