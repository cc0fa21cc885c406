import { canSeeProject, isOwnedAgent, type Person } from "@/lib/core/actor";
import { agentIdsOf } from "@/lib/features/agents/queries";
import type { Store } from "@/lib/record/store";

/** A scope, a never or a steering of a run, as a row or an event names it. */
export interface Reach {
  project: string;
  agentId?: string | null;
  ownerId?: string | null;
}

/** What reaches only another person's agents is private like their cards. What reaches a whole project is everyone's. */
export async function grantsSeenBy(store: Store, person: Person): Promise<(reach: Reach) => boolean> {
  if (person.role !== "approver") return ({ project }) => canSeeProject(person, project);
  const own = await agentIdsOf(store, { id: person.id });
  return ({ project, agentId, ownerId }) =>
    canSeeProject(person, project) &&
    (!ownerId || ownerId === person.id) &&
    (!agentId || !isOwnedAgent(agentId) || own.includes(agentId));
}
