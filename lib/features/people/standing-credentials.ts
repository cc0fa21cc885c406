import type { Author } from "@/lib/core/actor";
import { Refusal } from "@/lib/core/refusal";
import { ENDING_EVENTS } from "@/lib/http/credentials";
import type { Commit } from "@/lib/record/commit";
import type { Transaction } from "@/lib/record/database";
import type { Store } from "@/lib/record/store";

export function isKey(credential: string): boolean {
  return credential.startsWith("key_");
}

function ended(credential: string): Refusal {
  return new Refusal("unauthenticated", isKey(credential) ? "This key was revoked." : "This sign-in has ended.");
}

/** Which of these keys and sign-ins still hold, by their ids. */
export async function standingCredentials(client: Transaction, ids: string[]): Promise<Set<string>> {
  const select = { id: true };
  const [keys, sessions] = [ids.filter(isKey), ids.filter((id) => !isKey(id))];
  const rows = [
    ...(keys.length > 0 ? await client.apiKey.findMany({ where: { id: { in: keys }, revokedAt: null }, select }) : []),
    ...(sessions.length > 0 ? await client.session.findMany({ where: { id: { in: sessions } }, select }) : []),
  ];
  return new Set(rows.map(({ id }) => id));
}

/** For a request that has been held since it was authenticated. It is as current as the feed. */
export async function requireStanding({ cache, reader }: Store, { credential }: Author): Promise<void> {
  const standing = await cache.get(`standing:${credential}`, ENDING_EVENTS, () =>
    standingCredentials(reader, [credential]),
  );
  if (standing.size === 0) throw ended(credential);
}

export async function requireStandingIn({ tx }: Commit, { credential }: Author): Promise<void> {
  if ((await standingCredentials(tx, [credential])).size === 0) throw ended(credential);
}

/** Under the chain's lock, so that nothing done with a key is recorded after its revocation. */
export async function requireUnrevoked(commit: Commit, { credential }: Author): Promise<void> {
  if (isKey(credential) && (await commit.isKeyRevoked(credential))) throw ended(credential);
}
