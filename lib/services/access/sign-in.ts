import { Refusal } from "@/lib/core/refusal";
import type { App } from "@/lib/services/app";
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

/** `address` is the socket's, never a header's. Returns the `Set-Cookie` values. */
export async function signIn(
  app: App,
  attempt: { email: string; password: string; address: string },
): Promise<string[]> {
  const { email, password, address } = attempt;
  // Counted before the slow check and given back on success, so that guesses sent together are all counted.
  for (const [key, allowance] of allowances(email, address)) app.throttle.take(key, allowance);
  const cookies = await app.auth.signIn(email, password);
  const isActive = (await app.store.reader.user.count({ where: { email, deactivatedAt: null } })) > 0;
  if (cookies === null || !isActive) throw new Refusal("unauthenticated", "That email and password do not match.");
  for (const [key] of allowances(email, address)) app.throttle.giveBack(key);
  return cookies;
}
