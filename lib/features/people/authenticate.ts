import type { Me, Role } from "@/lib/contract/access";
import type { EventType } from "@/lib/contract/events/catalogue";
import type { Actor, Person } from "@/lib/core/actor";
import { sha256 } from "@/lib/core/record/chain";
import { Refusal } from "@/lib/core/refusal";
import { requireUnexpired } from "@/lib/features/agents/key-expiry";
import { keyUsageOf } from "@/lib/features/agents/key-usage";
import { findKeyByHash } from "@/lib/features/agents/queries";
import { type App, perApp } from "@/lib/http/app";
import type { Credentials } from "@/lib/http/credentials";
import { Throttle } from "@/lib/http/throttle";
import type { User } from "@/lib/record/generated/sqlite/client";
import { authOf } from "./better-auth";
import { findUser } from "./queries";

const ACCESS_EVENTS: EventType[] = ["key.created", "key.revoked", "agent.updated", "agent.renamed", "user.updated"];

const keyRatesOf = perApp(() => new Throttle());

export function toPerson(user: User | null, credential: string): Person | null {
  if (user === null || user.deactivatedAt !== null) return null;
  const { id, name, email } = user;
  const projects = user.role !== "admin" && user.projects !== null ? JSON.parse(user.projects) : null;
  return { kind: "person", id, name, email, role: user.role as Role, projects, credential };
}

async function ownerOfKey({ store }: App, key: string): Promise<Actor | null> {
  const hash = sha256(key);
  const row = await store.cache.get(`key:${hash}`, ACCESS_EVENTS, () => findKeyByHash(store.reader, hash));
  if (row) requireUnexpired(row);
  if (row === null || row.revokedAt !== null) return null;
  if (row.agent === null) return toPerson(row.user, row.id);
  const { id, name, project, trusted, owner } = row.agent;
  return { kind: "agent", id, name, project, trusted, credential: row.id, ...(owner && { owner }) };
}

async function ownerOfCookie(app: App, cookie: string): Promise<Person | null> {
  const session = await authOf(app).sessionOf(new Headers({ cookie }));
  return session && toPerson(await findUser(app.store.reader, { id: session.userId }), session.id);
}

/** Whose credentials these are. A key that fails never falls back to the cookie, and an expired one is refused. */
export async function identify(app: App, { authorization, cookie }: Credentials): Promise<Actor | null> {
  // From here on, cached reads include all that was committed before this request arrived.
  await app.store.feed.catchUp();
  if (authorization === undefined) return cookie === undefined ? null : ownerOfCookie(app, cookie);
  const key = /^bearer +(\S+)$/i.exec(authorization.trim())?.[1];
  return key === undefined ? null : ownerOfKey(app, key);
}

export async function authenticate(app: App, credentials: Credentials): Promise<Actor> {
  const usesKey = credentials.authorization !== undefined;
  const actor = await identify(app, credentials);
  if (actor === null) {
    const cause = usesKey
      ? "This key is not known, or was revoked."
      : "Sign in, or send the header Authorization: Bearer KEY.";
    throw new Refusal("unauthenticated", cause);
  }
  if (usesKey) {
    const limit = app.config.rateLimit;
    const refusal = `This key has made its ${limit} requests for the minute.`;
    if (limit > 0) keyRatesOf(app).take([actor.credential, { limit, windowSeconds: 60, refusal }]);
    keyUsageOf(app).touch(actor.credential);
  }
  return actor;
}

export function describeActor({ credential: _credential, ...me }: Actor): Me {
  return me;
}
