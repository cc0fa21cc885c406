import type { Agent, AgentUpdate } from "@/lib/contract/agents";
import { canSeeProject, type Person } from "@/lib/core/actor";
import { Refusal, refuseField } from "@/lib/core/refusal";
import { presentAgent, setTrust } from "@/lib/features/agents/agents";
import { revokeKeysOf } from "@/lib/features/agents/keys";
import { type AgentWithOwner, findAgent, findAgentCalled, saveAgentName } from "@/lib/features/agents/queries";
import { applyPolicyToWaiting } from "@/lib/features/decisions/apply-policy";
import { currentlyInForce } from "@/lib/features/policy/policies";
import type { App } from "@/lib/http/app";
import type { Transaction } from "@/lib/record/database";
import { directoryIn } from "@/lib/record/directory";
import { applyHolds, verbFor } from "./holds";
import { requireNoSilentGain } from "./rules-gained";

async function loadManaged(client: Transaction, by: Person, id: string): Promise<AgentWithOwner> {
  const agent = await findAgent(client, id);
  if (agent && (by.role === "admin" || (agent.ownerId === by.id && canSeeProject(by, agent.project)))) return agent;
  throw new Refusal("not_found", `There is no agent ${id}${by.role === "admin" ? "" : " of yours"}.`);
}

export async function updateAgent(app: App, by: Person, id: string, update: AgentUpdate): Promise<Agent> {
  const { store } = app;
  if (update.trusted !== undefined && by.role !== "admin")
    throw new Refusal("forbidden", "Only an admin can trust an agent.");
  const { project } = await loadManaged(store.reader, by, id);
  const { rules } = (await currentlyInForce(app, project)).policy;

  const agent = await store.write(async (commit) => {
    const before = await loadManaged(commit.tx, by, id);
    const directory = await directoryIn(commit);
    const { name = before.name, trusted = before.trusted } = update;
    const data = { agentId: id, project, name };
    if (name !== before.name) {
      const holder = await findAgentCalled(commit.tx, directory, { ...before, name });
      if (holder && holder.id !== id)
        throw refuseField("conflict", "name", `Another agent in this project has or had the name ${name}.`);
      requireNoSilentGain(by, update, { rules, subject: "agent", names: directory.namesOf(before) });
      await saveAgentName(commit.tx, id, name);
      commit.record({ type: "agent.renamed", by, data: { ...data, previous: before.name } });
    }
    await setTrust(commit, { ...before, name }, trusted, by);
    const verb = verbFor(by, update.state, directory.agents.get(id)?.hold);
    if (verb) commit.record({ type: `agent.${verb}`, by, data });
    if (verb === "retired") await revokeKeysOf(commit, by, { ...before, name });
    return { ...before, name, trusted };
  });

  // If another process wrote just before, the feed has yet to tell of this commit.
  await store.feed.catchUp();
  if (update.state === "active" || update.state === "retired") await applyHolds(app, { agentId: id });
  if (update.name !== undefined) await applyPolicyToWaiting(app, project, { agentId: id });
  return presentAgent(app, agent);
}
