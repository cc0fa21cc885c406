import { SKILL_EVENTS } from "@/lib/contract/skill";
import type { Transaction } from "@/lib/record/database";
import { readEvents } from "@/lib/record/events";
import type { SettingsTable } from "@/lib/record/projections/projection";
import { columnsOf } from "./queries";

function definitionAt(seq: number): (client: Transaction) => Promise<string> {
  return async (client) => JSON.stringify((await readEvents(client, [seq]))[0]?.data?.definition);
}

export const SKILL_ROWS: SettingsTable<"Skill"> = {
  model: "Skill",
  key: ["project", "name", "version"],
  types: [...SKILL_EVENTS],
  evolve(rows, event) {
    const { seq, at, actor: authorId, actorName: authorName } = event;
    if (event.type === "skill.retired" || event.type === "skill.reinstated") {
      const isRetired = event.type === "skill.retired";
      rows.update(
        { ...columnsOf(event.data), version: event.data.version },
        { retiredAt: isRetired ? at : null, retiredBy: isRetired ? authorName : null },
      );
    }
    if (event.type !== "skill.registered") return;
    const { version, project, byAdmin = project === null } = event.data;
    rows.update({ ...columnsOf(event.data), isCurrent: true }, { isCurrent: false });
    rows.add({
      ...columnsOf(event.data),
      version,
      isCurrent: true,
      byAdmin,
      authorId,
      authorName,
      createdAt: at,
      retiredAt: null,
      retiredBy: null,
      definition: definitionAt(seq),
    });
  },
};
