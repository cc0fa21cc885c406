import type { AuditEvent } from "@/lib/contract/audit";
import type { Event as EventRow } from "./generated/sqlite/client";

export function toAuditEvent({ seq, at, type, actor, decisionId, dataHash, prev, hash, data }: EventRow): AuditEvent {
  return { v: 1, seq, at, type, actor, decisionId, dataHash, prev, hash, data: JSON.parse(data) };
}
