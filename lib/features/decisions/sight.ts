import { EVERYONE } from "@/lib/contract/owner";
import type { Actor } from "@/lib/core/actor";
import { agentIdsOf, ownedBy, UNOWNED } from "@/lib/features/agents/queries";
import type { Prisma } from "@/lib/record/generated/sqlite/client";
import type { Store } from "@/lib/record/store";

/** What a caller may see. With no key, it is everything. */
export interface Sight {
  agentId?: string;
  projects?: string[] | null;
  /** Of owned agents, an approver sees their own, and the decisions on which they are a guest. */
  approver?: { email: string; agentIds: string[] };
}

/** With `isOnlyTheirs`, an admin or an auditor looks as an approver does. */
export async function sightOf(store: Store, actor: Actor, isOnlyTheirs = false): Promise<Sight> {
  if (actor.kind === "agent") return { agentId: actor.id };
  const { id, email, role, projects } = actor;
  return role === "approver" || isOnlyTheirs
    ? { projects, approver: { email, agentIds: await agentIdsOf(store, { id }) } }
    : { projects };
}

/** `canSee` says the same of a state. */
export function visibleWhere({ agentId, projects, approver }: Sight): Prisma.DecisionWhereInput {
  return {
    agentId,
    project: { in: projects ?? undefined },
    OR: approver && [
      { agentId: UNOWNED },
      { agentId: { in: approver.agentIds } },
      { guests: { some: { email: { in: [approver.email, EVERYONE] } } } },
    ],
  };
}

/** No project has an empty name. Asking for one keeps SQLite from reading an agent's whole history by its index. */
export async function ownerWhere(store: Store, owner: string | undefined): Promise<Prisma.DecisionWhereInput> {
  return owner === undefined ? {} : { OR: [{ agentId: await ownedBy(store, owner) }, { project: "" }] };
}
