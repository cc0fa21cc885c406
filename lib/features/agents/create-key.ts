import { randomBytes } from "node:crypto";
import type { CreatedKey, Key, KeyRequest } from "@/lib/contract/access";
import type { Owner } from "@/lib/contract/owner";
import { type Author, canSeeProject, type Person } from "@/lib/core/actor";
import { sha256 } from "@/lib/core/record/chain";
import { Refusal, refuseField } from "@/lib/core/refusal";
import type { Commit } from "@/lib/record/commit";
import type { Transaction } from "@/lib/record/database";
import type { User } from "@/lib/record/generated/sqlite/client";
import { newId } from "@/lib/record/ids";
import type { Store } from "@/lib/record/store";
import { setTrust } from "./agents";
import { ensureProject, requireProject } from "./projects";
import { findAgentByName, findKeyHolder, findOrInsertAgent, insertKey } from "./queries";

type Holder = Pick<Key, "owner" | "agentOwner" | "project">;

function issueKey(store: Store, by: Author, findHolder: (commit: Commit) => Promise<Holder>): Promise<CreatedKey> {
  const key = `sayso_${randomBytes(32).toString("hex")}`;
  const row = { id: newId("key"), hint: key.slice(0, 10), createdAt: new Date().toISOString() };
  return store.write(async (commit) => {
    const holder = await findHolder(commit);
    const { owner } = holder;
    const ownerColumn = owner.kind === "agent" ? { agentId: owner.id } : { userId: owner.id };
    await insertKey(commit.tx, { ...row, ...ownerColumn, hash: sha256(key) });
    commit.record({ type: "key.created", by, data: { keyId: row.id, ...holder } });
    return { ...row, ...holder, lastUsedAt: null, revokedAt: null, key };
  });
}

async function requireActive(tx: Transaction, email: string): Promise<User> {
  const user = await findKeyHolder(tx, email);
  if (user === null) throw new Refusal("not_found", `No active account has the email ${email}.`);
  return user;
}

/** An agent's cards go to its owner, who must be able to answer them. */
async function requireOwner(tx: Transaction, email: string, project: string): Promise<Owner> {
  const { id, name, role, projects } = await requireActive(tx, email);
  if (role === "auditor")
    throw refuseField("invalid_request", "owner", `${name} is an auditor, and could not answer an agent's cards.`);
  if (role === "approver" && projects !== null && !JSON.parse(projects).includes(project))
    throw refuseField("invalid_request", "project", `${name} has no access to the project ${project}.`);
  return { id, name, email };
}

/** Creates the agent and the project too, if they are new. */
export function createAgentKey(store: Store, by: Author, request: KeyRequest & { agent: string }): Promise<CreatedKey> {
  const { agent: name, project = "default", trusted } = request;
  return issueKey(store, by, async (commit) => {
    const agentOwner = request.owner === undefined ? undefined : await requireOwner(commit.tx, request.owner, project);
    await ensureProject(commit, project, by);
    if (request.isNew && (await findAgentByName(commit.tx, project, name, agentOwner?.id)))
      throw refuseField("conflict", "agent", `${name} exists already. Choose another name, or give it a new key.`);
    const agent = await findOrInsertAgent(commit.tx, project, name, agentOwner?.id ?? null);
    if (trusted) await setTrust(commit, agent, true, by);
    return { owner: { kind: "agent", id: agent.id, name }, agentOwner, project };
  });
}

/** It needs no admin, so it makes no new project and grants no trust. */
export async function createOwnAgentKey(
  store: Store,
  person: Person,
  { agent, project = "default" }: { agent: string; project?: string },
): Promise<CreatedKey> {
  if (!canSeeProject(person, project)) throw new Refusal("not_found", `There is no project ${project}.`);
  await requireProject(store.reader, project);
  return createAgentKey(store, person, { agent, project, owner: person.email });
}

export function createPersonalKey(store: Store, by: Author, email: string): Promise<CreatedKey> {
  return issueKey(store, by, async ({ tx }) => {
    const user = await requireActive(tx, email);
    return { owner: { kind: "person", id: user.id, name: user.name }, project: null };
  });
}

export async function createKeyFor(store: Store, person: Person, { agent, ...rest }: KeyRequest): Promise<CreatedKey> {
  if (agent === undefined) {
    if (rest.project ?? rest.owner ?? rest.trusted)
      throw refuseField("invalid_request", "agent", "Required with project, owner or trusted.");
    return createPersonalKey(store, person, person.email);
  }
  if (person.role === "admin") return createAgentKey(store, person, { agent, ...rest });
  if (person.role === "auditor") throw new Refusal("forbidden", "An auditor cannot make a key for an agent.");
  if (rest.owner !== person.email)
    throw new Refusal(
      "forbidden",
      "Only an admin can make a key for an agent that is not their own. Give your email as owner.",
    );
  if (rest.trusted) throw new Refusal("forbidden", "Only an admin can trust an agent.");
  return createOwnAgentKey(store, person, { agent, ...rest });
}
