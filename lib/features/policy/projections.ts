import { DEFAULT_POLICY } from "@/lib/contract/policy";
import type { SettingsTable } from "@/lib/record/projections/projection";
import { rowOf } from "./grant-rows";

export const PROJECT_ROWS: SettingsTable<"Project"> = {
  model: "Project",
  key: ["name"],
  types: ["project.created", "policy.updated"],
  approximate: ["createdAt"],
  evolve(rows, { type, data, at: createdAt }) {
    if (type === "project.created") {
      rows.add({ name: data.project, policy: JSON.stringify(DEFAULT_POLICY), policyVersion: 0, createdAt });
    }
    if (type === "policy.updated") {
      rows.update({ name: data.project }, { policy: JSON.stringify(data.policy), policyVersion: data.version });
    }
  },
};

export const ORGANISATION_ROWS: SettingsTable<"OrganisationPolicy"> = {
  model: "OrganisationPolicy",
  key: ["id"],
  types: ["organisation_policy.updated"],
  evolve(rows, { type, data }) {
    if (type !== "organisation_policy.updated") return;
    rows.remove({ id: 1 });
    rows.add({ id: 1, rules: JSON.stringify(data.rules), version: data.version });
  },
};

export const GRANT_ROWS: SettingsTable<"Grant"> = {
  model: "Grant",
  key: ["id"],
  types: ["grant.created", "grant.revoked", "never.created", "never.revoked"],
  evolve(rows, { type, data, at, actorName }) {
    if (type === "grant.created" || type === "never.created") {
      // A grant of formats 1 and 2 takes the place of one with its key without an event.
      if (data.scope === undefined) rows.remove({ project: data.project, key: data.key });
      rows.add(rowOf(data, actorName, at));
    }
    if (type === "grant.revoked" || type === "never.revoked") rows.remove({ id: data.grantId });
  },
};
