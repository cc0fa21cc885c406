import type { SettingsEventType } from "@/lib/contract/events/catalogue";
import { SYSTEM } from "@/lib/core/actor";
import { signCheckpoint, signingKeyFrom, toJwk } from "@/lib/core/record/checkpoint";
import { GENESIS_HASH } from "@/lib/core/record/chain";
import { Refusal } from "@/lib/core/refusal";
import type { App } from "@/lib/http/app";
import type { Transaction } from "@/lib/record/database";
import { findEventsOfType } from "@/lib/record/events";
import type { Store } from "@/lib/record/store";
import { findSealedRows, hasSealedRowsOrSignIns, insertFirstCheckpoint, kidThatSignedLast } from "./queries";
import { unseal } from "./sealing";

export const SECRET_CHANGED = "secret.changed";
const SECRET_MISMATCHED = "secret.mismatched";
const SECRET_EVENTS: SettingsEventType[] = [SECRET_CHANGED, SECRET_MISMATCHED];

/** How a server's secret stands to its data. */
export type SecretStanding = "right" | "different" | "retired" | "missing";

const PUT_IT_BACK = "Put the old one back or, if it is gone, run `sayso secret change --lost`.";
export const SECRET_WARNINGS: Record<Exclude<SecretStanding, "right">, string> = {
  different: `The server's secret is not the one that this data was written with, so earlier notification destinations cannot be read. ${PUT_IT_BACK}`,
  missing: `The server's secret is missing, so no notice is sent, no checkpoint is signed, and sign-ins end at each restart. ${PUT_IT_BACK}`,
  retired: "This server's secret has been replaced. Restart it with the new one.",
};

/** A secret is known by the id of the public key that it gives, which every checkpoint shows anyway. */
export function kidOf(secret: string): string {
  return toJwk(signingKeyFrom(secret).publicKey).kid;
}

/** The secret that the data belongs to. Until an event names one, it is whichever signed last. */
export async function expectedKid(client: Transaction): Promise<string | null> {
  const event = (await findEventsOfType(client, SECRET_EVENTS)).at(-1);
  if (event) return typeof event.data?.kid === "string" ? event.data.kid : null;
  return kidThatSignedLast(client);
}

export async function hasUsedASecret(client: Transaction): Promise<boolean> {
  return (await expectedKid(client)) !== null || hasSealedRowsOrSignIns(client);
}

export async function standingOfSecret(
  client: Transaction,
  secret: string,
): Promise<Exclude<SecretStanding, "missing">> {
  const [kid, expected] = [kidOf(secret), await expectedKid(client)];
  if (kid === expected) return "right";
  const changes = await findEventsOfType(client, [SECRET_CHANGED]);
  if (changes.some(({ data }) => data?.previousKid === kid)) return "retired";
  if (expected !== null) return "different";
  const destinations = await findSealedRows(client);
  return destinations.length === 0 || destinations.some((row) => unseal(secret, row)) ? "right" : "different";
}

export async function secretStanding({ store, config }: App): Promise<SecretStanding> {
  if (config.isSecretMissing) return "missing";
  return store.cache.get("secret", SECRET_EVENTS, () => standingOfSecret(store.reader, config.secret));
}

/** For what outlasts the process. A stand-in is gone at the next start, and a replaced secret may be known to others. */
export async function lastingSecret(app: App): Promise<string> {
  const standing = await secretStanding(app);
  if (standing === "missing" || standing === "retired") throw new Refusal("conflict", SECRET_WARNINGS[standing]);
  return app.config.secret;
}

/** A checkpoint of the empty chain, so that the data knows its secret before the first real one is due. */
async function bindToSecret({ chainId: chain, write }: Store, secret: string): Promise<void> {
  const key = signingKeyFrom(secret);
  const claim = { seq: 0, hash: GENESIS_HASH, at: new Date().toISOString() };
  const { kid, jws } = await signCheckpoint({ chain, ...claim }, key);
  await write(({ tx }) => insertFirstCheckpoint(tx, { ...claim, kid, jws, publicKey: key.publicKey }));
}

/** At each start. A mismatch is recorded once, so that what the new secret goes on to sign does not hide it. */
export async function noticeSecret({ store, config }: App): Promise<void> {
  if (config.isSecretMissing) return;
  const { reader } = store;
  const isUnbound = (await expectedKid(reader)) === null;
  if (isUnbound && (await standingOfSecret(reader, config.secret)) === "right")
    await bindToSecret(store, config.secret);
  if ((await standingOfSecret(reader, config.secret)) !== "different") return;
  const data = { kid: await expectedKid(reader), foundKid: kidOf(config.secret) };
  const last = (await findEventsOfType(reader, SECRET_EVENTS)).at(-1);
  if (last?.data?.foundKid !== data.foundKid)
    await store.write((commit) => commit.record({ type: SECRET_MISMATCHED, by: SYSTEM, data }));
}
