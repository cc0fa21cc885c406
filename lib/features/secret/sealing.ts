import { createCipheriv, createDecipheriv, hkdfSync, randomBytes } from "node:crypto";

const CIPHER = "aes-256-gcm";
const NONCE_BYTES = 12;
const TAG_BYTES = 16;

/** Each destination and device has a key of its own, so one's secrets cannot be copied onto another's row. */
function keyFor(serverSecret: string, rowId: string): Buffer {
  return Buffer.from(hkdfSync("sha256", serverSecret, rowId, "sayso destination", 32));
}

export function seal(serverSecret: string, rowId: string, text: string): string {
  const nonce = randomBytes(NONCE_BYTES);
  const cipher = createCipheriv(CIPHER, keyFor(serverSecret, rowId), nonce);
  const body = Buffer.concat([cipher.update(text), cipher.final()]);
  return Buffer.concat([nonce, body, cipher.getAuthTag()]).toString("base64");
}

/** Null when it was sealed under another secret, or has been changed. */
export function unseal(serverSecret: string, { id, sealed }: { id: string; sealed: string }): string | null {
  const bytes = Buffer.from(sealed, "base64");
  try {
    const decipher = createDecipheriv(CIPHER, keyFor(serverSecret, id), bytes.subarray(0, NONCE_BYTES));
    decipher.setAuthTag(bytes.subarray(-TAG_BYTES));
    const body = bytes.subarray(NONCE_BYTES, -TAG_BYTES);
    return Buffer.concat([decipher.update(body), decipher.final()]).toString();
  } catch {
    return null;
  }
}
