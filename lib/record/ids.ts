import { randomFillSync, randomUUID } from "node:crypto";

/** The time comes first, so that new rows land together at the end of an index. */
export function newId(prefix: string): string {
  const random = randomUUID();
  return `${prefix}_${Date.now().toString(36).padStart(9, "0")}${random.slice(0, 4)}${random.slice(-12)}`;
}

const SALT_BYTES = 16;
const pool = Buffer.alloc(256 * SALT_BYTES);
let used = pool.length;

/** 128 random bits in 22 characters. Nothing compresses a salt, and every event has one. */
export function newSalt(): string {
  // A call for each would cost several times as much.
  if (used === pool.length) {
    randomFillSync(pool);
    used = 0;
  }
  return pool.toString("base64url", used, (used += SALT_BYTES));
}
