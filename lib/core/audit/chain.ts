import { createHash } from "node:crypto";
import canonicalize from "canonicalize";
import type { AuditEvent } from "@/lib/contract/audit";
import type { JsonObject } from "@/lib/contract/json";

export const GENESIS_HASH = "0".repeat(64);

export interface ChainPosition {
  seq: number;
  hash: string;
}

export function sha256(text: string): string {
  return createHash("sha256").update(text).digest("hex");
}

/** SHA-256 of the RFC 8785 form. */
export function digest(value: object): string {
  return sha256(canonicalize(value) as string);
}

/** It covers a digest of the data rather than the data, which can so be withheld without breaking the chain. */
export function hashEvent(event: Omit<AuditEvent, "hash" | "data">): string {
  const { v, seq, at, type, actor, decisionId, dataHash, prev } = event;
  // With flat values and the keys in order, JSON.stringify gives the RFC 8785 form at a fraction of the cost.
  return sha256(JSON.stringify({ actor, at, dataHash, decisionId, prev, seq, type, v }));
}

export function linkEvent(
  head: ChainPosition,
  event: Pick<AuditEvent, "at" | "type" | "actor" | "decisionId"> & { data: JsonObject },
): AuditEvent {
  const { at, type, actor, decisionId, data } = event;
  const unhashed = {
    v: 1 as const,
    seq: head.seq + 1,
    at,
    type,
    actor,
    decisionId,
    dataHash: digest(data),
    prev: head.hash,
  };
  return { ...unhashed, hash: hashEvent(unhashed), data };
}
