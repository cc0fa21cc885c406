import { SYSTEM } from "@/lib/core/actor";
import { hasExpired } from "@/lib/core/key-expiry";
import { Refusal } from "@/lib/core/refusal";
import type { App } from "@/lib/http/app";
import type { ApiKey } from "@/lib/record/generated/sqlite/client";
import { endKeyAndCards, findKeys } from "./keys";
import { nextKeyExpiry } from "./queries";

function howToRenew({ host, agentId }: ApiKey): string {
  if (host !== null) return "To get another, run your `sayso connect` command again on this machine.";
  if (agentId === null) return "Make another under Settings → Account.";
  return "An admin can make another on the Agents page, or with `sayso key create`.";
}

/** By the clock, so that it holds from the very instant, whether or not the sweep has run. */
export function requireUnexpired(key: ApiKey): void {
  if (key.expiresAt !== null && hasExpired(key, new Date().toISOString()))
    throw new Refusal("unauthenticated", `This key expired at ${key.expiresAt}. ${howToRenew(key)}`);
}

/** Revokes those whose time has come, which ends their waits and streams and withdraws cards as any revocation does. */
export async function expireKeys(app: App): Promise<void> {
  const next = await nextKeyExpiry(app.store);
  const at = new Date().toISOString();
  if (next === null || next > at) return;
  for (const key of await findKeys(app, { revokedAt: null, expiresAt: { lte: at } }))
    await endKeyAndCards(app, SYSTEM, key, { at, cause: "expired" });
}
