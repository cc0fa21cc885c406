import type { SettingsTable } from "@/lib/record/projections/projection";
import { writeProjects } from "./members";

export const USER_ROWS: SettingsTable<"User"> = {
  model: "User",
  key: ["id"],
  types: ["user.added", "user.updated"],
  approximate: ["deactivatedAt"],
  evolve(rows, { type, data, at }) {
    if (type === "user.added") {
      const { userId: id, email, name, role, projects } = data;
      rows.add({ id, email, name, role, projects: writeProjects(projects ?? "all"), deactivatedAt: null });
    }
    if (type === "user.updated" && "role" in data) {
      const { userId: id, email, name, role, projects, active } = data;
      rows.update({ id }, { email, name, role, projects: writeProjects(projects), deactivatedAt: active ? null : at });
    }
  },
  // Someone whose row was lost has no password until an admin resets it.
  filler: () => ({ emailVerified: false, createdAt: new Date(), updatedAt: new Date() }),
  async release(tx, { id: userId = "" }) {
    await tx.session.deleteMany({ where: { userId } });
    await tx.account.deleteMany({ where: { userId } });
    await tx.passkey.deleteMany({ where: { userId } });
    await tx.answer.deleteMany({ where: { personId: userId } });
  },
};
