import type { Key } from "@/lib/contract/agents";

/** Whether its time ran out before anyone revoked it. */
export function hasExpired({ expiresAt, revokedAt }: Pick<Key, "expiresAt" | "revokedAt">, now: string): boolean {
  return expiresAt !== null && expiresAt <= (revokedAt ?? now);
}
