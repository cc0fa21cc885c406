import { createECDH, createHmac, hkdfSync } from "node:crypto";
import type { PushAnswer } from "@/lib/contract/push";
import { digest } from "@/lib/core/record/chain";
import { isSameToken } from "@/lib/features/secret/compare";
import { type Config, perApp } from "@/lib/http/app";

export const CURVE = "prime256v1";

function derive({ secret }: Config, purpose: string): Buffer {
  return Buffer.from(hkdfSync("sha256", secret, "", `sayso push ${purpose}`, 32));
}

/**
 * The pair by which push services know this installation. It follows from the secret, so every server has it with no
 * set-up. A new secret ends every sign-in, and each browser subscribes afresh at its next.
 */
export const vapidKeysOf = perApp(({ config }) => {
  const privateKey = derive(config, "identity");
  // Any number under the curve's order is a key, and this keeps it there.
  privateKey.writeUInt8(privateKey.readUInt8() & 0x7f);
  const pair = createECDH(CURVE);
  pair.setPrivateKey(privateKey);
  return { publicKey: pair.getPublicKey("base64url"), privateKey: privateKey.toString("base64url") };
});

/** A button's proof is given only inside an encrypted push, so whoever has it was offered that very answer there. */
export function proofOf(config: Config, answer: Omit<PushAnswer, "proof">): string {
  return createHmac("sha256", derive(config, "buttons")).update(digest(answer)).digest("base64url");
}

export function isProven(config: Config, { proof, ...answer }: PushAnswer): boolean {
  return isSameToken(proof, proofOf(config, answer));
}
