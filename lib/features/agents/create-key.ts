import { randomBytes } from "node:crypto";
import type { CreatedKey, Key, KeyRequest } from "@/lib/contract/agents";
import type { Owner } from "@/lib/contract/owner";
import type { Author } from "@/lib/core/actor";
import type { Directory } from "@/lib/core/directory";
import { sha256 } from "@/lib/core/record/chain";
import { Refusal, refuseField } from "@/lib/core/refusal";
import { secondsAfter } from "@/lib/core/time";
import type { Commit } from "@/lib/record/commit";
import type { Transaction } from "@/lib/record/database";
import { directoryIn } from "@/lib/record/directory";
import type { User } from "@/lib/record/generated/sqlite/client";
import { newId } from "@/lib/record/ids";
import type { Store } from "@/lib/record/store";
import { setTrust } from "./agents";
import { ensureProject } from "./projects";
import { findAgentCalled, findAgents, findKeyHolder, insertAgent, insertKey } from "./queries";

type Holder = Pick<Key, "owner" | "agentOwner" | "project">;

interface Terms extends Pick<KeyRequest, "expiresInSeconds"> {
  /** For a key that is made by a code. */
  machine?: { installation: string; host: string };
}

type AgentKeyRequest = KeyRequest & Terms & { agent: string };

async function issueKey(
  commit: Commit,
  by: Author,
  terms: Terms,
  findHolder: () => Promise<Holder>,
): Promise<CreatedKey> {
  const holder = await findHolder();
  const { owner } = holder;
  const { expiresInSeconds, machine } = terms;
  const key = `sayso_${randomBytes(32).toString("hex")}`;
  const createdAt = new Date().toISOString();
  const wanted = expiresInSeconds === undefined ? undefined : secondsAfter(createdAt, expiresInSeconds);
  // Otherwise a personal key could outlive itself by making another.
  const latest = owner.kind === "person" ? (await commit.findKey(by.credential))?.expiresAt : undefined;
  const [expiresAt] = [wanted, latest].filter((time) => typeof time === "string").sort();
  const row = {
    id: newId("key"),
    hint: key.slice(0, 10),
    createdAt,
    expiresAt: expiresAt ?? null,
    host: machine?.host ?? null,
  };
  const ownerColumn = owner.kind === "agent" ? { agentId: owner.id } : { userId: owner.id };
  await insertKey(commit.tx, { ...row, ...ownerColumn, hash: sha256(key), installation: machine?.installation });
  commit.record({ type: "key.created", by, data: { keyId: row.id, ...holder, expiresAt, host: machine?.host } });
  return { ...row, ...holder, lastUsedAt: null, revokedAt: null, key };
}

export function createAgentKey(store: Store, by: Author, request: AgentKeyRequest): Promise<CreatedKey> {
  return store.write((commit) => issueAgentKey(commit, by, request));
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

/** Otherwise an owner could carry on under a new name while an admin has paused their agent. */
async function requireNoPauseEscaped(
  tx: Transaction,
  directory: Directory,
  project: string,
  ownerId: string,
): Promise<void> {
  for (const { id, name } of await findAgents(tx, { project, ownerId })) {
    const hold = directory.agents.get(id)?.hold;
    if (hold?.state === "paused" && hold.byId !== ownerId)
      throw new Refusal("forbidden", `${hold.by} has paused your agent ${name}, so only an admin can add another.`);
  }
}

/** Creates the agent and the project too, if they are new. A former name of either leads to it. */
export function issueAgentKey(commit: Commit, by: Author, request: AgentKeyRequest): Promise<CreatedKey> {
  const { agent: name, trusted } = request;
  return issueKey(commit, by, request, async () => {
    const directory = await directoryIn(commit);
    const project = directory.projectKey(request.project ?? "default");
    const agentOwner = request.owner === undefined ? undefined : await requireOwner(commit.tx, request.owner, project);
    await ensureProject(commit, project, by);
    const named = { project, name, ownerId: agentOwner?.id ?? null };
    // Commits take turns across all servers, so two cannot both find none.
    const known = await findAgentCalled(commit.tx, directory, named);
    if (directory.projects.get(project)?.hold?.state === "retired")
      throw refuseField(
        "conflict",
        "project",
        `The project ${directory.projectName(project)} is retired, and takes no new key.`,
      );
    if (known && directory.agents.get(known.id)?.hold?.state === "retired")
      throw refuseField(
        "conflict",
        "agent",
        `${known.name} is retired, and takes no new key. Bring it back, or choose another name.`,
      );
    if (known && request.isNew) {
      const taken = known.name === name ? "exists already" : `is a former name of ${known.name}`;
      throw refuseField("conflict", "agent", `${name} ${taken}. Choose another name, or give that agent a new key.`);
    }
    if (!known && agentOwner?.id === by.id) await requireNoPauseEscaped(commit.tx, directory, project, by.id);
    const agent = known ?? (await insertAgent(commit.tx, named));
    if (trusted) await setTrust(commit, agent, true, by);
    return { owner: { kind: "agent", id: agent.id, name: agent.name }, agentOwner, project };
  });
}

export function issuePersonalKey(commit: Commit, by: Author, email: string, terms: Terms): Promise<CreatedKey> {
  return issueKey(commit, by, terms, async () => {
    const user = await requireActive(commit.tx, email);
    return { owner: { kind: "person", id: user.id, name: user.name }, project: null };
  });
}

export function createPersonalKey(store: Store, by: Author, email: string, terms: Terms = {}): Promise<CreatedKey> {
  return store.write((commit) => issuePersonalKey(commit, by, email, terms));
}
