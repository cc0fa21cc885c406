import { randomUUID } from "node:crypto";
import { Refusal } from "@/lib/core/refusal";
import type { App } from "@/lib/services/app";
import type { Transaction } from "@/lib/store/database";
import type { Allowance } from "./throttle";

const refusal = "Too many failed sign-ins.";

/** The first stops quick guessing. The wider two stop one address trying many people, and many addresses trying one. */
function allowances(email: string, address: string): [string, Allowance][] {
  return [
    [`sign-in ${address} ${email}`, { limit: 5, windowSeconds: 60, refusal }],
    [`sign-in ${address}`, { limit: 30, windowSeconds: 60, refusal }],
    [`sign-in ${email}`, { limit: 30, windowSeconds: 900, refusal }],
  ];
}

/** Null unless the account exists and is active. */
export async function passwordHashOf(client: Transaction, email: string): Promise<string | null> {
  return (await client.account.findFirst({ where: { user: { email, deactivatedAt: null } } }))?.password ?? null;
}

/** Counts no guesses, so on its own it is only for a password that the caller has just set with a link. */
export async function startSession(app: App, email: string, password: string): Promise<string[]> {
  const hash = await passwordHashOf(app.store.reader, email);
  // A deactivated account fails as slowly as a wrong password does, and no sign-in is recorded for it.
  const cookies = await app.auth.signIn(email, hash === null ? randomUUID() : password);
  // A reset or a deactivation may have landed during the slow check.
  const stillHolds = hash !== null && hash === (await passwordHashOf(app.store.reader, email));
  if (cookies === null || !stillHolds) throw new Refusal("unauthenticated", "That email and password do not match.");
  return cookies;
}

/** `address` is the socket's, never a header's. Returns the `Set-Cookie` values. */
export async function signIn(
  app: App,
  attempt: { email: string; password: string; address: string },
): Promise<string[]> {
  const { email, password, address } = attempt;
  // Counted before the slow check and given back on success, so that guesses sent together are all counted.
  for (const [key, allowance] of allowances(email, address)) app.throttle.take(key, allowance);
  const cookies = await startSession(app, email, password);
  for (const [key] of allowances(email, address)) app.throttle.giveBack(key);
  return cookies;
}
