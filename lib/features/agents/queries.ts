import { NO_OWNER, type Owner } from "@/lib/contract/owner";
import { OWNED_AGENT_PREFIX } from "@/lib/core/actor";
import type { Directory } from "@/lib/core/directory";
import type { Transaction } from "@/lib/record/database";
import type { Agent, ApiKey, Prisma, User } from "@/lib/record/generated/sqlite/client";
import { newId } from "@/lib/record/ids";
import { AS_OWNER } from "@/lib/record/owners";
import type { Store } from "@/lib/record/store";

export type AgentWithOwner = Agent & { owner: Owner | null };
export type HeldKey = ApiKey & { agent: AgentWithOwner | null; user: User | null };

/** A condition on an agent's id. */
export const UNOWNED = { not: { startsWith: OWNED_AGENT_PREFIX } } as const;

const WITH_OWNER = { owner: AS_OWNER } as const;
const WITH_HOLDER = { agent: { include: WITH_OWNER }, user: true } as const;

export function findAgent(client: Transaction, id: string): Promise<AgentWithOwner | null> {
  return client.agent.findUnique({ where: { id }, include: WITH_OWNER });
}

export function findAgents(client: Transaction, where: Prisma.AgentWhereInput = {}): Promise<AgentWithOwner[]> {
  return client.agent.findMany({
    where,
    include: WITH_OWNER,
    orderBy: [{ project: "asc" }, { name: "asc" }, { id: "asc" }],
  });
}

/** The ids of a person's agents, by the person's id or email. Cached, because each of an approver's lists asks. */
export function agentIdsOf({ cache, reader }: Store, owner: { id: string } | { email: string }): Promise<string[]> {
  return cache.get(`agents of:${JSON.stringify(owner)}`, ["key.created", "user.updated"], async () =>
    (await reader.agent.findMany({ where: { owner }, select: { id: true } })).map(({ id }) => id),
  );
}

/** The condition on an agent's id that an `owner` filter stands for. */
export async function ownedBy(
  store: Store,
  owner: string | undefined,
): Promise<typeof UNOWNED | { in: string[] } | undefined> {
  if (owner === undefined) return undefined;
  return owner === NO_OWNER ? UNOWNED : { in: await agentIdsOf(store, { email: owner }) };
}

/** Cached, because every answer and claim asks. */
export function currentAgent({ cache, reader }: Store, id: string): Promise<Agent> {
  return cache.get(`agent:${id}`, ["agent.updated", "agent.renamed"], () =>
    reader.agent.findUniqueOrThrow({ where: { id } }),
  );
}

export function insertAgent(tx: Transaction, agent: Pick<Agent, "project" | "name" | "ownerId">): Promise<Agent> {
  const id = newId(agent.ownerId === null ? "agt" : OWNED_AGENT_PREFIX);
  return tx.agent.create({ data: { ...agent, id, trusted: false, createdAt: new Date().toISOString() } });
}

/** The agent that has a name or had it, among those of one project and owner. */
export async function findAgentCalled(
  client: Transaction,
  directory: Directory,
  { project, name, ownerId }: Pick<Agent, "project" | "name" | "ownerId">,
): Promise<AgentWithOwner | null> {
  const where = { project, ownerId, OR: [{ name }, { id: { in: directory.agentIdsCalled(name) } }] };
  return client.agent.findFirst({ where, include: WITH_OWNER });
}

export async function saveAgentName(tx: Transaction, id: string, name: string): Promise<void> {
  await tx.agent.update({ where: { id }, data: { name } });
}

export async function saveTrust(tx: Transaction, id: string, trusted: boolean): Promise<void> {
  await tx.agent.update({ where: { id }, data: { trusted } });
}

export function findKeyByHash(client: Transaction, hash: string): Promise<HeldKey | null> {
  return client.apiKey.findUnique({ where: { hash }, include: WITH_HOLDER });
}

/** Newest first. */
export function findHeldKeys(client: Transaction, where: Prisma.ApiKeyWhereInput): Promise<HeldKey[]> {
  return client.apiKey.findMany({ where, include: WITH_HOLDER, orderBy: { createdAt: "desc" } });
}

export async function hasLiveKey(client: Transaction, agentId: string): Promise<boolean> {
  return (await client.apiKey.count({ where: { agentId, revokedAt: null } })) > 0;
}

/** Only an active account may be given a key. */
export function findKeyHolder(client: Transaction, email: string): Promise<User | null> {
  return client.user.findFirst({ where: { email, deactivatedAt: null } });
}

export async function insertKey(tx: Transaction, data: Prisma.ApiKeyUncheckedCreateInput): Promise<void> {
  await tx.apiKey.create({ data });
}

/** Returns those that were still live. */
export function markKeysRevoked(
  tx: Transaction,
  where: { id: string } | { userId: string } | { agentId: string },
  revokedAt: string,
): Promise<ApiKey[]> {
  return tx.apiKey.updateManyAndReturn({ where: { ...where, revokedAt: null }, data: { revokedAt } });
}

/** Cached, because the sweep asks every second. */
export function nextKeyExpiry({ cache, reader }: Store): Promise<string | null> {
  return cache.get("next key expiry", ["key.created", "key.revoked"], async () => {
    const { _min } = await reader.apiKey.aggregate({ where: { revokedAt: null }, _min: { expiresAt: true } });
    return _min.expiresAt;
  });
}
