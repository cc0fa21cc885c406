import type { SettingsTable } from "@/lib/record/projections/projection";

export const AGENT_ROWS: SettingsTable<"Agent"> = {
  model: "Agent",
  key: ["id"],
  types: ["key.created", "agent.updated", "agent.renamed"],
  approximate: ["createdAt"],
  evolve(rows, { type, data, at: createdAt }) {
    if (type === "key.created" && data.owner.kind === "agent" && data.project !== null) {
      rows.add({ id: data.owner.id, name: data.owner.name, project: data.project, trusted: false, createdAt });
      rows.update({ id: data.owner.id }, { ownerId: data.agentOwner?.id ?? null });
    }
    if (type === "agent.renamed") rows.update({ id: data.agentId }, { name: data.name });
    // An agent that is trusted from the start is updated before it has its first key.
    if (type === "agent.updated") {
      const { agentId: id, name, project, trusted } = data;
      rows.add({ id, createdAt });
      rows.update({ id }, { name, project, trusted });
    }
  },
  release: (tx, { id = "" }) => tx.apiKey.updateMany({ where: { agentId: id }, data: { agentId: null } }),
};

export const KEY_ROWS: SettingsTable<"ApiKey"> = {
  model: "ApiKey",
  key: ["id"],
  types: ["key.created", "key.revoked"],
  approximate: ["createdAt", "revokedAt"],
  evolve(rows, { type, data, at }) {
    if (type === "key.created") {
      const { kind, id } = data.owner;
      const owner = { agentId: kind === "agent" ? id : null, userId: kind === "person" ? id : null };
      const { keyId, expiresAt = null, host = null } = data;
      rows.add({ id: keyId, ...owner, createdAt: at, revokedAt: null, expiresAt, host });
    }
    if (type === "key.revoked") rows.update({ id: data.keyId }, { revokedAt: at });
  },
  // The record never holds a key's hash, so a key that lost its row opens nothing.
  filler: ({ id }) => ({ hash: `lost ${id}`, hint: "lost" }),
};
