-- AlterTable
ALTER TABLE "Skill" ADD COLUMN "byAdmin" BOOLEAN NOT NULL DEFAULT false;
ALTER TABLE "Skill" ADD COLUMN "retiredAt" TEXT;
ALTER TABLE "Skill" ADD COLUMN "retiredBy" TEXT;

UPDATE "Skill" SET "byAdmin" = true WHERE "project" = '*';
