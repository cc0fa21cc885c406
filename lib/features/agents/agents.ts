import type { Agent } from "@/lib/contract/agents";
import { type Author, type Person, showOwner } from "@/lib/core/actor";
import { describeKept } from "@/lib/core/directory";
import type { App } from "@/lib/http/app";
import type { Commit } from "@/lib/record/commit";
import type { Agent as AgentRow } from "@/lib/record/generated/sqlite/client";
import { findKeys } from "./keys";
import { type AgentWithOwner, findAgents, saveTrust } from "./queries";

export async function setTrust(commit: Commit, agent: AgentRow, trusted: boolean, by: Author): Promise<void> {
  if (agent.trusted === trusted) return;
  const { id, name, project } = agent;
  await saveTrust(commit.tx, id, trusted);
  commit.record({ type: "agent.updated", by, data: { agentId: id, name, project, trusted } });
}

export async function presentAgent(app: App, { id, name, project, owner, trusted }: AgentWithOwner): Promise<Agent> {
  const keys = await findKeys(app, { agentId: id });
  const uses = keys.flatMap(({ lastUsedAt }) => lastUsedAt ?? []).sort();
  const kept = describeKept((await app.store.directory.read()).agents.get(id));
  return { id, name, project, owner: showOwner(owner), trusted, ...kept, lastSeenAt: uses.at(-1) ?? null, keys };
}

export async function listAgents(app: App, { projects }: Person): Promise<Agent[]> {
  const rows = await findAgents(app.store.reader, { project: { in: projects ?? undefined } });
  return Promise.all(rows.map((row) => presentAgent(app, row)));
}
