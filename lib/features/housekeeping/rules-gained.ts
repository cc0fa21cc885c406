import type { ProjectUpdate } from "@/lib/contract/agents";
import { CODING_AGENTS } from "@/lib/contract/coding-agents";
import type { Rule } from "@/lib/contract/policy";
import type { Person } from "@/lib/core/actor";
import type { Names } from "@/lib/core/directory";
import { matchesRenamed } from "@/lib/core/policy/names";
import { refuseField } from "@/lib/core/refusal";
import { findAgentCalled } from "@/lib/features/agents/queries";
import { currentlyInForce } from "@/lib/features/policy/policies";
import type { App } from "@/lib/http/app";

interface Renaming {
  rules: Rule[];
  subject: "agent" | "project";
  names: Names;
}

/** A new name that would let more through needs an admin's word, given in the knowledge of it. */
export function requireNoSilentGain(
  by: Person,
  { name, gainRules }: ProjectUpdate,
  { rules, subject, names }: Renaming,
): void {
  if (name === undefined || (gainRules && by.role === "admin")) return;
  const gained = rules.filter(
    ({ then, match: { [subject]: glob } }) =>
      then === "allow" && matchesRenamed(glob, { name }, false) && !matchesRenamed(glob, names, false),
  );
  if (gained.length === 0) return;
  const cause = `As ${name}, it would be let through by ${gained.length > 1 ? "the rules" : "the rule"} ${gained.map(({ id }) => id).join(", ")}.`;
  if (by.role !== "admin") throw refuseField("forbidden", "name", `${cause} Choose another name, or ask an admin.`);
  throw refuseField("conflict", "gainRules", `${cause} Choose another name, or confirm that.`);
}

/** A rule that names a coding agent is for everyone's. Any other name in an `allow` rule is an admin's to give. */
export async function requireNoGainByNewAgent(app: App, by: Person, project: string, name: string): Promise<void> {
  if (Object.hasOwn(CODING_AGENTS, name)) return;
  const { reader, directory } = app.store;
  if (await findAgentCalled(reader, await directory.read(), { project, name, ownerId: by.id })) return;
  const { rules } = (await currentlyInForce(app, project)).policy;
  requireNoSilentGain(by, { name }, { rules, subject: "agent", names: { name: "" } });
}
