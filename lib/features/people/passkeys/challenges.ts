// A challenge carries its own deadline and a proof of what it is for, so any server can check it, and asking for one
// writes nothing. Only its use is stored.
import { createHmac, randomBytes, timingSafeEqual } from "node:crypto";
import { LIMITS } from "@/lib/contract/limits";
import type { PasskeyPurpose } from "@/lib/contract/passkeys";
import type { Author } from "@/lib/core/actor";
import { digest } from "@/lib/core/record/chain";
import { Refusal } from "@/lib/core/refusal";
import { DAY_SECONDS } from "@/lib/core/time";
import type { Config } from "@/lib/http/app";
import type { Commit } from "@/lib/record/commit";

const DEADLINE_BYTES = 6;
const HEAD_BYTES = DEADLINE_BYTES + 16;
/** The servers' clocks may differ, and one must not forget a use while another still takes the challenge. */
const KEEP_USED_MS = DAY_SECONDS * 1000;

/** All that a challenge is bound to. A person's is good only in the sign-in that asked for it. */
export type Binding = { to: "sign-in" } | (PasskeyPurpose & { personId: string; sessionId: string });

export function bind({ id, credential }: Author, purpose: PasskeyPurpose): Binding {
  return { ...purpose, personId: id, sessionId: credential };
}

function sealed({ secret }: Config, head: Buffer, binding: Binding): Buffer {
  const proof = createHmac("sha256", secret).update(`passkey ${head.toString("hex")} ${digest(binding)}`);
  return Buffer.concat([head, proof.digest()]);
}

export function newChallenge(config: Config, binding: Binding): Uint8Array<ArrayBuffer> {
  const head = randomBytes(HEAD_BYTES);
  head.writeUIntBE(Date.now() + LIMITS.passkeySeconds * 1000, 0, DEADLINE_BYTES);
  return new Uint8Array(sealed(config, head, binding));
}

/** Returns the name under which its use is kept, which is the same however it was spelled. */
export function checkChallenge(config: Config, challenge: string, binding: Binding): string {
  const given = Buffer.from(challenge, "base64url");
  const head = given.subarray(0, HEAD_BYTES);
  const expected = sealed(config, head, binding);
  if (given.length !== expected.length || !timingSafeEqual(given, expected))
    throw new Refusal("forbidden", "The passkey was used for something else. Use it afresh for this.");
  if (head.readUIntBE(0, DEADLINE_BYTES) < Date.now())
    throw new Refusal("forbidden", "The passkey was asked for too long ago. Try again.");
  return head.toString("hex");
}

export async function spendChallenge({ tx }: Commit, id: string): Promise<void> {
  if ((await tx.verification.count({ where: { id } })) > 0)
    throw new Refusal("forbidden", "This use of the passkey has been counted already. Use it afresh.");
  const now = new Date();
  const times = { createdAt: now, updatedAt: now, expiresAt: new Date(now.getTime() + KEEP_USED_MS) };
  await tx.verification.deleteMany({ where: { expiresAt: { lt: now } } });
  await tx.verification.create({ data: { id, identifier: "used passkey challenge", value: "", ...times } });
}
