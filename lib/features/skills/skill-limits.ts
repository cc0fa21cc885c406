import { LIMITS, MIB } from "@/lib/contract/limits";
import { Refusal } from "@/lib/core/refusal";
import type { Transaction } from "@/lib/record/database";
import { columnsOf, type SkillHead } from "./queries";

/** Counted for each author, so that one agent cannot use up the room of the others in its project. Retired skills take none. */
export async function requireRoomForSkill(tx: Transaction, skill: SkillHead, definition: string): Promise<void> {
  const { project, name } = columnsOf(skill);
  const { version, authorId } = skill;
  if (version > LIMITS.versionsPerSkill) {
    const limit = LIMITS.versionsPerSkill.toLocaleString("en");
    throw new Refusal("conflict", `${name} has the limit of ${limit} versions. Register it under a new name.`);
  }
  const [others] = await tx.$queryRaw<{ count: number | bigint; bytes: number | bigint | null }[]>`
    SELECT COUNT(*) AS "count", SUM(octet_length("definition")) AS "bytes" FROM "Skill"
    WHERE "project" = ${project} AND "isCurrent" AND "retiredAt" IS NULL
      AND "name" <> ${name} AND "authorId" = ${authorId}`;
  if (Number(others?.count) >= LIMITS.skills) {
    const limit = LIMITS.skills.toLocaleString("en");
    throw new Refusal(
      "conflict",
      `You have the limit of ${limit} skills. Have some retired, or give a one-off \`schema\` in the request instead.`,
    );
  }
  if (Number(others?.bytes) + Buffer.byteLength(definition) > LIMITS.skillBytes) {
    const cause = `Your skills would come to more than the limit of ${LIMITS.skillBytes / MIB} MiB.`;
    throw new Refusal("too_large", `${cause} Register smaller versions of some.`);
  }
}
