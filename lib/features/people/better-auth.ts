import { randomBytes } from "node:crypto";
import { prismaAdapter } from "better-auth/adapters/prisma";
import { createAuthEndpoint } from "better-auth/api";
import { setSessionCookie } from "better-auth/cookies";
import { betterAuth } from "better-auth/minimal";
import { z } from "zod";
import type { EventData } from "@/lib/contract/events/catalogue";
import type { Author } from "@/lib/core/actor";
import { Refusal } from "@/lib/core/refusal";
import { DAY_SECONDS } from "@/lib/core/time";
import type { Commit } from "@/lib/record/commit";
import type { Prisma, Session, User } from "@/lib/record/generated/sqlite/client";
import { newId } from "@/lib/record/ids";
import type { Store } from "@/lib/record/store";
import { type App, type Config, perApp } from "@/lib/http/app";

const SESSION_SECONDS = 30 * DAY_SECONDS;

type Method = EventData<"user.signed_in">;
type Opened = { session: Session; user: User };

/** The part of Better Auth that Sayso uses. None of its own routes is mounted: they would let anyone rename themselves. */
interface Auth {
  /** The `Set-Cookie` values, or null for a wrong email or password. */
  signIn(email: string, password: string): Promise<string[] | null>;
  /** Signs in the person whose id `identify` gives, in the same commit. Returns the `Set-Cookie` values. */
  admit(method: Method, identify: (commit: Commit) => Promise<string>): Promise<string[]>;
  signOut(headers: Headers): Promise<string[]>;
  sessionOf(headers: Headers): Promise<{ id: string; userId: string } | null>;
}

export function mismatch(): Refusal {
  return new Refusal("unauthenticated", "That email and password do not match.");
}

function authorOf({ id, name }: User, session: Session): Author {
  return { id, name, credential: session.id };
}

/** Every sign-in begins here, under the chain's lock, so none comes after a deactivation. */
async function openSession(commit: Commit, data: Prisma.SessionUncheckedCreateInput, method: Method): Promise<Opened> {
  const user = await commit.tx.user.findUnique({ where: { id: data.userId, deactivatedAt: null } });
  if (user === null) throw mismatch();
  const session = await commit.tx.session.create({ data });
  commit.record({ type: "user.signed_in", by: authorOf(user, session), data: method });
  return { session, user };
}

function newSession(userId: string): Prisma.SessionUncheckedCreateInput {
  const now = new Date();
  const times = { createdAt: now, updatedAt: now, expiresAt: new Date(now.getTime() + SESSION_SECONDS * 1000) };
  return { id: newId("ses"), token: randomBytes(32).toString("hex"), userId, ...times };
}

async function recordSignOut(commit: Commit, session: Session): Promise<void> {
  const user = await commit.tx.user.findUniqueOrThrow({ where: { id: session.userId } });
  commit.record({ type: "user.signed_out", by: authorOf(user, session), data: {} });
}

/** Reads go to the reader. Writes take their turn with the writer, and commit together with their audit event. */
function clientOverWriter(store: Store): object {
  return store.reader.$extends({
    query: {
      session: {
        create: ({ args }) =>
          store.write(async (commit) => {
            const data = args.data as Prisma.SessionUncheckedCreateInput;
            return (await openSession(commit, data, { method: "password" })).session;
          }),
        delete: ({ args }) =>
          store.write(async (commit) => {
            const session = await commit.tx.session.delete({ where: args.where });
            await recordSignOut(commit, session);
            return session;
          }),
        deleteMany: ({ args }) =>
          store.write(async (commit) => {
            for (const session of await commit.tx.session.findMany({ where: args.where })) {
              await recordSignOut(commit, session);
            }
            return commit.tx.session.deleteMany({ where: args.where });
          }),
      },
    },
  });
}

export function commonOptions({ publicUrl, secret }: Config): Parameters<typeof betterAuth>[0] & { plugins?: never } {
  return {
    baseURL: publicUrl,
    secret,
    advanced: { cookiePrefix: "sayso" },
    telemetry: { enabled: false },
    logger: { disabled: true },
  };
}

function createAuth({ config, store }: App): Auth {
  const setCookie = createAuthEndpoint.serverOnly({ method: "POST", body: z.custom<Opened>() }, (context) =>
    setSessionCookie(context, context.body, false),
  );
  const { api } = betterAuth({
    ...commonOptions(config),
    database: prismaAdapter(clientOverWriter(store), { provider: store.provider, transaction: false }),
    emailAndPassword: { enabled: true, disableSignUp: true },
    session: { expiresIn: SESSION_SECONDS, disableSessionRefresh: true },
    plugins: [{ id: "sayso", endpoints: { setCookie } }],
  });
  return {
    async signIn(email, password) {
      const response = await api.signInEmail({ body: { email, password }, asResponse: true });
      return response.ok ? response.headers.getSetCookie() : null;
    },
    async admit(method, identify) {
      const body = await store.write(async (commit) => openSession(commit, newSession(await identify(commit)), method));
      return (await api.setCookie({ body, returnHeaders: true })).headers.getSetCookie();
    },
    signOut: async (headers) => (await api.signOut({ headers, returnHeaders: true })).headers.getSetCookie(),
    sessionOf: async (headers) => (await api.getSession({ headers }))?.session ?? null,
  };
}

export const authOf = perApp(createAuth);
