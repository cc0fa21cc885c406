import { type Actor, type AgentActor, canSeeProject } from "@/lib/core/actor";
import { Refusal } from "@/lib/core/refusal";
import { findAgentCalled } from "@/lib/features/agents/queries";
import type { App } from "@/lib/http/app";

export interface Impersonation {
  project?: string;
  agent?: string;
}

/** A person's trial is judged as if the named agent (their own before a shared one), or else an untrusted one, had sent it. */
export async function askerFor(
  { store }: App,
  actor: Actor,
  { project = "default", agent }: Impersonation,
): Promise<AgentActor> {
  if (actor.kind === "agent") return actor;
  if (!canSeeProject(actor, project)) throw new Refusal("not_found", `There is no project ${project}.`);
  const directory = await store.directory.read();
  const known =
    agent === undefined
      ? null
      : ((await findAgentCalled(store.reader, directory, { project, name: agent, ownerId: actor.id })) ??
        (await findAgentCalled(store.reader, directory, { project, name: agent, ownerId: null })));
  return {
    kind: "agent",
    id: actor.id,
    name: agent ?? "agent",
    trusted: false,
    ...known,
    owner: known?.owner ?? undefined,
    project,
    credential: actor.credential,
  };
}
