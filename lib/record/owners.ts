import type { Owner } from "@/lib/contract/owner";
import { isOwnedAgent } from "@/lib/core/actor";
import type { Transaction } from "./database";

export const AS_OWNER = { select: { id: true, name: true, email: true } } as const;

/** By the agent's id. It makes no query unless one of them is owned. */
export async function findOwners(client: Transaction, agentIds: string[]): Promise<Map<string, Owner>> {
  const ids = [...new Set(agentIds.filter(isOwnedAgent))];
  if (ids.length === 0) return new Map();
  const agents = await client.agent.findMany({ where: { id: { in: ids } }, select: { id: true, owner: AS_OWNER } });
  return new Map(agents.flatMap(({ id, owner }) => (owner ? [[id, owner]] : [])));
}
