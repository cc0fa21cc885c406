import type { Key } from "@/lib/contract/access";
import type { Person } from "@/lib/core/actor";
import { Refusal } from "@/lib/core/refusal";
import type { App } from "@/lib/http/app";
import type { Prisma } from "@/lib/record/generated/sqlite/client";
import { keyUsageOf } from "./key-usage";
import { findHeldKeys, hasLiveKey, markKeysRevoked } from "./queries";

export async function findKeys(app: App, where: Prisma.ApiKeyWhereInput): Promise<Key[]> {
  const rows = await findHeldKeys(app.store.reader, where);
  return rows.map(({ agent, user, ...key }) => ({
    id: key.id,
    hint: key.hint,
    owner: { kind: agent ? "agent" : "person", id: (agent ?? user)?.id ?? "", name: (agent ?? user)?.name ?? "" },
    agentOwner: agent?.owner ?? undefined,
    project: agent?.project ?? null,
    createdAt: key.createdAt,
    lastUsedAt: keyUsageOf(app).lastUsedAt(key),
    revokedAt: key.revokedAt,
  }));
}

function managedBy(person: Person): Prisma.ApiKeyWhereInput {
  return person.role === "admin" ? {} : { OR: [{ userId: person.id }, { agent: { ownerId: person.id } }] };
}

export function listKeys(app: App, person: Person): Promise<Key[]> {
  return findKeys(app, managedBy(person));
}

export async function revokeKey(app: App, person: Person, id: string, keepsCards = false): Promise<Key> {
  const [key] = await findKeys(app, { id, ...managedBy(person) });
  if (!key) throw new Refusal("not_found", `There is no key ${id}.`);
  const revokedAt = key.revokedAt ?? new Date().toISOString();
  const shutOutAt = await app.store.write(async (commit) => {
    if ((await markKeysRevoked(commit.tx, { id }, revokedAt)).length === 0) return null;
    const seq = commit.record({
      type: "key.revoked",
      by: person,
      data: { keyId: id, owner: key.owner, agentOwner: key.agentOwner, project: key.project },
    });
    if (key.owner.kind !== "agent" || keepsCards) return null;
    if (await hasLiveKey(commit.tx, key.owner.id)) return null;
    await app.announce("agent.shut_out", commit, person, key.owner.id);
    return seq;
  });
  if (shutOutAt !== null) await app.announce("agent.was_shut_out", person, key.owner.id, shutOutAt);
  return { ...key, revokedAt };
}
