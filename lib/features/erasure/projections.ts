import type { SettingsTable } from "@/lib/record/projections/projection";
import { rowsOfRetention } from "./retention";

export const RETENTION_ROWS: SettingsTable<"Retention"> = {
  model: "Retention",
  key: ["project", "kind"],
  types: ["retention.updated"],
  evolve(rows, { type, data }) {
    if (type !== "retention.updated") return;
    rows.remove({ project: data.project });
    for (const setting of rowsOfRetention(data)) rows.add(setting);
  },
  filler: () => ({ sweptSeq: 0 }),
};
