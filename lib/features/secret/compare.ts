import { timingSafeEqual } from "node:crypto";
import { sha256 } from "@/lib/core/record/chain";

/** The time that it takes tells nothing of `expected`, not even its length. */
export function isSameToken(given: string, expected: string): boolean {
  return timingSafeEqual(Buffer.from(sha256(given)), Buffer.from(sha256(expected)));
}
