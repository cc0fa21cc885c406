import type { Key } from "@/lib/contract/agents";
import type { EventData } from "@/lib/contract/events/catalogue";
import type { Author, Person } from "@/lib/core/actor";
import { Refusal } from "@/lib/core/refusal";
import type { App } from "@/lib/http/app";
import type { Commit } from "@/lib/record/commit";
import type { Transaction } from "@/lib/record/database";
import type { Prisma } from "@/lib/record/generated/sqlite/client";
import { keyUsageOf } from "./key-usage";
import { type AgentWithOwner, findHeldKeys, hasLiveKey, markKeysRevoked } from "./queries";

type Ending = Pick<EventData<"key.revoked">, "cause"> & { at: string };
type Sequel = () => Promise<void>;

export async function findKeys(
  app: App,
  where: Prisma.ApiKeyWhereInput,
  client: Transaction = app.store.reader,
): Promise<Key[]> {
  const rows = await findHeldKeys(client, where);
  return rows.map(({ agent, user, ...key }) => ({
    id: key.id,
    hint: key.hint,
    owner: { kind: agent ? "agent" : "person", id: (agent ?? user)?.id ?? "", name: (agent ?? user)?.name ?? "" },
    agentOwner: agent?.owner ?? undefined,
    project: agent?.project ?? null,
    createdAt: key.createdAt,
    lastUsedAt: keyUsageOf(app).lastUsedAt(key),
    revokedAt: key.revokedAt,
    expiresAt: key.expiresAt,
    host: key.host,
  }));
}

function managedBy(person: Person): Prisma.ApiKeyWhereInput {
  return person.role === "admin" ? {} : { OR: [{ userId: person.id }, { agent: { ownerId: person.id } }] };
}

export async function listKeys(app: App, person: Person): Promise<Key[]> {
  const { agents, projects } = await app.store.directory.read();
  return (await findKeys(app, managedBy(person))).map((key) => {
    const entries = { project: projects.get(key.project ?? ""), agent: agents.get(key.owner.id) };
    return { ...key, paused: (["project", "agent"] as const).find((of) => entries[of]?.hold?.state === "paused") };
  });
}

/** False if it had ended already. */
export async function endKey(commit: Commit, by: Author, key: Key, { at, cause }: Ending): Promise<boolean> {
  const { id, owner, agentOwner, project } = key;
  if ((await markKeysRevoked(commit.tx, { id }, at)).length === 0) return false;
  commit.record({ type: "key.revoked", by, data: { keyId: id, owner, agentOwner, project, cause } });
  return true;
}

/** With an agent's last key go its waiting cards. Returns what finishes that, to be called after the commit. */
export async function shutOutIfKeyless(
  app: App,
  commit: Commit,
  by: Author,
  { owner }: Key,
): Promise<Sequel | undefined> {
  if (owner.kind !== "agent" || (await hasLiveKey(commit.tx, owner.id))) return undefined;
  await app.announce("agent.shut_out", commit, by, owner.id);
  return () => app.announce("agent.was_shut_out", by, owner.id, commit.startSeq + 1);
}

export async function endKeyAndCards(app: App, by: Author, key: Key, ending: Ending): Promise<void> {
  const finish = await app.store.write(async (commit) =>
    (await endKey(commit, by, key, ending)) ? shutOutIfKeyless(app, commit, by, key) : undefined,
  );
  await finish?.();
}

export async function revokeKey(app: App, person: Person, id: string, keepsCards = false): Promise<Key> {
  const [key] = await findKeys(app, { id, ...managedBy(person) });
  if (!key) throw new Refusal("not_found", `There is no key ${id}.`);
  const at = key.revokedAt ?? new Date().toISOString();
  if (keepsCards) await app.store.write((commit) => endKey(commit, person, key, { at }));
  else await endKeyAndCards(app, person, key, { at });
  return { ...key, revokedAt: at };
}

export async function revokeKeysOf(
  commit: Commit,
  by: Author,
  { id, name, project, owner }: AgentWithOwner,
): Promise<void> {
  const holder = { owner: { kind: "agent", id, name } as const, agentOwner: owner ?? undefined, project };
  for (const key of await markKeysRevoked(commit.tx, { agentId: id }, new Date().toISOString()))
    commit.record({ type: "key.revoked", by, data: { keyId: key.id, ...holder } });
}
